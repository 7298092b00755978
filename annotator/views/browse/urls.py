from django.urls import include, path

from annotator.views.browse import pictures, shell

in_library = [
    *(
        path(f"{name}/", shell.status, name=name)
        for name in "search upload folders albums trash duplicates".split()
    ),
    path("", shell.status, name="timeline"),
    path("albums/<int:album_id>/", shell.status, name="album"),
    path("photos/<int:photo_id>/", shell.status, name="photo"),
    path("photos/<int:photo_id>/similar/", shell.status, name="similar"),
    path("status/", shell.status, name="status"),
    path("complete/", shell.complete, name="complete"),
    path("undo/<int:change_id>/", shell.undo, name="undo"),
    path("photos/<int:photo_id>/thumbnail", pictures.thumbnail, name="thumbnail"),
    path("photos/<int:photo_id>/preview", pictures.preview, name="preview"),
    path("photos/<int:photo_id>/original", pictures.original, name="original"),
]

urlpatterns = [
    path("", shell.home, name="home"),
    path("l/<int:library_id>/", include(in_library)),
]

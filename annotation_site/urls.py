from django.urls import include, path

urlpatterns = [
    path("", include("annotator.views.accounts.urls")),
    path("", include("annotator.views.browse.urls")),
    path("", include("annotator.views.curate.urls")),
    path("api/v1/", include("annotator.api.urls")),
]

from django.urls import include, path

from annotator.views.people import faces, pages

in_library = [
    path("people/", pages.people, name="people"),
    path("people/offers/", pages.offers, name="name_offers"),
    path("people/<int:keyword_id>/", pages.person, name="person"),
    path("people/groups/<int:number>/", pages.group, name="face_group"),
    path("faces/", faces.change, name="change_faces"),
    path("faces/<int:face_id>.jpg", faces.portrait, name="portrait"),
    path("faces/<int:face_id>/similar/", faces.similar, name="similar_faces"),
]

urlpatterns = [path("l/<int:library_id>/", include(in_library))]

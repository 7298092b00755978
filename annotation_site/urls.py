from django.urls import include, path

urlpatterns = [
    path("", include("annotator.views.accounts.urls")),
    path("", include("annotator.views.browse.urls")),
    path("", include("annotator.views.curate.urls")),
    path("", include("annotator.views.people.urls")),
    path("api/v1/", include("annotator.api.urls")),
]

handler400 = "annotator.views.errors.bad_request"
handler403 = "annotator.views.errors.forbidden"
handler404 = "annotator.views.errors.not_found"
handler500 = "annotator.views.errors.server_error"

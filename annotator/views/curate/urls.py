from django.urls import include, path

from annotator.views.curate import (
    codebook,
    explanations,
    export,
    imports,
    jobs,
    keyword_list,
    keywords,
    models,
    review,
    settings,
    sources,
)

in_library = [
    path("keywords/", keywords.keywords, name="keywords"),
    path("keywords/list/", keyword_list.keyword_list, name="keyword_list"),
    path("keywords/list/download/", keyword_list.download, name="download_keyword_list"),
    path("keywords/list/upload/", keyword_list.upload, name="upload_keyword_list"),
    path("keywords/list/change/", keyword_list.change, name="change_keyword_list"),
    path("keywords/list/hold/", keyword_list.hold, name="hold_to_keyword_list"),
    path("keywords/teach/", review.teach, name="teach"),
    path("keywords/<int:keyword_id>/", keywords.keyword, name="keyword"),
    path("keywords/<int:keyword_id>/arrange/", keywords.arrange, name="arrange_keyword"),
    path("keywords/<int:keyword_id>/review/", review.review, name="review"),
    path("why/<int:photo_id>/<int:keyword_id>/", explanations.why, name="why"),
    path("blobs/<int:photo_id>/<int:row>.svg", explanations.blob, name="blob"),
    path("models/", models.models, name="models"),
    path("models/<int:number>/", models.version, name="version"),
    path("models/<int:number>/activate/", models.activate, name="activate_version"),
    path("models/<int:number>/codebook/", codebook.codebook, name="codebook"),
    path("models/<int:number>/codebook/<int:code>/", codebook.cluster, name="cluster"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/steer/", jobs.steer_queue, name="steer_queue"),
    path("jobs/<int:job_id>/", jobs.steer_job, name="steer_job"),
    path("import/", imports.imports, name="imports"),
    path("import/<int:import_id>/", imports.one_import, name="import"),
    path("server-folders/", sources.sources, name="sources"),
    path("server-folders/choose/", sources.choose_source, name="choose_source"),
    path("server-folders/add/", sources.add_source, name="add_source"),
    path("server-folders/<int:source_id>/", sources.change_source, name="change_source"),
    path("export/", export.export, name="export"),
    path("export/selection/", export.export_selection, name="export_selection"),
    path("settings/", settings.library_settings, name="library_settings"),
]

urlpatterns = [
    path("l/<int:library_id>/", include(in_library)),
    path("", include("annotator.admin.urls")),
]

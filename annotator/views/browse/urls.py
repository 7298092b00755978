from django.urls import include, path

from annotator.views.browse import (
    albums,
    duplicates,
    grids,
    history,
    lists,
    pictures,
    saved_searches,
    searching,
    selection,
    shell,
    similar,
    uploading,
    viewer,
)

# The grid's scripts build these addresses from the library's own.
for_scripts = [
    path("photos/<int:photo_id>/thumbnail", pictures.thumbnail, name="thumbnail"),
    path("photos/<int:photo_id>/", viewer.photo, name="photo"),
    path("grid/", grids.outline, name="grid_outline"),
    path("grid/<int:number>/", grids.stretch, name="grid_stretch"),
    path("grid/ids/", grids.ids, name="grid_ids"),
]

in_library = [
    *for_scripts,
    path("", lists.timeline, name="timeline"),
    path("status/", shell.status, name="status"),
    path("complete/", shell.complete, name="complete"),
    path("history/", history.history, name="history"),
    path("undo/<int:change_id>/", shell.undo, name="undo"),
    path("photos/<int:photo_id>/preview", pictures.preview, name="preview"),
    path("photos/<int:photo_id>/original", pictures.original, name="original"),
    path("photos/<int:photo_id>/video/<int:number>", pictures.segment, name="video_segment"),
    path("photos/<int:photo_id>/nearest/", viewer.nearest, name="nearest"),
    path("photos/<int:photo_id>/similar/", similar.to_photo, name="similar"),
    path("similar/", similar.to_picture, name="similar_to_picture"),
    path("similar/<slug:token>.jpg", similar.picture, name="query_picture"),
    path("search/", searching.search, name="search"),
    path("search/related/", searching.related, name="related"),
    path("searches/", saved_searches.save, name="save_search"),
    path("searches/<int:search_id>/cover/", saved_searches.cover, name="search_cover"),
    path("searches/<int:search_id>/delete/", saved_searches.delete, name="delete_search"),
    path("searches/<int:search_id>/edit/", saved_searches.edit, name="edit_search"),
    path("favourites/", lists.favourites, name="favourites"),
    path("ratings/", lists.ratings, name="ratings"),
    path("folders/", lists.folders, name="folders"),
    path("hidden/", lists.hidden, name="hidden"),
    path("trash/", lists.trashed, name="trash"),
    path("trash/empty/", lists.empty_trash, name="empty_trash"),
    path("albums/", albums.index, name="albums"),
    path("albums/new/", albums.create, name="create_album"),
    path("albums/<int:album_id>/", albums.album, name="album"),
    path("albums/<int:album_id>/rename/", albums.rename, name="rename_album"),
    path("albums/<int:album_id>/delete/", albums.delete, name="delete_album"),
    path("selection/", selection.change, name="change_photos"),
    path("selection/keywords/", selection.keyword_choices, name="keyword_choices"),
    path("selection/albums/", selection.album_choices, name="album_choices"),
    path("selection/zip/", selection.download, name="download_photos"),
    path("duplicates/", duplicates.near_copies, name="duplicates"),
    path("duplicates/identical/", duplicates.identical, name="identical"),
    path("duplicates/settle/", duplicates.settle, name="settle_copies"),
    path("upload/", uploading.upload, name="upload"),
    path("upload/outcomes/", uploading.outcomes, name="upload_outcomes"),
]

urlpatterns = [
    path("", shell.home, name="home"),
    path("l/<int:library_id>/", include(in_library)),
]

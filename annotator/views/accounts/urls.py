from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotator.services.photos.pictures import preview_bytes, thumbnail_bytes
from annotator.views.accounts import account, deleting, gallery, links, members, sign_in

in_library = [
    path("delete/", deleting.delete_library, name="delete_library"),
    path("shared/", links.shared_links, name="shared_links"),
    path("members/", members.member_list, name="members"),
    path("members/<int:user_id>/", members.change_member, name="change_member"),
    path("invitations/<int:invitation_id>/withdraw/", members.withdraw, name="withdraw"),
    path("albums/<int:album_id>/share/", links.share_album, name="share_album"),
    path("albums/<int:album_id>/share/<int:link_id>/revoke/", links.unshare_album, name="unshare"),
]
shared_photo = [
    path("", gallery.viewer, name="shared_photo"),
    path("thumbnail", gallery.picture, {"make": thumbnail_bytes}, name="shared_thumbnail"),
    path("preview", gallery.picture, {"make": preview_bytes}, name="shared_preview"),
    path("video/<int:number>", gallery.segment, name="shared_segment"),
    path("download", gallery.download, name="shared_download"),
]
urlpatterns = [
    path("accounts/sign-in/", sign_in.SignIn.as_view(), name="sign_in"),
    path(
        "accounts/sign-out/",
        login_not_required(LogoutView.as_view(http_method_names=["post"])),
        name="sign_out",
    ),
    path("join/<str:secret>/", sign_in.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/tokens/", account.new_token, name="new_token"),
    path("account/tokens/<int:token_id>/revoke/", account.delete_token, name="delete_token"),
    path("account/delete/", deleting.delete_own_account, name="delete_own_account"),
    path("accounts/", deleting.account_list, name="accounts"),
    path("accounts/<int:user_id>/delete/", deleting.delete_account, name="delete_account"),
    path("libraries/", account.library_list, name="libraries"),
    path("l/<int:library_id>/", include(in_library)),
    path("s/<str:secret>/", gallery.gallery, name="shared"),
    path("s/<str:secret>/download", gallery.download_all, name="shared_zip"),
    path("s/<str:secret>/slide/", gallery.slide, name="shared_slide"),
    path("s/<str:secret>/<int:photo_id>/", include(shared_photo)),
]

"""A person's own pages: password, API tokens and libraries."""

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from annotator.errors import Refused
from annotator.queries import access
from annotator.queries.search.search import search
from annotator.services.accounts import libraries, members, tokens, users
from annotator.views.accounts.forms import PASSWORD_HELP
from annotator.views.addresses import public_url
from annotator.views.guards import done, refused


class SignedInRequest(HttpRequest):
    user: User


def _account_page(
    request: SignedInRequest, form: PasswordChangeForm | None = None, secret: str = ""
) -> HttpResponse:
    form = form or PasswordChangeForm(request.user)
    form.fields["old_password"].label = "Current password"
    form.fields["old_password"].widget.attrs.pop("autofocus")
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].label = "New password again"
    form.fields["new_password2"].help_text = ""
    context = {
        "form": form,
        "tokens": request.user.api_tokens.order_by("id"),
        "secret": secret,
        "keep_tokens": request.POST.get("tokens") == "keep",
        "api_url": public_url(request, "/api/v1/libraries/"),
        "dav_url": public_url(request, "/dav/"),
    }
    return render(request, "accounts/account.html", context)


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST) if request.method == "POST" else None
    if form and form.is_valid():
        keep_tokens = request.POST.get("tokens") == "keep"
        revoked = users.set_password(request.user, form.cleaned_data["new_password1"], keep_tokens)
        update_session_auth_hash(request, request.user)
        outcome = "Password changed. Other devices are signed out."
        if revoked:
            outcome += f" Revoked {revoked} API token{pluralize(revoked)}."
        return done(request, outcome, reverse("account"))
    return _account_page(request, form)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def new_token(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("account")
    try:
        _, secret = tokens.create(request.user, request.POST.get("name", ""))
    except Refused as error:
        return refused(request, str(error))
    return _account_page(request, secret=secret)


@require_POST
def delete_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=token_id)
    tokens.revoke(token)
    return done(request, f"Revoked {token.name}", reverse("account"))


@require_http_methods(["GET", "HEAD", "POST"])
def library_list(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        access.require_server_administrator(request.user)
        try:
            made = libraries.create(request.POST.get("name", ""), request.user)
        except Refused as error:
            return refused(request, str(error))
        return done(request, f"Made the library {made.name}", reverse("timeline", args=[made.pk]))
    roles, rows = members.roles_of(request.user), []
    for library in access.libraries_of(request.user):
        photos = search(library)
        newest = [hit.photo for hit in photos.page(limit=1).hits]
        rows.append((library, roles[library.pk].label, photos.count, newest))
    return render(request, "accounts/libraries.html", {"rows": rows})

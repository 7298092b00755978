"""Deleting accounts and libraries, each after a confirmation that says what goes."""

from django.contrib.auth import logout
from django.contrib.auth.models import User
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from annotator.errors import Refused
from annotator.models import Library, Membership, Role
from annotator.queries import access
from annotator.queries.search.search import search
from annotator.services.accounts import libraries, users
from annotator.views.accounts.account import SignedInRequest
from annotator.views.guards import LibraryRequest, done, library_view, refused
from annotator.views.listing import TRASH


@sensitive_post_parameters()
@require_POST
def delete_own_account(request: SignedInRequest) -> HttpResponse:
    try:
        users.delete_own(request.user, request.POST.get("password", ""), request)
    except Refused as error:
        return refused(request, str(error))
    logout(request)
    return done(request, "Your account is deleted.", reverse("sign_in"))


@require_safe
def account_list(request: SignedInRequest) -> HttpResponse:
    access.require_server_administrator(request.user)
    roles = Prefetch("memberships", Membership.objects.select_related("library"))
    accounts = User.objects.order_by("username").prefetch_related(roles)
    return render(request, "accounts/accounts.html", {"accounts": accounts})


@require_POST
def delete_account(request: SignedInRequest, user_id: int) -> HttpResponse:
    access.require_server_administrator(request.user)
    user = get_object_or_404(User, pk=user_id)
    try:
        users.delete_other(user, request.POST.get("name", ""), request.user)
    except Refused as error:
        return refused(request, str(error))
    return done(request, f"Deleted the account {user}", reverse("accounts"))


@library_view(Role.ADMINISTRATOR, ["GET", "POST"])
def delete_library(request: LibraryRequest, library: Library) -> HttpResponse:
    if request.method == "POST":
        name = library.name
        libraries.delete(library, request.POST.get("name", ""))
        return done(request, f"Deleted the library {name}", reverse("libraries"))
    context = {
        "photos": search(library, with_hidden=True).count + search(library, TRASH).count,
        "uploads": library.files.filter(folder=None).count(),
        "members": library.memberships.count(),
    }
    return render(request, "accounts/delete_library.html", context)

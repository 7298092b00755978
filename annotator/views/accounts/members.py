"""A library's members and invitations."""

from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.services.accounts import members, sharing, users
from annotator.views.accounts.forms import RoleForm
from annotator.views.addresses import public_url
from annotator.views.guards import LibraryRequest, done, library_view


def _chosen_role(request: LibraryRequest) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a role.")
    role: Role = form.cleaned_data["role"]
    return role


@never_cache
@library_view(Role.ADMINISTRATOR, methods=["GET", "POST"])
def member_list(request: LibraryRequest, library: Library) -> HttpResponse:
    link = ""
    if request.method == "POST":
        _, path = users.invite(library, _chosen_role(request), request.POST.get("note", ""))
        link = public_url(request, path)
    makers = list(sharing.links_of(library).values_list("made_by", flat=True))
    context = {
        "members": [
            (member, sum(members.is_at_stake(maker, member) for maker in makers))
            for member in members.members_of(library)
        ],
        "shared": len(makers),
        "invitations": users.open_invitations(library),
        "roles": Role.choices,
        "link": link,
    }
    return render(request, "accounts/members.html", context)


@library_view(Role.ADMINISTRATOR, methods=["POST"])
def change_member(request: LibraryRequest, library: Library, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, memberships__library=library)
    role = None if "remove" in request.POST else _chosen_role(request)
    revoked = members.set_role(library, request.user, user.pk, role)
    outcome = f"{user} is now {role.label.lower()}" if role else f"Removed {user}"
    if revoked:
        outcome += f". Revoked {revoked:,} shared link{pluralize(revoked)}."
    stepped_down = user == request.user and role != Role.ADMINISTRATOR
    page = reverse("libraries") if stepped_down else reverse("members", args=[library.pk])
    return done(request, outcome, page)


@library_view(Role.ADMINISTRATOR, methods=["POST"])
def withdraw(request: LibraryRequest, library: Library, invitation_id: int) -> HttpResponse:
    users.withdraw(get_object_or_404(library.invitations, pk=invitation_id))
    return done(request, "Withdrew the invitation", reverse("members", args=[library.pk]))

"""Signing in, and following a setup or invitation link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from annotator.errors import Refused
from annotator.models import Invitation, Library
from annotator.services.accounts import users
from annotator.views.accounts.forms import NewAccountForm, SignInForm
from annotator.views.errors import failure


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, needs_setup=not User.objects.exists())


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, so a chat program's preview of it does no harm."""
    invitation = users.find_invitation(secret)
    if invitation is None:
        return failure(request, 404, f"{users.USED} Ask for a new one.")
    user = request.user if isinstance(request.user, User) and invitation.library else None
    if user and invitation.library and _has_it_already(user, invitation, invitation.library):
        context = {"invitation": invitation, "is_member": True}
        return render(request, "accounts/join.html", context)

    form = None if user else NewAccountForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (form is None or form.is_valid()):
        joining = form.unsaved_user() if form else user
        assert joining is not None
        try:
            library = users.accept(invitation, joining)
        except Refused as error:
            messages.error(request, str(error))
            return redirect(request.path)
        if form:
            login(request, joining, "django.contrib.auth.backends.ModelBackend")
        return redirect("timeline", library.pk)
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def _has_it_already(user: User, invitation: Invitation, library: Library) -> bool:
    """An administrator who tries their own link must not spend it."""
    member = library.memberships.filter(user=user, role__gte=invitation.role)
    return user.is_superuser or member.exists()

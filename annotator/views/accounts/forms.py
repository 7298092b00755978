from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.contrib.auth.models import User
from django.utils import timezone

from annotator.models import Role
from annotator.services.accounts import users

PASSWORD_HELP = "At least 8 characters, and not a common one."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }

    def clean_username(self) -> str:
        return users.throttled_name(self.cleaned_data["username"])


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Letters, digits and . - _ @ +, without spaces."
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if users.find_user(name):
            raise forms.ValidationError("That name is taken.")
        return name

    def unsaved_user(self) -> User:
        user: User = self.save(commit=False)
        return user


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class ShareForm(forms.Form):
    days = forms.TypedChoiceField(
        choices=[("", "Never"), (1, "In a day"), (7, "In a week"), (30, "In 30 days")],
        coerce=int,
        empty_value=None,
        required=False,
    )
    show_location = forms.BooleanField(required=False)

    def expiry(self) -> datetime | None:
        days = self.cleaned_data["days"]
        return timezone.now() + timedelta(days=days) if days else None

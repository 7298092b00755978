"""What was revoked since a backup stays revoked when it is restored."""

from django.contrib.auth.models import User

from annotator.models import ApiToken, Invitation, Library, ShareLink
from annotator.queries.bulk import chunks


class Revocations:
    """Make it before anything is erased. It knows only of libraries and accounts that are here."""

    def __init__(self) -> None:
        # These times tell a library or an account from another with its name or id.
        self.libraries = list(Library.objects.values_list("created", flat=True))
        self.accounts = set(User.objects.values_list("date_joined", flat=True))
        self.secrets = {
            *ShareLink.objects.values_list("secret", flat=True),
            *Invitation.objects.values_list("secret_hash", flat=True),
            *ApiToken.objects.values_list("secret_hash", flat=True),
        }

    def apply(self) -> None:
        for table, secret, holder, known in (
            (ShareLink, "secret", "album__library__created", self.libraries),
            (Invitation, "secret_hash", "library__created", self.libraries),
            (ApiToken, "secret_hash", "user__date_joined", self.accounts),
        ):
            rows = table.objects.values_list("id", secret, holder)
            revoked = [pk for pk, its, made in rows if made in known and its not in self.secrets]
            for chunk in chunks(revoked):
                table.objects.filter(pk__in=chunk).delete()

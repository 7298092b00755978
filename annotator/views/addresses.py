"""Where a request came from, and where the site can be reached."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest


def public_url(request: HttpRequest, path: str) -> str:
    """A link to give to someone else."""
    return settings.TAGKIN_URL + path if settings.TAGKIN_URL else request.build_absolute_uri(path)


def client_network(request: HttpRequest) -> str | None:
    """The address that failed sign-ins are counted against."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return None
    if settings.TAGKIN_BEHIND_PROXY and not address.is_global:
        # The proxy adds the last entry. The client can write any of the others.
        with suppress(ValueError):
            address = ip_address(request.headers.get("X-Forwarded-For", "").split(",")[-1].strip())
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))
    return str(address)

"""Settings of the web side: sign-in, security headers and the REST API."""

import re
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured

from annotation_site import environment


def _public_address() -> tuple[str, str]:
    """The origin as a browser sends it, and its host; both empty without TAGKIN_URL."""
    parts = environment.url("TAGKIN_URL", ("https", "http"))
    if parts is None:
        return "", ""
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        raise ImproperlyConfigured(
            "TAGKIN_URL must be a host without a path, such as https://photos.example.org."
        )
    try:
        host = parts.hostname.encode("idna").decode()
    except UnicodeError:
        raise ImproperlyConfigured("TAGKIN_URL has an invalid host name.") from None
    host = f"[{host}]" if ":" in host else host
    usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}{'' if usual else f':{parts.port}'}", host


def _tile_server() -> tuple[str, str]:
    """The pattern of the tiles' addresses, and their origin; both empty if none is named."""
    parts = environment.url("TAGKIN_MAP_TILES", ("https", "http"))
    if parts is None:
        return "", ""
    pattern = environment.text("TAGKIN_MAP_TILES")
    blanks = set(re.findall(r"{.*?}", pattern)) - {"{r}"}
    # The host goes into the content security policy.
    if blanks != {"{z}", "{x}", "{y}"} or not re.fullmatch(r"[a-zA-Z0-9.-]+(:\d+)?", parts.netloc):
        raise ImproperlyConfigured(
            "TAGKIN_MAP_TILES must have one plain host, and {z}, {x} and {y}, "
            "as in https://tiles.example.org/{z}/{x}/{y}.png."
        )
    return pattern, f"{parts.scheme}://{parts.netloc}"


TAGKIN_MAP_TILES, TAGKIN_MAP_ORIGIN = _tile_server()
TAGKIN_MAP_CREDIT = environment.text("TAGKIN_MAP_CREDIT", "© OpenStreetMap contributors")

TAGKIN_URL, _HOST = _public_address()
# Tagkin does not speak TLS itself, so an https address means that a proxy stands before it.
TAGKIN_BEHIND_PROXY = TAGKIN_URL.startswith("https:")

# At home a server has many names. None is trusted: no link is ever mailed or stored.
ALLOWED_HOSTS = [_HOST] if TAGKIN_BEHIND_PROXY else ["*"]
CSRF_TRUSTED_ORIGINS = [TAGKIN_URL] if TAGKIN_URL else []
if TAGKIN_BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = TAGKIN_URL.removeprefix("https://")
    # Less than the year that preload lists demand, so nobody can bind the domain for good.
    SECURE_HSTS_SECONDS = 180 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

WEB_APPS = ["django_htmx", "axes", "rest_framework", "drf_spectacular", "drf_spectacular_sidecar"]

MIDDLEWARE = [
    "annotator.views.middleware.security_headers",
    "annotator.views.middleware.health_check",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.views.ranges.byte_ranges",
    "annotator.views.dav.protocol.webdav",
    "annotator.views.repeats.AnswerRepeats",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotator.views.middleware.request_limits",
    "annotator.views.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 30 * 86_400
CSRF_FAILURE_VIEW = "annotator.views.errors.csrf_failure"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# A lock holds for one name from one address, and tries during it do not prolong it,
# so a stranger cannot keep the owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "annotator.views.addresses.client_network"
AXES_LOCKOUT_CALLABLE = "annotator.views.errors.locked_out"
AXES_SENSITIVE_PARAMETERS = ["csrfmiddlewaretoken"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

# A body up to this size is held in memory while it arrives. It is all that a stranger may send.
TAGKIN_SMALL_BODY = 64_000
# Characters in any one field of a form or an API call.
TAGKIN_LONGEST_VALUE = 100_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 4_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 100
# The system's temporary folder is often small, or in memory.
FILE_UPLOAD_TEMP_DIR = environment.home()
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "annotator.views.middleware.UnnamedFileUploadHandler",
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.errors.respond",
    "URL_FORMAT_OVERRIDE": None,
    # ASCII, so that a path that is not UTF-8 survives as escapes.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tagkin",
    "VERSION": "1",
    "DESCRIPTION": "Make a token on your account page, and send `Authorization: Bearer TOKEN`.",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Choices stay in place, where fields of one name cannot clash.
    "POSTPROCESSING_HOOKS": [],
}

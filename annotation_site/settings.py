"""Django settings, made from the variables in docs/settings.md."""

import os
from pathlib import Path

from annotation_site import environment
from annotation_site.web_settings import *  # noqa: F403

# A wheel carries templates and static files inside this package; a checkout, beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TAGKIN_HOME = environment.home()
TAGKIN_ENCODER = environment.text("TAGKIN_ENCODER")
TAGKIN_FACES = environment.text("TAGKIN_FACES")
TAGKIN_TEXT = environment.choice("TAGKIN_TEXT", ("on", "off"))
TAGKIN_CORES = (
    len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2
)
# Two at least, so that uploads go on during a retraining; four at most, to bound memory.
TAGKIN_WORKERS = environment.count("TAGKIN_WORKERS", min(max(TAGKIN_CORES, 2), 4))
TAGKIN_RESCAN_MINUTES = environment.count("TAGKIN_RESCAN_MINUTES", 60)
TAGKIN_DAILY_BACKUPS = environment.count("TAGKIN_DAILY_BACKUPS", 14)
TAGKIN_PREVIEW_CACHE_MB = environment.count("TAGKIN_PREVIEW_CACHE_MB", 5000)
TAGKIN_VIDEO_CACHE_MB = environment.count("TAGKIN_VIDEO_CACHE_MB", 2000)
TAGKIN_PREVIEWS = environment.choice("TAGKIN_PREVIEWS", ("on-view", "on-import"))

DEBUG = False
SECRET_KEY = environment.secret_key(TAGKIN_HOME)
ROOT_URLCONF = "annotation_site.urls"
USE_I18N = False
USE_TZ = True
TIME_ZONE = environment.time_zone()

INSTALLED_APPS = [
    "annotator",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    *WEB_APPS,  # noqa: F405
]

DATABASES = {"default": environment.database(TAGKIN_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STORAGES = {
    "default": environment.storage(TAGKIN_HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600

if _redis := environment.url("REDIS_URL", ("redis", "rediss")):
    CELERY_BROKER_URL = environment.text("REDIS_URL")
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 2,
        "socket_timeout": 10,
        # How long one wait for a message lasts; a message ends it at once.
        "polling_interval": 5,
        # It would write to Redis every few seconds, to save messages that may well be lost.
        "ack_emulation": False,
    }
    if _redis.scheme == "rediss":
        # Left to itself, Celery accepts any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
else:
    CELERY_BROKER_URL = "embedded://localhost"
    CELERY_BROKER_TRANSPORT = "annotation_site.broker:EmbeddedTransport"
CELERY_IMPORTS = ["annotator.tasks.celery_task"]
CELERY_TASK_DEFAULT_QUEUE = "tagkin"
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_LEVEL = environment.choice("TAGKIN_LOG_LEVEL", ("info", "debug", "warning", "error")).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "format": "%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"annotator": {"level": _LEVEL}, "django": {"handlers": [], "level": "ERROR"}},
}

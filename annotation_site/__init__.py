"""Wiring. Every Tagkin process imports this first, so its environment is fixed here."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# There is one worker a core; thread pools on top of that would only compete.
for _pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_pool, "1")

from importlib import import_module
from types import ModuleType
from typing import Any

from celery import Celery
from celery.loaders.app import AppLoader


class Loader(AppLoader):  # type: ignore[misc]
    def import_from_cwd(
        self, module: str, imp: Any = None, package: str | None = None
    ) -> ModuleType:
        """The current folder may hold anything, such as another package named annotator."""
        return import_module(module, package)


# Celery's fix-up for Django would put the current folder first on the import path too.
app = Celery("tagkin", loader=Loader, fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")

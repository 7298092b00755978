"""The annotators by name: their options, and how a fitted one is stored."""

import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from annotator.archives import read_archive, write_archive
from annotator.learning.base import Annotator, nested, unnested

# The annotator, its settings, and those that the name fixes. Each is imported on first use.
CLASSES: dict[str, tuple[str, str, dict[str, str]]] = {
    "combined": ("combined.model:Combined", "combined.model:CombinedSettings", {}),
    "dimatex": ("dimatex.model:Dimatex", "settings:DimatexSettings", {}),
    "patsi": ("patsi.model:Patsi", "settings:PatsiSettings", {}),
    **{
        f"multipatsi-{name}": (
            "patsi.multipatsi:MultiPatsi",
            "settings:MultiPatsiSettings",
            {"strategy": name},
        )
        for name in ("best", "weighted")
    },
    "prior": ("prior:Prior", "settings:Settings", {}),
}
METHODS = tuple(CLASSES)
FORMAT = 2
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class UnreadableModel(ValueError):
    """A stored model is damaged, or from a later release."""


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    default: Any
    # Empty for a number or a switch.
    choices: tuple[str, ...]
    # Whether several of the choices can be taken.
    many: bool

    def parse(self, value: object) -> Any:
        """The value as the default's type, from itself or from its text."""
        if self.many:
            parts = value if isinstance(value, list | tuple) else [value]
            return tuple(re.findall(r"[^\s,;]+", " ".join(map(str, parts)).lower()))
        text, wanted = str(value).strip().lower(), type(self.default)
        try:
            return SWITCHES[text] if wanted is bool else wanted(text)
        except (KeyError, ValueError):
            kind = {bool: "yes or no", int: "a whole number"}.get(wanted, "a number, such as 0.5")
            raise ValueError(f"{self.name} must be {kind}, not {value!r}.") from None


def settings_class(method: str) -> Any:
    if method not in CLASSES:
        raise ValueError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return resolve_name(f"{__package__}.{CLASSES[method][1]}")


def options(method: str) -> list[Option]:
    return [
        Option(
            field.name,
            field.metadata.get("label", field.name.replace("_", " ").capitalize()),
            field.metadata.get("help", ""),
            field.default,
            tuple(field.metadata.get("choices", ())),
            isinstance(field.default, tuple),
        )
        for field in fields(settings_class(method))
        if not field.metadata.get("fixed")
    ]


def create(method: str, chosen: Mapping[str, object] | None = None) -> Annotator:
    """An unfitted annotator. Options may be text; one that is None or blank keeps its default."""
    known = {option.name: option for option in options(method)}
    given = {name: value for name, value in (chosen or {}).items() if value not in (None, "")}
    for name in given.keys() - known.keys():
        raise ValueError(f"{method} has no option {name!r}. It has: {', '.join(known) or 'none'}.")
    return build(method, {name: known[name].parse(value) for name, value in given.items()})


def build(method: str, values: Mapping[str, object]) -> Annotator:
    path, _, fixed = CLASSES[method]
    settings = settings_class(method)(**{**values, **fixed})
    annotator: Annotator = resolve_name(f"{__package__}.{path}")(settings)
    return annotator


def method_of(annotator: Annotator) -> str:
    return next(
        method
        for method, (path, _, fixed) in CLASSES.items()
        if path.endswith(f":{type(annotator).__name__}")
        and fixed.items() <= asdict(annotator.settings).items()
    )


def dump(annotator: Annotator) -> bytes:
    """A NumPy .npz archive of plain arrays, with a JSON header."""
    header = {
        "format": FORMAT,
        "method": method_of(annotator),
        "settings": asdict(annotator.settings),
    }
    arrays = {"header": np.array(json.dumps(header)), **nested("state", annotator.state())}
    return write_archive(arrays)


def load(source: bytes | Path) -> Annotator:
    """A file is mapped into memory, and must not change while the annotator is in use."""
    try:
        arrays = read_archive(source)
        header, state = json.loads(str(arrays["header"])), unnested("state", arrays)
    except (
        ValueError,
        KeyError,
        EOFError,
        FileNotFoundError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise UnreadableModel("The model file is damaged. Retrain to replace it.") from error
    if header["format"] > FORMAT:
        raise UnreadableModel("The model is from a later Tagkin. Upgrade, or retrain.")
    settings = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in header["settings"].items()
    }
    try:
        return build(header["method"], settings).restore(state)
    except (ValueError, KeyError, TypeError) as error:
        raise UnreadableModel("The model does not fit this Tagkin. Retrain it.") from error

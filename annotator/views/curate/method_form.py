"""The retraining form, built from the methods' own descriptions of their options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from annotator.errors import Refused
from annotator.learning import methods
from annotator.learning.methods import Option

DESCRIPTIONS = {
    "combined": (
        "Combined",
        "The most accurate. Uses the image-text model, each keyword's name, PATSI and DIMATEX.",
    ),
    "dimatex": ("DIMATEX", "Learns which kinds of region go with which keywords."),
    "patsi": ("PATSI", "Takes the keywords of the tagged photos that look most alike."),
    "multipatsi-best": ("multiPATSI, best", "PATSI with the best distance for each keyword."),
    "multipatsi-weighted": (
        "multiPATSI, weighted",
        "PATSI with a blend of distances. The most accurate without the image-text model.",
    ),
    "prior": ("Prior", "Suggests the commonest keywords for every photo. Only a yardstick."),
}


@dataclass(frozen=True)
class Field:
    option: Option
    name: str
    value: Any

    @property
    def is_switch(self) -> bool:
        return isinstance(self.option.default, bool)


@dataclass(frozen=True)
class Choice:
    method: str
    label: str
    description: str
    fields: list[Field]
    # Whether any of its settings is not the default.
    adjusted: bool


def label_of(method: str) -> str:
    return DESCRIPTIONS.get(method, (method,))[0]


def choices(chosen: str, values: Mapping[str, Any]) -> list[Choice]:
    """Every method with its default settings, but for the `values` of the chosen one."""
    found = []
    for method in methods.METHODS:
        own = values if method == chosen else {}
        fields = [
            Field(option, f"{method}.{option.name}", _shown(option, own))
            for option in methods.options(method)
        ]
        found.append(Choice(method, *DESCRIPTIONS.get(method, (method, "")), fields, bool(own)))
    return found


def _shown(option: Option, values: Mapping[str, Any]) -> Any:
    value = values.get(option.name, option.default)
    try:
        return option.parse(value)
    except ValueError:
        return value


def submitted(fields: QueryDict) -> tuple[str, dict[str, Any]]:
    """The method, and the settings that differ from its defaults, so that those can improve."""
    method = fields.get("method", "")
    if method not in methods.METHODS:
        raise Refused("Choose a method.")
    values: dict[str, Any] = {}
    for option in methods.options(method):
        name = f"{method}.{option.name}"
        value = fields.getlist(name) if option.many else fields.get(name, "").strip()
        parsed = _shown(option, {option.name: value})
        is_default = set(parsed) == set(option.default) if option.many else parsed == option.default
        if name in fields and value != "" and not is_default:
            values[option.name] = list(parsed) if option.many else value
    return method, values

"""How slow work reports how far it has come."""

from collections.abc import Callable

# Takes the fraction done and what is being done. It may raise, to cancel.
Progress = Callable[[float, str], None]


def no_progress(fraction: float, step: str) -> None:
    """The progress callback of a caller that shows none."""

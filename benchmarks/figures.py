"""What a benchmark reports, how it is timed and how it is printed."""

import os
import platform
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil

Case = TypeVar("Case")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CannotRun(Exception):
    """A benchmark lacks a program or data set; the message says which."""


@dataclass(frozen=True)
class Figure:
    """One measurement. The baseline has the same unit and comes from the same run."""

    name: str
    value: float
    unit: str
    baseline: float | None = None
    target: str = ""

    @property
    def ratio(self) -> float | None:
        """How many times better than the baseline: more for rates ("photos/s"), else less."""
        if not self.baseline or not self.value:
            return None
        if self.unit.endswith("/s"):
            return self.value / self.baseline
        return self.baseline / self.value


def cache_folder() -> Path:
    """Where inputs that are slow to make are kept between runs. It is safe to delete."""
    default = Path(tempfile.gettempdir()) / "tagkin-benchmarks"
    folder = Path(os.environ.get("TAGKIN_BENCHMARK_CACHE") or default).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def seconds(work: Callable[[], object]) -> float:
    """The wall-clock time of one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def latencies(work: Callable[[Case], object], cases: Iterable[Case]) -> list[float]:
    """The wall-clock milliseconds that `work` takes on each case."""
    taken = []
    for case in cases:
        start = time.perf_counter()
        work(case)
        taken.append(1000 * (time.perf_counter() - start))
    return taken


def percentile(samples: Sequence[float], percent: float) -> float:
    return float(np.percentile(samples, percent))


def hardware() -> str:
    """The processor, the cores this process may use, the memory and the platform."""
    processor = platform.processor() or platform.machine()
    if platform.system() == "Linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                processor = line.partition(":")[2].strip()
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{processor}, {CORES} cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    )


def table(figures: Iterable[Figure]) -> str:
    """The figures as a Markdown table. A ratio above 1x is better than the baseline."""
    rows = [["work", "Tagkin", "baseline", "ratio", "target"], ["---"] * 5]
    rows += [
        [
            figure.name,
            _amount(figure.value, figure.unit),
            _amount(figure.baseline, figure.unit),
            "" if figure.ratio is None else f"{figure.ratio:.2f}x",
            figure.target,
        ]
        for figure in figures
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    digits = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{digits} {unit}".strip()

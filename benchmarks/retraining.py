"""`tagkin train` on libraries of which a tenth is tagged, with 500 keywords."""

from benchmarks.figures import Figure, seconds
from benchmarks.libraries import POSTGRESQL, SQLITE, Memory, made_installation, train


def run(quick: bool) -> list[Figure]:
    cases = [(100_000, SQLITE, "120 s", "3,000 MB"), (1_000_000, POSTGRESQL, "about 10x that", "")]
    figures = []
    for count, database, time_target, memory_target in (
        [(10_000, SQLITE, "", "")] if quick else cases
    ):
        tagkin = made_installation(count, database, trained=False)
        with Memory() as memory:
            took = seconds(lambda: train(tagkin))  # noqa: B023
        work = f"retrain on {count // 10:,} and re-tag {count:,}, {database}"
        figures += [
            Figure(work, took, "s", target=time_target),
            Figure(f"{work}: peak memory", memory.peak_mb, "MB", target=memory_target),
        ]
    return figures

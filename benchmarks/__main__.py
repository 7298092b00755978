"""Run benchmarks and print their figures: python -m benchmarks [NAME...] [--quick]."""

import argparse
import importlib
import re
import sys
from pathlib import Path

from benchmarks.figures import CannotRun, hardware, table


def benchmark_names() -> list[str]:
    """The modules that define `run`. None is imported, so one cannot weigh on another."""
    return sorted(
        path.stem
        for path in Path(__file__).parent.glob("*.py")
        if re.search(r"^def run\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def main() -> int:
    known = benchmark_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(known)}")
    parser.add_argument("--quick", action="store_true", help="small sizes, to check that it runs")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no benchmark named {', '.join(unknown)}; choose from {', '.join(known)}")

    print(f"Hardware: {hardware()}")
    status = 0
    for name in arguments.names or known:
        print(f"\n## {name}\n", flush=True)
        try:
            figures = importlib.import_module(f"benchmarks.{name}").run(arguments.quick)
        except CannotRun as cause:
            print(f"{name} did not run: {cause}", file=sys.stderr)
            status = 1
        else:
            print(table(figures), flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())

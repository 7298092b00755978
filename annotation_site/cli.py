"""The `tagkin` console script."""

import os
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

COMMANDS = Path(__file__).parents[1] / "annotator" / "management" / "commands"


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale no file with an accent in its name could be named or printed.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])

    import django
    from django.core.management import execute_from_command_line

    arguments = sys.argv[1:]
    try:
        django.setup()
        if arguments in ([], ["help"], ["-h"], ["--help"]):
            print(overview())
        elif arguments == ["--version"]:
            from importlib.metadata import version

            print(version("tagkin"))
        else:
            execute_from_command_line(["tagkin", *dashless(arguments)])
    except ImproperlyConfigured as error:
        sys.exit(f"tagkin: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants; Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def dashless(arguments: list[str]) -> list[str]:
    """Commands are typed with dashes, and their modules are named with underscores."""
    return [arguments[0].replace("-", "_"), *arguments[1:]]


def overview() -> str:
    from django.core.management import load_command_class

    lines = ["usage: tagkin COMMAND [--help]", ""]
    for module in sorted(COMMANDS.glob("[a-z]*.py")):
        summary = load_command_class("annotator", module.stem).help
        lines.append(f"  {module.stem.replace('_', '-'):16} {summary}")
    return "\n".join(lines)

"""How an export of files went."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    """Counts of files, and "path: cause" for each that could not be written."""

    written: int = 0
    unchanged: int = 0
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    # What an agency will miss in files that were written.
    warnings: list[str] = field(default_factory=list)

    def count(self, result: bool | str) -> None:
        if isinstance(result, str):
            self.failed += 1
            self.problems.append(result)
        elif result:
            self.written += 1
        else:
            self.unchanged += 1

    def __str__(self) -> str:
        return (
            f"{self.written:,} written, {self.unchanged:,} up to date already, "
            f"{self.failed:,} failed."
        )

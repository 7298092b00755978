"""Why a file could not be read. The text is shown to users, next to the file's name.

What a decoder said is for the log, and goes in the exception's notes.
"""

DAMAGED = "The file is damaged, or of a kind that Tagkin cannot read."


class Unreadable(Exception):
    """A picture that cannot be decoded, or is past a limit."""


class Unsupported(Unreadable):
    """A file that is neither a picture nor a video."""

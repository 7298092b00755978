"""The eight ways to turn and flip a picture, numbered as EXIF's orientations."""

# By EXIF orientation: whether showing the picture swaps x and y, and then mirrors each.
MOVES = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}
NAMED = {"right": 6, "left": 8, "half": 3, "horizontal": 2, "vertical": 4}
_NUMBERS = {moves: number for number, moves in MOVES.items()}


def combined(first: int, then: int) -> int:
    (swapped, x, y), (swaps, mirrors_x, mirrors_y) = MOVES[first], MOVES[then]
    x, y = (y, x) if swaps else (x, y)
    return _NUMBERS[swapped != swaps, x != mirrors_x, y != mirrors_y]


def inverse(turn: int) -> int:
    return next(other for other in MOVES if combined(turn, other) == 1)

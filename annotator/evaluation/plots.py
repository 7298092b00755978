"""Line charts and heat maps as inline SVG. Colours come from the report's style sheet."""

import math
from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT = 440, 300
LEFT, RIGHT, TOP, BOTTOM = 44, 430, 10, 256


def text(x: float, y: float, words: object, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}" class="{style}"'
    return f"<text {place}>{escape(str(words))}</text>"


def figure(title: str, marks: Sequence[str], x_label: str, legend: str = "") -> str:
    return (
        f'<figure><figcaption>{escape(title)}</figcaption><svg viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'role="img" aria-label="{escape(title)}">{"".join(marks)}'
        f"{text((LEFT + RIGHT) / 2, HEIGHT - 10, x_label)}</svg>{legend}</figure>"
    )


def ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    rough = (high - low or 1) / 6
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    first = math.floor(low / step)
    return [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def line_chart(
    title: str, series: Mapping[str, Sequence[float | None]], paired: bool = False
) -> str:
    """Values for 1, 2, 3... words. `paired` lines share a colour, the second one dashed."""
    values = [0, *(value for line in series.values() for value in line if value is not None)]
    levels, count = ticks(min(values), max(values)), max(map(len, series.values()))

    def x(place: int) -> float:
        return LEFT + (place + 0.5) * (RIGHT - LEFT) / count

    def y(value: float) -> float:
        return BOTTOM - (value - levels[0]) / (levels[-1] - levels[0]) * (BOTTOM - TOP)

    marks = [text(x(place), BOTTOM + 14, place + 1) for place in range(count)]
    for level in levels:
        marks.append(f'<path class="rule" d="M{LEFT} {y(level):.1f}H{RIGHT}"/>')
        marks.append(text(LEFT - 8, y(level), f"{level:g}", "end"))
    keys = []
    for number, (name, line) in enumerate(series.items()):
        style = f"c{number // 2}{' dashed' * (number % 2)}" if paired else f"c{number}"
        points = " ".join(f"{x(at):.1f},{y(v):.1f}" for at, v in enumerate(line) if v is not None)
        marks.append(f'<polyline class="{style}" points="{points}"/>')
        keys.append(f'<li><i class="{style}"></i>{escape(name)}</li>')
    return figure(title, marks, "words predicted", f'<ul class="legend">{"".join(keys)}</ul>')


def heat_map(
    title: str, ks: Sequence[int], ts: Sequence[float], values: Sequence[Sequence[float]]
) -> str:
    """`values` has a row for each k and a column for each t."""
    width, height = (RIGHT - LEFT) / len(ts), (BOTTOM - TOP) / len(ks)
    low, high = min(map(min, values)), max(map(max, values))
    marks = [text(LEFT + (at + 0.5) * width, BOTTOM + 14, t) for at, t in enumerate(ts)]
    marks.append(text(6, (TOP + BOTTOM) / 2, "k"))
    for row, (k, line) in enumerate(zip(ks, values, strict=True)):
        top = BOTTOM - (row + 1) * height
        marks.append(text(LEFT - 8, top + height / 2, k, "end"))
        for column, value in enumerate(line):
            left, strength = LEFT + column * width, (value - low) / (high - low or 1)
            box = f'x="{left:.1f}" y="{top:.1f}" width="{width - 1:.1f}" height="{height - 1:.1f}"'
            marks.append(f'<rect {box} opacity="{0.04 + 0.56 * strength**2:.2f}"/>')
            style = "value peak" if value == high else "value"
            marks.append(text(left + width / 2, top + height / 2, f"{value:.2f}", style=style))
    return figure(title, marks, "threshold t")

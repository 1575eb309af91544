"""Draws docs/benchmarks.svg from the speed-ups in the tables of docs/benchmarks.md."""

import argparse
import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"

# | Id | Workload | Belay | Baseline, figure | Speed-up |
ROW = re.compile(r"^\| (\w\d) \| ([^|]+) \|[^|]+\| ([^|,]+),[^|]+\| ([\d.]+)x \|$", re.M)

WIDTH = 960
LABEL_WIDTH = 380
DECADE_WIDTH = 110
ROW_HEIGHT = 22
TOP = 52
TICKS = (0.5, 1, 3, 10, 30, 100, 300, 1000)


@dataclass
class Bar:
    label: str
    baseline: str
    speed_up: float


def x_of(speed_up: float) -> float:
    return round(LABEL_WIDTH + DECADE_WIDTH * math.log10(speed_up / TICKS[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(bars: list[Bar]) -> str:
    bottom = TOP + ROW_HEIGHT * len(bars)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 10}" font-family="sans-serif" '
        'font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(WIDTH / 2, 20, "Belay's speed over each baseline's, on a logarithmic scale", "middle"),
    ]
    for tick in TICKS:
        shapes.append(f'<path d="M{x_of(tick)} {TOP - 4}V{bottom}" stroke="{"#333" if tick == 1 else "#ddd"}"/>')
        shapes.append(text(x_of(tick), TOP - 9, f"{tick}x", "middle"))
    for index, bar in enumerate(bars):
        y = TOP + ROW_HEIGHT * index
        left, right = sorted((x_of(1), x_of(bar.speed_up)))
        colour = "#2b7bba" if bar.speed_up >= 1 else "#d9822b"
        shapes.append(f'<rect x="{left}" y="{y + 3}" width="{right - left:.1f}" height="16" fill="{colour}"/>')
        shapes.append(text(LABEL_WIDTH - 8, y + 15, bar.label, "end"))
        shapes.append(text(right + 5, y + 15, f"{bar.speed_up:g}x {bar.baseline}"))
    return "\n".join([*shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the chart is out of date, and write nothing")
    check: bool = parser.parse_args().check

    rows = ROW.findall((DOCS / "benchmarks.md").read_text())
    chart = draw([Bar(f"{key}  {name.replace('`', '')}", other, float(ratio)) for key, name, other, ratio in rows])
    target = DOCS / "benchmarks.svg"
    if not check:
        target.write_text(chart)
    elif target.read_text() != chart:
        sys.exit(f"{target} is out of date; run {__file__}")


if __name__ == "__main__":
    main()

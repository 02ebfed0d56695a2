"""The page's two pictures, as SVG: a flowchart from Mermaid's text, and activity as stacked bars."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup, escape

NODE = r'(\w+)(?:[\[({]+"?([^\]})"]*)"?[\])}]+)?'  # a name, and perhaps a label in brackets
STATEMENT = rf"\s*{NODE}(?:\s*-[-.]+>\s*(?:\|([^|]*)\|)?\s*{NODE})?;?\s*"  # a node, or an arrow between two
MOST_NODES = 40
MOST_ARROWS = 200
PER_ROW = 5
BOX_HEIGHT = 34
ROW_HEIGHT = 92
GAP = 26
CHARACTER_WIDTH = 7.8
BEND = 44
COLUMN_WIDTH = 20
COLOURS = 6
ARROW_HEAD = (
    '<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" '
    'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>'
)


class Arrow(NamedTuple):
    start: str
    end: str
    label: str


class Box(NamedTuple):
    centre: float
    top: int
    width: float


def diagram(source: str) -> str:
    """Nothing for a kind of diagram that is not drawn here, which then stays text."""
    header, *lines = source.strip().split("\n")
    if not header.startswith(("graph", "flowchart")):
        return ""
    labels, arrows = _read_flowchart(lines)
    if not arrows or len(labels) > MOST_NODES or len(arrows) > MOST_ARROWS:
        return ""
    rows = _rows(list(labels), arrows)
    boxes, width = _place(rows, labels)
    height = (len(rows) - 1) * ROW_HEIGHT + BOX_HEIGHT + 16
    parts = [_draw_arrow(arrow, arrows, boxes) for arrow in arrows]
    parts += [_draw_box(box, labels[name]) for name, box in boxes.items()]
    return (
        f'<div class="scrolls"><svg class="diagram" role="img" aria-label="Diagram" width="{width:.0f}" '
        f'viewBox="0 0 {width:.0f} {height}">{ARROW_HEAD}{"".join(parts)}</svg></div>'
    )


def _read_flowchart(lines: list[str]) -> tuple[dict[str, str], list[Arrow]]:
    """Each node's label by its name, and the arrows."""
    labels: dict[str, str] = {}
    arrows: list[Arrow] = []
    for line in lines:
        found = re.fullmatch(STATEMENT, line[:400])
        if not found:
            continue
        start, start_label, arrow_label, end, end_label = found.groups()
        for name, label in ((start, start_label), (end, end_label)):
            if name:
                labels[name] = (label or labels.get(name, name))[:40]
        if end and end != start:
            arrows.append(Arrow(start, end, arrow_label or ""))
    return labels, arrows


def _rows(names: list[str], arrows: list[Arrow]) -> list[list[str]]:
    """Each name below those that point to it. Where arrows go round, the later one is let point upward."""
    below: dict[str, set[str]] = {name: set() for name in names}
    for arrow in arrows:
        if arrow.start in below[arrow.end]:
            continue
        for name in names:
            if name == arrow.start or arrow.start in below[name]:
                below[name] |= {arrow.end, *below[arrow.end]}
    depths: dict[str, int] = {}
    for name in sorted(names, key=lambda name: -len(below[name])):
        depths[name] = max((depths[above] + 1 for above in depths if name in below[above]), default=0)
    rows = []
    for depth in range(max(depths.values()) + 1):
        level = [name for name in names if depths[name] == depth]
        rows += [level[start : start + PER_ROW] for start in range(0, len(level), PER_ROW)]
    return rows


def _place(rows: list[list[str]], labels: Mapping[str, str]) -> tuple[dict[str, Box], float]:
    """Each name's box, and the width of the picture."""
    widths = {name: len(label) * CHARACTER_WIDTH + 24 for name, label in labels.items()}
    spans = [sum(widths[name] + GAP for name in row) for row in rows]
    whole_width = max(*spans, 560) + 80
    boxes = {}
    for depth, (row, span) in enumerate(zip(rows, spans, strict=True)):
        spare = (whole_width - span) / (len(row) + 1)
        left = spare + GAP / 2
        if 0 < depth < len(rows) - 1:
            # Rows take turns leaning left and right, so that a long arrow does not run through a box.
            lean = 0.35 * spare
            left += -lean if depth % 2 else lean
        for name in row:
            boxes[name] = Box(centre=left + widths[name] / 2, top=depth * ROW_HEIGHT + 8, width=widths[name])
            left += widths[name] + GAP + spare
    return boxes, whole_width


def _draw_box(box: Box, label: str) -> str:
    return (
        f'<rect x="{box.centre - box.width / 2:.0f}" y="{box.top}" width="{box.width:.0f}" '
        f'height="{BOX_HEIGHT}" rx="8"/>'
        f'<text x="{box.centre:.0f}" y="{box.top + 22}">{escape(label)}</text>'
    )


def _draw_arrow(arrow: Arrow, arrows: list[Arrow], boxes: Mapping[str, Box]) -> str:
    # Arrows that share a box spread along its edge, in the order of their other ends.
    leaving = [other for other in arrows if other.start == arrow.start]
    leaving.sort(key=lambda other: boxes[other.end])
    arriving = [other for other in arrows if other.end == arrow.end]
    arriving.sort(key=lambda other: boxes[other.start])
    start = boxes[arrow.start]
    end = boxes[arrow.end]
    x1 = _along_edge(start, leaving.index(arrow), len(leaving))
    x2 = _along_edge(end, arriving.index(arrow), len(arriving))
    goes_down = end.top > start.top
    y1 = start.top + BOX_HEIGHT if goes_down else start.top
    y2 = end.top if goes_down else end.top + BOX_HEIGHT
    bend = BEND if goes_down else -BEND
    direction = "down" if goes_down else "up"
    return (
        f'<path class="{direction}" stroke-width="{_weight(arrow.label):.1f}" marker-end="url(#head)" '
        f'd="M{x1:.0f} {y1}C{x1:.0f} {y1 + bend} {x2:.0f} {y2 - bend} {x2:.0f} {y2}">'
        f"<title>{escape(arrow.label)}</title></path>"
    )


def _along_edge(box: Box, position: int, count: int) -> float:
    return box.centre + box.width * 0.8 * ((position + 1) / (count + 1) - 0.5)


def _weight(label: str) -> float:
    """An arrow that is labelled with a count grows with it."""
    if not label.isdecimal():
        return 1.2
    return min(1 + math.sqrt(int(label[:4])) / 3, 3.5)


def bars(days: Mapping[str, Counter[str]], label: str) -> Markup:
    clients = [name for name, _ in sum(days.values(), Counter[str]()).most_common()]
    unit = 96 / max(4, *(counts.total() for counts in days.values()))
    parts = []
    for column, (day, counts) in enumerate(days.items()):
        left = column * COLUMN_WIDTH + 3
        top = 100.0
        parts.append(f'<rect class="empty" x="{left}" y="98" width="14" height="2"/>')
        for number, client in enumerate(clients):
            if not counts[client]:
                continue
            height = counts[client] * unit
            top -= height
            parts.append(
                f'<rect class="c{number % COLOURS}" x="{left}" y="{top:.1f}" width="14" '
                f'height="{max(height - 0.8, height / 2):.1f}" rx="2">'
                f"<title>{day}: {escape(client)} {counts[client]}</title></rect>"
            )
    legend = "".join(
        f'<span class="key c{number % COLOURS}">{escape(client)}</span>'
        for number, client in enumerate(clients)
    )
    first, *_, last = days
    return Markup(
        f'<svg class="bars" role="img" aria-label="{escape(label)}" '
        f'viewBox="0 0 {len(days) * COLUMN_WIDTH} 100" preserveAspectRatio="none">{"".join(parts)}</svg>'
        f'<p class="axis"><span>{first}</span><span>{last}</span></p><p class="legend">{legend}</p>'
    )

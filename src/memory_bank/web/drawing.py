"""The page's two pictures, as SVG: a flowchart from Mermaid's text, and activity as stacked bars."""

import re
from collections import Counter
from collections.abc import Mapping

from markupsafe import Markup, escape

NODE = r'(\w+)(?:[\[({]+"?([^\]})"]*)"?[\])}]+)?'
MOST_NODES = 40
PER_ROW = 5
BOX_HEIGHT, ROW_HEIGHT, GAP, CHARACTER = 34, 92, 26, 7.8
COLOURS = 6
Arrow = tuple[str, str, str]


def diagram(source: str) -> str:
    """Nothing for a kind of diagram that is not drawn here, which then stays text."""
    header, *lines = source.strip().split("\n")
    labels: dict[str, str] = {}
    arrows: list[Arrow] = []
    for line in lines if re.match("graph|flowchart", header) else ():
        if found := re.fullmatch(rf"\s*{NODE}(?:\s*-[-.]+>\s*(?:\|([^|]*)\|)?\s*{NODE})?;?\s*", line[:400]):
            for name, label in (found.group(1, 2), found.group(4, 5)):
                labels |= {name: (label or labels.get(name, name))[:40]} if name else {}
            arrows += [(found[1], found[4], found[3] or "")] if found[4] and found[4] != found[1] else []
    if not arrows or len(labels) > MOST_NODES or len(arrows) > MOST_NODES * 5:
        return ""
    rows = _rows(list(labels), arrows)
    widths = {name: len(label) * CHARACTER + 24 for name, label in labels.items()}
    spans = [sum(widths[name] + GAP for name in row) for row in rows]
    width, places = max(*spans, 560) + 80, {}
    for depth, (row, span) in enumerate(zip(rows, spans, strict=True)):
        # Rows take turns leaning left and right, so that a long arrow does not run through a box.
        spare = (width - span) / (len(row) + 1)
        left = spare + GAP / 2 + (0.35 * spare * (-1) ** depth if 0 < depth < len(rows) - 1 else 0)
        for name in row:
            places[name] = left + widths[name] / 2, depth * ROW_HEIGHT + 8
            left += widths[name] + GAP + spare
    parts = [_arrow(each, arrows, places, widths) for each in arrows]
    parts += [
        f'<rect x="{x - widths[name] / 2:.0f}" y="{y}" width="{widths[name]:.0f}" '
        f'height="{BOX_HEIGHT}" rx="8"/>'
        f'<text x="{x:.0f}" y="{y + 22}">{escape(labels[name])}</text>'
        for name, (x, y) in places.items()
    ]
    head = (
        '<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>'
    )
    height = (len(rows) - 1) * ROW_HEIGHT + BOX_HEIGHT + 16
    return (
        f'<div class="scrolls"><svg class="diagram" role="img" aria-label="Diagram" width="{width:.0f}" '
        f'viewBox="0 0 {width:.0f} {height}">{head}{"".join(parts)}</svg></div>'
    )


def _rows(names: list[str], arrows: list[Arrow]) -> list[list[str]]:
    """Each name below those that point to it. Where arrows go round, the later one is let point upward."""
    below: dict[str, set[str]] = {name: set() for name in names}
    for start, end, _ in arrows:
        if start not in below[end]:
            for name in (each for each in names if each == start or start in below[each]):
                below[name] |= {end, *below[end]}
    depths: dict[str, int] = {}
    for name in sorted(names, key=lambda each: -len(below[each])):
        depths[name] = max((depths[each] + 1 for each in depths if name in below[each]), default=0)
    levels = [[name for name in names if depths[name] == depth] for depth in range(max(depths.values()) + 1)]
    return [level[start : start + PER_ROW] for level in levels for start in range(0, len(level), PER_ROW)]


def _arrow(
    arrow: Arrow, arrows: list[Arrow], places: Mapping[str, tuple[float, int]], widths: Mapping[str, float]
) -> str:
    def port(side: int) -> float:
        """Arrows that share a box spread along its edge, in the order of their other ends."""
        sharing = sorted(
            (each for each in arrows if each[side] == arrow[side]), key=lambda each: places[each[1 - side]]
        )
        return places[arrow[side]][0] + widths[arrow[side]] * 0.8 * (
            (sharing.index(arrow) + 1) / (len(sharing) + 1) - 0.5
        )

    start, end, label = arrow
    down = places[end][1] > places[start][1]
    x1, y1, x2, y2 = (
        port(0),
        places[start][1] + BOX_HEIGHT * down,
        port(1),
        places[end][1] + BOX_HEIGHT * (not down),
    )
    bend, weight = 44 if down else -44, min(1 + int(label[:4]) ** 0.5 / 3, 3.5) if label.isdecimal() else 1.2
    return (
        f'<path class="{"down" if down else "up"}" stroke-width="{weight:.1f}" marker-end="url(#head)" '
        f'd="M{x1:.0f} {y1}C{x1:.0f} {y1 + bend} {x2:.0f} {y2 - bend} {x2:.0f} '
        f'{y2}"><title>{escape(label)}</title></path>'
    )


def bars(days: Mapping[str, Counter[str]]) -> Markup:
    clients = [name for name, _ in sum(days.values(), Counter[str]()).most_common()]
    unit, parts = 96 / max(4, *(each.total() for each in days.values())), []
    for column, (day, counts) in enumerate(days.items()):
        top = 100.0
        parts.append(f'<rect class="empty" x="{column * 20 + 3}" y="98" width="14" height="2"/>')
        for number, client in (each for each in enumerate(clients) if counts[each[1]]):
            top -= counts[client] * unit
            box = (
                f'x="{column * 20 + 3}" y="{top:.1f}" width="14" '
                f'height="{counts[client] * unit - 0.8:.1f}" rx="2"'
            )
            parts.append(
                f'<rect class="c{number % COLOURS}" {box}><title>{day}: {counts[client]} in '
                f"{escape(client)}</title></rect>"
            )
    legend = "".join(
        f'<span class="key c{number % COLOURS}">{escape(client)}</span>'
        for number, client in enumerate(clients)
    )
    first, *_, last = days
    return Markup(
        '<svg class="bars" role="img" aria-label="Sessions by day and client" viewBox="0 0 '
        f'{len(days) * 20} 100" preserveAspectRatio="none">{"".join(parts)}</svg>'
        f'<p class="axis"><span>{first}</span><span>{last}</span></p><p class="legend">{legend}</p>'
    )

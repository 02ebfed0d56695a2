"""A doc's section or a commit, as `search` and `why` report it."""

from collections.abc import Sequence
from typing import Literal, TypedDict

MOST_RELATED = 3
TITLE_BYTES = 120
TITLE_JOINT = " > "


class Related(TypedDict):
    kind: Literal["doc", "commit"]
    ref: str  # path:line, or the short hash
    title: str
    snippet: str


def related_lines(found: Sequence[Related]) -> list[str]:
    lines = []
    for related in found:
        lines.append(f"Related {related['kind']} {related['ref']}: {related['title']}")
        if related["snippet"]:
            lines.append(f"  {related['snippet']}")
    return lines

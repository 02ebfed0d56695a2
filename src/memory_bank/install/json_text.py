"""Writing JSON as Prettier would, since many repositories check every file with it."""

import json
from typing import Any

LINE_WIDTH = 80


def dumps(value: Any, unit: str = "  ", indent: str = "", taken: int = 0, ensure_ascii: bool = False) -> str:
    """`taken` is how much of the first line a key and a comma take, besides the indent."""
    flat = json.dumps(value, ensure_ascii=ensure_ascii)
    if not value or not isinstance(value, dict | list):
        return flat
    if isinstance(value, dict):
        brackets = "{}"
        members = [(f"{json.dumps(key, ensure_ascii=ensure_ascii)}: ", item) for key, item in value.items()]
    else:
        is_plain = not any(isinstance(item, dict | list) for item in value)
        if is_plain and len(indent) + taken + len(flat) <= LINE_WIDTH:
            return flat
        brackets = "[]"
        members = [("", item) for item in value]
    inner = indent + unit
    lines = []
    for number, (label, item) in enumerate(members, 1):
        comma = "," if number < len(members) else ""
        lines.append(inner + label + dumps(item, unit, inner, len(label + comma), ensure_ascii) + comma)
    return "\n".join([brackets[0], *lines, indent + brackets[1]])

"""Reading TOML. Loading the parser costs as much as starting Python, so the plainest files do without."""

import re

# A blank line, a comment, or a key with a whole number, true, false or a text that has no escapes.
PLAIN_LINE = (
    r'(?:(?P<key>[A-Za-z0-9_-]+) = (?:"""\n(?P<lines>[^"\\]*)"""|"(?P<text>[^"\\\n]*)"'
    r"|(?P<number>0|[1-9][0-9]{0,8})|(?P<flag>true|false))|#.*)?\n"
)
CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f]"


def parse_toml(text: str) -> dict[str, object]:
    """Raises ValueError for a text that is not TOML."""
    if (table := read_plain(text)) is not None:
        return table
    import tomllib

    return tomllib.loads(text)


def read_plain(text: str) -> dict[str, object] | None:
    """What the parser would give, or None if anything is less than plain."""
    if re.search(CONTROLS, text):
        return None
    text += "\n"
    pattern = re.compile(PLAIN_LINE)
    table: dict[str, object] = {}
    position = 0
    while position < len(text):
        line = pattern.match(text, position)
        if line is None or line["key"] in table:
            return None
        if line["key"]:
            table[line["key"]] = _value(line)
        position = line.end()
    return table


def _value(line: re.Match[str]) -> object:
    if line["number"]:
        return int(line["number"])
    if line["flag"]:
        return line["flag"] == "true"
    return line["text"] or line["lines"] or ""

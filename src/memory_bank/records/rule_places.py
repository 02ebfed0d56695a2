"""Where a new hard rule goes in its file."""

from collections.abc import Sequence

from memory_bank.bank.rules import normalised, parse_rules, public_rules, unlisted
from memory_bank.base import frontmatter
from memory_bank.base.markdown import (
    append_paragraph,
    conflict_line,
    heading,
    newline_of,
    plain_newlines,
    prose_lines,
    split_lines,
    strip_comments,
)
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean


def with_rule(text: str, rule: str, branch: str = "", sub_lines: Sequence[str] = ()) -> str:
    """It joins the list that is under no subheading: at its end, or at the branch's own place in it."""
    if normalised(rule) in (normalised(present.text) for present in public_rules(text)):
        return text
    item = "\n".join([f"- {unlisted(rule)}", *sub_lines])
    if conflict_line(text):
        return append_paragraph(text, item)
    lines = split_lines(text)
    newline = newline_of(text)
    first_group = _first_group(text)
    places = _places_in_last_list(lines[:first_group], _first_body_index(text))
    if places:
        # Git conflicts only where two branches insert at the same place. Each ranks the places in its own
        # way, and by the rule that follows, so that all its rules stay together as the list grows.
        place = max(places, key=lambda index: derived_id(branch, places[index])) if branch else max(places)
        above = "".join(lines[:place])
        if above and not above.endswith(("\n", "\r")):
            above += newline
        new = above + f"{item}\n".replace("\n", newline) + "".join(lines[place:])
    else:
        new = append_paragraph("".join(lines[:first_group]), item)
        if first_group < len(lines):
            new += newline + "".join(lines[first_group:])
    # That place may lie in a comment, an example or a private part, where no model would see the rule.
    is_hidden = len(parse_rules(clean(new))) == len(parse_rules(clean(text)))
    return append_paragraph(text, item) if is_hidden else new


def _first_body_index(text: str) -> int:
    return frontmatter.parse(plain_newlines(text)).body_line - 1


def _first_group(text: str) -> int:
    """The index of the first heading after the title, or else the number of lines."""
    document = frontmatter.parse(plain_newlines(text))
    said = [(number, line) for number, line in prose_lines(strip_comments(document.body)) if line.strip()]
    for position, (number, line) in enumerate(said):
        found = heading(line)
        if found and (position > 0 or found[0] > 1):
            return document.body_line + number - 2
    return len(split_lines(text))


def _places_in_last_list(lines: list[str], start: int) -> dict[int, str]:
    """Each index at which a rule can go without parting another from its lines, and the rule there."""
    places: dict[int, str] = {}
    end = 0
    in_list = False
    for index, line in enumerate(lines[start:], start):
        if not line.strip():
            continue
        if line.startswith("- "):
            if not in_list:
                places = {}
            in_list = True
            places[index] = line.strip()
        elif index != end and line[0] not in " \t":  # neither wrapped nor indented under a rule
            in_list = False
        if in_list:
            end = index + 1
    return places | {end: ""} if places else {}

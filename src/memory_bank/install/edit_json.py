"""Adding one value to a JSON file in the file's own style, and taking it out again byte for byte."""

import json
import re
from collections.abc import Sequence
from typing import Any

from memory_bank.base.markdown import newline_of
from memory_bank.install import json_text
from memory_bank.install.jsonc import COMMENT, Member, Node, fail, find, member_of, parse

Path = Sequence[str | int]
# By path: None for a container that we made, or what stood between the brackets of one that was empty.
Layout = dict[str, str | None]
BLANK_FILE = "blank file"
ONE_LINE = "one line "  # before a path: the container as it stood until we gave each member a line


def append(text: str, path: Sequence[str], key: str | None, value: Any, layout: Layout) -> str:
    """Add a key to the object at the path, or with no key an item to the array, making what is missing."""
    if parse(text) is None:
        layout.setdefault(BLANK_FILE, text)
        newline = newline_of(text)
        if text.strip():  # it has comments, and one may run to the end of its line
            text += newline
        text += "{}" + newline
    for depth in range(len(path) + 1):
        wanted = list if key is None and depth == len(path) else dict
        node = find(parse(text), path[:depth])
        if node is None:
            text = _insert(text, path[: depth - 1], path[depth - 1], wanted(), layout)
            layout[_name(path[:depth])] = None
        elif not isinstance(node.value, wanted):
            name = ".".join(path[:depth]) or "the file"
            fail(text, node.start, f"{name} should be {'a list' if wanted is list else 'an object'}")
        else:
            text = _unfold(text, node, path[:depth], layout)
    return _insert(text, path, key, value, layout)


def _unfold(text: str, node: Node, path: Path, layout: Layout) -> str:
    """Give each member of a one-line container a line, since ours would make that line far too long."""
    original = text[node.start : node.end]
    if not node.members or "\n" in original:
        return text
    newline = newline_of(text)
    outer_indent = _indent_at(text, node.start)
    indent = outer_indent + _indent_unit(text)
    lines = [original[0]]
    for member in node.members:
        comma = "" if member.comma is None else ","
        lines.append(indent + text[member.start : member.node.end] + comma)
    unfolded = newline.join([*lines, outer_indent + original[-1]])
    if not _same_tokens(unfolded, original):  # a comment would be lost
        return text
    layout[ONE_LINE + _name(path)] = original
    return text[: node.start] + unfolded + text[node.end :]


def _fold(text: str, path: Path, layout: Layout) -> str:
    """Put the container back on its line, once it holds just what it did."""
    original = layout.get(ONE_LINE + _name(path))
    node = find(parse(text), path) if original else None
    if not original or not node or not _same_tokens(text[node.start : node.end], original):
        return text
    del layout[ONE_LINE + _name(path)]
    return text[: node.start] + original + text[node.end :]


def _same_tokens(first: str, second: str) -> bool:
    token = rf'"(?:[^"\\]|\\.)*"|{COMMENT}|\S'
    return re.findall(token, first) == re.findall(token, second)


def replace(text: str, path: Path, value: Any) -> str:
    node = _node(text, path)
    multiline = "\n" in text[node.start : node.end]
    written = _dump(text, value, _indent_at(text, node.start), multiline)
    return text[: node.start] + written + text[node.end :]


def delete(text: str, path: Path, layout: Layout) -> str:
    """Remove the value, and then each container that is left empty and that we made."""
    parent = _node(text, path[:-1])
    member = member_of(parent, path[-1])
    assert member is not None
    _delete_from_saved_lines(path, member.node.value, layout)
    position = parent.members.index(member)
    comma = member.comma
    if comma is None and position > 0:  # the last member takes the comma before it
        comma = parent.members[position - 1].comma
    cuts = [(_cut_start(text, member), member.node.end)]
    if comma is not None:
        cuts.append((comma, comma + 1))
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    if len(parent.members) == 1:
        text = _restore_empty(text, path[:-1], layout)
    for depth in reversed(range(len(path))):
        text = _fold(text, path[:depth], layout)
    return text


def _delete_from_saved_lines(path: Path, value: Any, layout: Layout) -> None:
    """A line that an upgrade unfolded holds the earlier install's members, and has to lose them too."""
    for depth in range(len(path)):
        name = ONE_LINE + _name(path[:depth])
        line = layout.get(name)
        node = find(parse(line), path[depth:]) if line else None
        if line and node and node.value == value:
            layout[name] = delete(line, path[depth:], {})


def _cut_start(text: str, member: Member) -> int:
    """The line break after a // comment has to stay if something else follows our value on its line."""
    line_before = text[text.rfind("\n", 0, member.gap) + 1 : member.gap]
    shares_line = not re.match(r",?[ \t]*[\r\n]", text[member.node.end :])
    if shares_line and re.fullmatch(r'(?:"(?:[^"\\]|\\.)*"|[^"])*?//.*', line_before):
        return member.start
    return member.gap


def _restore_empty(text: str, path: Path, layout: Layout) -> str:
    node = _node(text, path)
    inside = text[node.start + 1 : node.end - 1]
    if _name(path) not in layout:
        return text
    original = layout.pop(_name(path))
    if inside.split() != (original or "").split():  # the user has put a comment there
        return text
    if original is None:
        return delete(text, path, layout)
    text = text[: node.start + 1] + original + text[node.end - 1 :]
    if path:
        return text
    blank = layout.pop(BLANK_FILE, None)
    if blank is not None and text.split() == [*blank.split(), "{}"]:
        return blank
    return text


def _insert(text: str, path: Path, key: str | None, value: Any, layout: Layout) -> str:
    node = _node(text, path)
    label = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    if node.members:
        return _insert_last(text, node, label, value)
    layout.setdefault(_name(path), text[node.start + 1 : node.end - 1])
    return _insert_first(text, node, label, value)


def _insert_first(text: str, node: Node, label: str, value: Any) -> str:
    newline = newline_of(text)
    outer_indent = _indent_at(text, node.start)
    indent = outer_indent + _indent_unit(text)
    inside = text[node.start + 1 : node.end - 1]
    comments = inside.rstrip()
    if comments:  # spaces at the end of a // comment are part of it
        comments += re.split(r"[\r\n]", inside[len(comments) :])[0]
    member = f"{newline}{indent}{label}{_dump(text, value, indent, multiline=True)}{newline}{outer_indent}"
    return text[: node.start + 1] + comments + member + text[node.end - 1 :]


def _insert_last(text: str, node: Node, label: str, value: Any) -> str:
    last = node.members[-1]
    multiline = "\n" in text[node.start : node.members[0].start]
    indent = _indent_at(text, last.start)
    gap = newline_of(text) + indent if multiline else " "
    member = gap + label + _dump(text, value, indent, multiline)
    end = last.node.end if last.comma is None else last.comma + 1
    # A comment on the neighbour's line is about the neighbour, so ours goes after it.
    comments = re.compile(rf"(?:[ \t]*(?:{COMMENT}))*").match(text, end) if multiline else None
    after = comments.end() if comments else end
    if last.comma is None:
        return f"{text[:end]},{text[end:after]}{member}{text[after:]}"
    return f"{text[:after]}{member},{text[after:]}"


def _node(text: str, path: Path) -> Node:
    node = find(parse(text), path)
    assert node is not None
    return node


def _name(path: Path) -> str:
    return "/" + "/".join(map(str, path))


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    match = re.search(r'(?m)^([ \t]+)"', text)
    return match[1] if match else "  "


def _dump(text: str, value: Any, indent: str, multiline: bool) -> str:
    if not multiline:
        return json.dumps(value, ensure_ascii=False)
    return json_text.dumps(value, _indent_unit(text), indent).replace("\n", newline_of(text))

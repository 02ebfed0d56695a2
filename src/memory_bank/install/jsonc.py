"""Reading JSON with comments and trailing commas into a tree that knows where each value stands."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

MAX_DEPTH = 64
COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
TOKEN = re.compile(
    rf'[ \t\r\n]*(?:(?P<comment>{COMMENT})|(?P<token>"(?:[^"\\\n]|\\.)*+"|[-+.\w]+|[\[\]{{}}:,]|\Z))'
)


class Unreadable(ValueError):
    """A file that an editor will not touch. The message names the line."""


class Token(NamedTuple):
    text: str
    start: int
    gap: int  # where the white space before it begins


@dataclass
class Node:
    start: int
    end: int
    value: Any
    members: list["Member"] = field(default_factory=list)


class Member(NamedTuple):
    key: str | None  # None in an array
    start: int
    gap: int
    node: Node
    comma: int | None  # where the comma after it stands


def fail(text: str, position: int, what: str) -> NoReturn:
    line = text.count("\n", 0, position) + 1
    raise Unreadable(f"line {line}: {what}")


def parse(text: str) -> Node | None:
    """The tree, or None for a file with nothing in it but white space and comments."""
    tokens = _tokens(text)[::-1]  # a stack, with the next token on top
    if not tokens[-1].text:
        return None
    root = _value(text, tokens, 0)
    if tokens[-1].text:
        fail(text, tokens[-1].start, "there is text after the end of the JSON")
    return root


def _tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while not tokens or tokens[-1].text:
        match = TOKEN.match(text, position)
        if match is None:
            start = len(text) - len(text[position:].lstrip(" \t\r\n"))
            fail(text, start, f"{text[start]!r} is not valid JSON here")
        if match["comment"] is None:
            tokens.append(Token(match["token"], match.start("token"), position))
        position = match.end()
    return tokens


def _value(text: str, tokens: list[Token], depth: int) -> Node:
    first = tokens.pop()
    if first.text not in ("{", "["):
        try:
            return Node(first.start, first.start + len(first.text), json.loads(first.text, strict=False))
        except ValueError:
            fail(text, first.start, f"a value is expected, not {first.text[:20] or 'the end of the file'!r}")
    if depth > MAX_DEPTH:
        fail(text, first.start, f"it is nested more than {MAX_DEPTH} deep")
    closer = "}" if first.text == "{" else "]"
    members = _members(text, tokens, closer, depth)
    end = tokens.pop().start + 1
    if closer == "}":
        return Node(first.start, end, {member.key: member.node.value for member in members}, members)
    return Node(first.start, end, [member.node.value for member in members], members)


def _members(text: str, tokens: list[Token], closer: str, depth: int) -> list[Member]:
    members: list[Member] = []
    while (head := tokens[-1]).text != closer:
        if members and members[-1].comma is None:
            fail(text, head.start, f"a comma or {closer} is expected")
        key = None
        if closer == "}":
            if not head.text.startswith('"') or tokens[-2].text != ":":
                fail(text, head.start, "a quoted key and a colon are expected")
            key = _value(text, tokens, depth).value
            tokens.pop()
        node = _value(text, tokens, depth + 1)
        comma = tokens.pop().start if tokens[-1].text == "," else None
        members.append(Member(key=key, start=head.start, gap=head.gap, node=node, comma=comma))
    return members


def member_of(node: Node, key: str | int) -> Member | None:
    if isinstance(key, int):
        return node.members[key] if key < len(node.members) else None
    # Of two with one key, the last counts.
    return next((member for member in reversed(node.members) if member.key == key), None)


def find(root: Node | None, path: Sequence[str | int]) -> Node | None:
    node = root
    for key in path:
        member = member_of(node, key) if node else None
        node = member.node if member else None
    return node


def loads(text: str) -> Any:
    root = parse(text)
    return root.value if root else None

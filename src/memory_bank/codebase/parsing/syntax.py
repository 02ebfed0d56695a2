"""A file parsed by tree-sitter, and its words without what a formatter or a comment can change.

The tree only marks comments, literals and optional punctuation. The text between the marks is split by one
pattern, so that nothing is lost where the parser fails, and little depends on a grammar's version.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from memory_bank.codebase.parsing.grammars import GO, KOTLIN, RUBY, SWIFT, Grammar
from memory_bank.codebase.tokens import plain_words

WORD = re.compile(rb"[\w$\x80-\xff]+|\S")
COMMENTS = {"comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment"}
BEFORE_WHICH_A_COMMA_IS_OPTIONAL = (")", "]", "}", ">", ";")
# In JavaScript, written parentheses are dropped and these nodes are bracketed instead. So `(a * b) + c`
# equals `a * b + c`, and `a * (b + c)` does not.
GROUPS = {
    "arrow_function",
    "as_expression",
    "assignment_expression",
    "augmented_assignment_expression",
    "await_expression",
    "binary_expression",
    "conditional_type",
    "function_type",
    "index_type_query",
    "intersection_type",
    "new_expression",
    "satisfies_expression",
    "sequence_expression",
    "ternary_expression",
    "unary_expression",
    "union_type",
    "yield_expression",
}
# By JavaScript's node type, the punctuation directly in it that a formatter chooses.
OPTIONAL = {
    "parenthesized_expression": ("(", ")"),
    "parenthesized_type": ("(", ")"),
    "formal_parameters": ("(", ",", ")"),
    "interface_body": (",",),
    "object_type": (",",),
}


class Mark(NamedTuple):
    """The bytes from start to end stand for these words."""

    start: int
    end: int
    words: Sequence[str] = ()


class Source(NamedTuple):
    data: bytes
    root: Node
    grammar: Grammar
    words: list[str]
    offsets: list[int]  # of each word

    def words_between(self, start: int, end: int) -> list[str]:
        return self.words[bisect_left(self.offsets, start) : bisect_left(self.offsets, end)]


def parse(text: str, grammars: Sequence[Grammar]) -> Source:
    """With the first grammar that accepts the text, or else the one that rejects least of it."""
    data = f"{text}\n".encode(errors="replace")  # some scanners need the last line to end
    attempts = []
    for grammar in grammars:
        root = Parser(_language(grammar.package, grammar.loader)).parse(data).root_node
        attempts.append((root, grammar))
        if not root.has_error:
            break
    root, grammar = min(attempts, key=lambda attempt: _rejected_bytes(attempt[0]))
    placed = _without_separators(list(_words(data, _marks(root, grammar))), grammar)
    return Source(data, root, grammar, [word for _, word in placed], [offset for offset, _ in placed])


@cache
def _language(package: str, loader: str) -> Language:
    return Language(getattr(import_module(package), loader)())


def _rejected_bytes(root: Node) -> int:
    rejected = 0
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            rejected += 1 + node.end_byte - node.start_byte
        elif node.has_error:
            pending += node.children
    return rejected


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def is_directive(node: Node) -> bool:
    """Go writes its annotations as comments."""
    return node.type == "comment" and text_of(node).startswith("//go:")


def _words(data: bytes, marks: Iterator[Mark]) -> Iterator[tuple[int, str]]:
    position = 0
    for mark in [*marks, Mark(len(data), len(data))]:
        for match in WORD.finditer(data, position, mark.start):
            yield match.start(), match[0].decode(errors="replace")
        # A closing bracket that stands for no bytes belongs to what it closes.
        offset = mark.start - 1 if mark.words == [")"] else mark.start
        for word in mark.words:
            yield offset, word
        position = max(position, mark.end)


def _without_separators(placed: list[tuple[int, str]], grammar: Grammar) -> list[tuple[int, str]]:
    has_optional_semicolons = grammar.is_script or grammar in (GO, KOTLIN, RUBY, SWIFT)
    kept: list[tuple[int, str]] = []
    for offset, word in placed:
        if word in BEFORE_WHICH_A_COMMA_IS_OPTIONAL and kept and kept[-1][1] == ",":
            kept.pop()
        if word != ";" or not has_optional_semicolons:
            kept.append((offset, word))
    return kept


def _marks(root: Node, grammar: Grammar) -> Iterator[Mark]:
    """In the order of the text."""
    pending: list[Node | Mark] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Mark):
            yield node
        elif (words := _stands_for(node, grammar)) is not None:
            yield Mark(node.start_byte, node.end_byte, words)
        elif grammar.is_script:
            pending += reversed(_script_parts(node))
        else:
            pending += reversed(node.named_children)


def _stands_for(node: Node, grammar: Grammar) -> list[str] | None:
    """The words of a node that is not split like other text."""
    kind = node.type
    if kind in COMMENTS:
        return [text_of(node).rstrip()] if is_directive(node) else []
    if kind in grammar.literals:
        return [_literal(node, grammar)]
    if kind == "preproc_arg":  # a macro's body, which the grammar leaves as text
        return [word for word in plain_words(text_of(node), ".c") if word != "\\"]
    if not grammar.is_script:
        return None
    if kind == "number":
        return [_number(text_of(node).lower())]
    if kind == "jsx_expression" and text_of(node) in ('{" "}', "{' '}"):
        return []
    return None


def _literal(node: Node, grammar: Grammar) -> str:
    """In double quotes, if the kind of quote makes no difference."""
    text = text_of(node)
    if node.type not in ("string", "encapsed_string") or not text.startswith(("'", '"')):
        return text
    if grammar.is_script:
        inside = re.sub(r"""\\(['"])|(\\.)""", r"\1\2", text[1:-1])
        return f'"{inside}"'
    special = r"\\|#[{$@]" if grammar == RUBY else r"[\\$]"
    return text if re.search(special, text) else f'"{text[1:-1]}"'


def _number(text: str) -> str:
    """`.50` is `0.5`, and `1.0` is `1`."""
    if match := re.fullmatch(r"(\d*)\.(\d*)", text):
        return f"{match[1] or 0}.{match[2]}".rstrip("0").rstrip(".")
    return text


def _script_parts(node: Node) -> Sequence[Node | Mark]:
    kind = node.type
    parts: list[Node | Mark] = []
    if kind in OPTIONAL:
        for child in node.children:
            parts.append(_dropped(child) if child.type in OPTIONAL[kind] else child)
    elif kind == "union_type" and node.children[0].type == "|":  # the bar before the first member
        return [_dropped(node.children[0]), *node.named_children]
    else:
        parts += node.named_children
    if kind in ("pair", "property_signature") and (key := _needlessly_quoted(parts[0])):
        parts[0] = key
    if kind == "new_expression" and isinstance(last := parts[-1], Node) and last.text == b"()":
        parts[-1] = _dropped(last)
    if kind in GROUPS:
        return [
            Mark(node.start_byte, node.start_byte, ["("]),
            *parts,
            Mark(node.end_byte, node.end_byte, [")"]),
        ]
    return parts


def _dropped(node: Node) -> Mark:
    return Mark(node.start_byte, node.end_byte)


def _needlessly_quoted(key: Node | Mark) -> Mark | None:
    if isinstance(key, Node) and key.type == "string" and (name := text_of(key)[1:-1]).isidentifier():
        return Mark(key.start_byte, key.end_byte, [name])
    return None

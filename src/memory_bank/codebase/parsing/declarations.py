"""The definitions in a syntax tree, each with its decorators, annotations and attributes."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.parsing.grammars import Grammar
from memory_bank.codebase.parsing.names import names_of
from memory_bank.codebase.parsing.syntax import COMMENTS, Source, is_directive, text_of

MOST_DEPTH = 12  # of definitions within definitions, as in a large table of data


class Scope(NamedTuple):
    names: tuple[str, ...] = ()
    is_local: bool = False


class Extent(NamedTuple):
    """In `export const a = 1, b = 2`, b is the shared start `export const` and its own `b = 2`."""

    start: int
    shared_end: int
    own_start: int
    end: int


def definitions(source: Source) -> Iterator[Definition]:
    line_ends = [match.start() for match in re.finditer(b"\n", source.data)]
    package = _package(source)
    for name, node in _defining(source.root, source.grammar):
        extent = _extent(node, source.grammar)
        shared = source.words_between(extent.start, extent.shared_end)
        is_first = extent.shared_end == extent.own_start
        yield Definition(
            name,
            first_line=bisect_left(line_ends, extent.start if is_first else extent.own_start) + 1,
            last_line=bisect_left(line_ends, max(extent.own_start, extent.end - 1)) + 1,
            content=shared + source.words_between(extent.own_start, extent.end),
            package=package,
        )


def _package(source: Source) -> str:
    for node in source.root.named_children:
        if node.type in source.grammar.headings:
            match = re.match(r"\w+\s+([\w.\\]+)", text_of(node))
            return match[1] if match else ""
    return ""


def _defining(root: Node, grammar: Grammar) -> Iterator[tuple[str, Node]]:
    """In the order of the text, each node that defines something and the full name of that."""
    pending = [(root, Scope())]
    while pending:
        node, scope = pending.pop()
        names = names_of(node, grammar) if _may_define(node, scope, grammar) else []
        for name in names:
            yield ".".join((*scope.names, name)), node
        if names and not _only_repeats_a_type(node):
            scope = Scope((*scope.names, names[0]), scope.is_local and node.type not in grammar.types)
        if node.type in grammar.functions or node.type in grammar.closures:
            scope = scope._replace(is_local=True)
        if len(scope.names) < MOST_DEPTH and node.type not in grammar.annotations:
            pending += [(child, scope) for child in reversed(node.named_children) if child.child_count]


def _may_define(node: Node, scope: Scope, grammar: Grammar) -> bool:
    if node.type not in grammar.values:
        return node.type in grammar.types or node.type in grammar.functions
    if not scope.is_local:
        return True
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    return grammar.is_script and value is not None and value.type in grammar.closures


def _only_repeats_a_type(node: Node) -> bool:
    """In C's `typedef struct cart {…} cart_t;`, the members are those of `cart`."""
    declared = node.child_by_field_name("type")
    return bool(declared and declared.child_by_field_name("body") and declared.child_by_field_name("name"))


def _extent(node: Node, grammar: Grammar) -> Extent:
    outer = node
    while outer.parent and outer.parent.type in grammar.wrappers:
        outer = outer.parent
    start = _annotated_start(outer, grammar)
    end = _end(node)
    if node.parent and node.type in grammar.numbered and _is_counted(node):
        return Extent(min(start, node.parent.start_byte), node.start_byte, node.start_byte, end)
    first = node
    if node.parent and outer != node:
        first = _first_of_its_type(node, node.parent)
    return Extent(start, first.start_byte, node.start_byte, end)


def _first_of_its_type(node: Node, parent: Node) -> Node:
    return next(sibling for sibling in parent.named_children if sibling.type == node.type)


def _annotated_start(node: Node, grammar: Grammar) -> int:
    start = node.start_byte
    before = node.prev_named_sibling
    while before and (before.type in grammar.annotations or before.type in COMMENTS):
        if before.type in grammar.annotations or is_directive(before):
            start = before.start_byte
        before = before.prev_named_sibling
    return start


def _end(node: Node) -> int:
    """The text of Ruby's `QUERY = <<~SQL` comes after the assignment."""
    while (after := node.next_named_sibling) and after.type == "heredoc_body":
        node = after
    return node.end_byte


def _is_counted(constant: Node) -> bool:
    """Whether its value depends on the constants before it."""
    value = constant.child_by_field_name("value")
    return value is None or "iota" in text_of(value)

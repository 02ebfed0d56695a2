"""The definitions in a language with braces, found from its tokens alone."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.tokens import closers, tokens, unformatted

CONTAINERS = (
    "class",
    "interface",
    "enum",
    "struct",
    "trait",
    "impl",
    "mod",
    "namespace",
    "record",
    "union",
    "object",
    "message",
    "service",
)
FUNCTIONS = ("function", "fn", "func", "fun", "def", "macro_rules")
VALUES = ("const", "let", "var", "val", "static", "type")
MODIFIERS = (
    "export",
    "default",
    "pub",
    "async",
    "unsafe",
    "declare",
    "abstract",
    "public",
    "private",
    "protected",
    "static",
    "final",
    "readonly",
)
NEVER_A_NAME = (
    "if",
    "for",
    "while",
    "switch",
    "catch",
    "match",
    "return",
    "new",
    "synchronized",
    "try",
    "with",
    "await",
    "extends",
    "implements",
    *FUNCTIONS,
)
CONTINUING = (
    ".",
    "?",
    ":",
    "|",
    "&",
    "+",
    "-",
    "*",
    "=",
    "=>",
    "->",
    ",",
    "{",
    "<",
    ">",
    "extends",
    "implements",
    "throws",
    "where",
)
LONGEST_HEADER = 60  # tokens


class TokenList(NamedTuple):
    words: list[str]
    lines: list[int]
    partners: dict[int, int]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        word = self.word(index)
        return word.replace("$", "_").isidentifier() and word not in NEVER_A_NAME

    def starts_line(self, index: int) -> bool:
        return index == 0 or self.lines[index - 1] != self.lines[index]

    def closer(self, index: int) -> int:
        """The index of the bracket that closes this one; for any other token, its own."""
        return self.partners.get(index, index)

    def past_generics(self, index: int) -> int:
        depth = 0
        while self.word(index) == "<" or (depth and self.word(index) not in ("", ";")):
            if self.word(index) == "<":
                depth += 1
            elif self.word(index) == ">":
                depth -= 1
            index += 1
        return index


class Header(NamedTuple):
    name: str
    name_index: int
    is_function: bool


class Enclosing(NamedTuple):
    end: int
    name: str
    is_function: bool


def definitions(text: str, language: str) -> Iterator[Definition]:
    found = tokens(text, language)
    words = [token.text for token in found]
    code = TokenList(words, [token.line for token in found], closers(words))
    enclosing: list[Enclosing] = []
    index = 0
    while index < len(words):
        enclosing = [outer for outer in enclosing if outer.end >= index]
        parent = enclosing[-1] if enclosing else None
        header = _header_at(code, index, language, parent)
        if header:
            start = _start(code, index)
            end = _end(code, header.name_index, has_body=header.is_function or words[index] in CONTAINERS)
            name = f"{parent.name}.{header.name}" if parent else header.name
            content = unformatted(words[start : end + 1], language)
            yield Definition(name, code.lines[start], code.lines[end], content)
            is_function = header.is_function or _is_arrow_function(code, header.name_index, end)
            enclosing.append(Enclosing(end, name, is_function))
            index = header.name_index
        index += 1


def _is_arrow_function(code: TokenList, start: int, end: int) -> bool:
    opening = code.words[start : min(end, start + LONGEST_HEADER)]
    return "=>" in takewhile(lambda word: word != "{", opening)


def _header_at(code: TokenList, index: int, language: str, parent: Enclosing | None) -> Header | None:
    """The definition that starts at this token, if one does."""
    if code.word(index - 1) in (".", "::", "@", "new", "'"):
        return None
    keyword = code.word(index)
    in_function = parent is not None and parent.is_function
    at = index + 1
    if keyword == "func" and code.word(at) == "(" and code.is_name(code.closer(at) + 1):
        return _go_method(code, at)
    if keyword == "impl" and not in_function:
        at = _implemented_type(code, at)
    if code.word(at) in ("*", "!", "mut"):
        at += 1
    if (keyword in FUNCTIONS or keyword in CONTAINERS) and code.is_name(at):
        return Header(code.word(at), at, is_function=keyword in FUNCTIONS)
    if in_function:
        return None
    if keyword in VALUES:
        return _value(code, keyword, at, language)
    if keyword in MODIFIERS or not code.is_name(index):
        return None
    return _member(code, index, language, is_nested=parent is not None)


def _go_method(code: TokenList, opening: int) -> Header | None:
    """`func (c *Cart[T]) Total(` defines Cart.Total."""
    at = code.closer(opening) + 1
    receiver = re.findall(r"\w+", " ".join(code.words[opening:at]).partition("[")[0])
    if not receiver or code.word(at + 1) != "(":
        return None
    return Header(f"{receiver[-1]}.{code.word(at)}", at, is_function=True)


def _implemented_type(code: TokenList, after_impl: int) -> int:
    """The index of Cart in Rust's `impl<T> Display for shop::Cart<T> {`."""
    at = code.past_generics(after_impl)
    header = list(takewhile(lambda word: word != "{", code.words[at : at + LONGEST_HEADER]))
    if "for" in header:
        at += header.index("for") + 1
    while code.word(at + 1) == "::":
        at += 2
    return at


def _value(code: TokenList, keyword: str, at: int, language: str) -> Header | None:
    after = code.word(at + 1)
    if keyword == "static" and after == "<":  # a method's return type, as in `static List<T> all()`
        return None
    if code.is_name(at) and (after in ("=", ":", "<") or language == ".go"):
        return Header(code.word(at), at, is_function=False)
    return None


def _member(code: TokenList, index: int, language: str, is_nested: bool) -> Header | None:
    """A definition with no keyword before its name: a method, a field or a property."""
    opening = code.past_generics(index + 1)
    if code.word(opening) == "(" and language not in (".go", ".rs"):
        if _is_method(code, index, opening, is_nested):
            return Header(code.word(index), index, is_function=True)
        return None
    after = code.word(index + 1)
    value = code.word(index + 2)
    is_field = is_nested and after == "=" and value != "="
    is_property = after == ":" and value in ("function", "async", "(") and language != ".rs"
    is_go_constant = language == ".go" and after == "=" and code.starts_line(index)
    if is_field or is_property or is_go_constant:
        return Header(code.word(index), index, is_function=False)
    return None


def _is_method(code: TokenList, index: int, opening: int, is_nested: bool) -> bool:
    """Whether a name and its brackets define something, and do not call it."""
    before = code.word(index - 1)
    after = code.word(code.closer(opening) + 1)
    if after in ("{", "throws"):
        return True
    is_abstract = after == ";" and (code.is_name(index - 1) or before in (">", "]"))
    has_return_type = after == ":" and before != "?"
    return is_nested and (is_abstract or has_return_type)


def _start(code: TokenList, index: int) -> int:
    """Back over modifiers and a return type."""
    while not code.starts_line(index) and code.word(index - 1) not in (";", "{", "}", ",", "("):
        index -= 1
    return index


def _end(code: TokenList, index: int, has_body: bool) -> int:
    open_angles = 0
    while True:
        is_body = has_body and code.word(index) == "{"
        index = code.closer(index)
        word = code.word(index)
        after = code.word(index + 1)
        if word == "<":
            open_angles += 1
        elif word == ">" and open_angles:
            open_angles -= 1
        if word == ";" or after in ("", "}", ")"):
            return index
        if after == "," and not has_body and not open_angles:
            return index
        # Braces can also be part of a type, as in `func f() interface{} {`.
        if is_body and after not in ("{", ">", "|", "[", "=>"):
            return index
        if code.starts_line(index + 1) and word not in CONTINUING and after not in CONTINUING:
            return index
        index += 1

"""Finding the definitions in a source file, each with its content in a form that formatting leaves alone."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from memory_bank.codebase.tokens import BRACED, Token, closers, tokens, unformatted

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


class Definition(NamedTuple):
    name: str  # with what contains it, as in Cart.total
    first_line: int
    last_line: int
    content: list[str]


def parse_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def content_of(text: str, language: str) -> list[str]:
    if language in (".py", ".pyi") and (module := parse_python(text)):
        return _flattened(module)
    return unformatted([token.text for token in tokens(text, language)], language)


def definitions(text: str, language: str) -> list[Definition]:
    if language in (".py", ".pyi"):
        module = parse_python(text)
        return list(_python(module, "")) if module else list(_indented(text, language))
    return list(
        _braced(tokens(text, language), language) if language in BRACED else _indented(text, language)
    )


def named(found: list[Definition], symbol: str) -> list[Definition]:
    """All that the name means: overloads, or a type and its impl blocks. The outermost wins."""
    wanted = re.sub(r"::|#", ".", re.sub(r"[()*]", "", symbol))
    return [each for each in found if each.name == wanted] or [
        each for each in found if each.name.endswith(f".{wanted}")
    ]


def _flattened(root: ast.AST) -> list[str]:
    """Unlike ast.dump, the same in every version of Python, and without docstrings."""
    words: list[str] = []
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Constant):
            words += [ascii(node.value)] * (node.value != "")  # some versions pad f-strings with these
        elif isinstance(node, ast.AST):
            words.append(type(node).__name__)
            pending += [")", *(each for pair in ast.iter_fields(node) if pair[1] for each in pair[::-1])]
        elif isinstance(node, list):
            pending += node
        else:
            words.append(str(node))
    return words


def _python(parent: ast.AST, prefix: str) -> Iterator[Definition]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield Definition(
                prefix + node.name, node.lineno, node.end_lineno or node.lineno, _flattened(node)
            )
            yield from _python(node, f"{prefix}{node.name}.") if isinstance(node, ast.ClassDef) else ()
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    yield Definition(
                        prefix + target.id, node.lineno, node.end_lineno or node.lineno, _flattened(node)
                    )
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _python(node, prefix)


def _indented(text: str, language: str) -> Iterator[Definition]:
    """For Ruby, Elixir, shell and Python that does not parse: a definition ends where its indentation
    does."""
    lines = text.split("\n")
    around: list[tuple[int, str]] = []
    for start, line in enumerate(lines):
        if match := re.match(
            r"(\s*)(?:(?:async def|defp?|class|module|function)\s+(?:self\.)?(\w+[?!]?)|(\w+)\(\)\s*\{)", line
        ):
            depth, end = len(match[1]), start + 1
            while end < len(lines) and (not lines[end][: depth + 1].strip() or lines[end].strip()[0] in ")#"):
                end += 1
            around = [*(each for each in around if each[0] < depth), (depth, match[2] or match[3])]
            words = [token.text for token in tokens("\n".join(lines[start:end]), language)]
            yield Definition(
                ".".join(name for _, name in around), start + 1, end, unformatted(words, language)
            )


class Source(NamedTuple):
    words: list[str]
    lines: list[int]
    partners: dict[int, int]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        word = self.word(index)
        return word.replace("$", "_").isidentifier() and word not in NEVER_A_NAME

    def past_generics(self, index: int) -> int:
        depth = 0
        while self.word(index) == "<" or (depth and self.word(index) not in ("", ";")):
            depth += (self.word(index) == "<") - (self.word(index) == ">")
            index += 1
        return index


def _braced(found: list[Token], language: str) -> Iterator[Definition]:
    words = [token.text for token in found]
    source = Source(words, [token.line for token in found], closers(words))
    around: list[tuple[int, str, bool]] = []  # the end, name, and whether it is a function
    index = 0
    while index < len(words):
        around = [each for each in around if each[0] >= index]
        in_function = bool(around) and around[-1][2]
        name, at, is_function = _definition_at(source, index, language, in_function, bool(around))
        if name:
            start, end = _start(source, index), _end(source, at, is_function or words[index] in CONTAINERS)
            full = f"{around[-1][1]}.{name}" if around else name
            yield Definition(
                full, source.lines[start], source.lines[end], unformatted(words[start : end + 1], language)
            )
            header = takewhile(lambda word: word != "{", words[at : min(end, at + 60)])
            around.append((end, full, is_function or "=>" in header))
        index = max(index, at) + 1


def _definition_at(
    source: Source, index: int, language: str, in_function: bool, nested: bool
) -> tuple[str, int, bool]:
    """The name that a definition starting here has, the index of that name, and whether it is a function."""
    word, nothing = source.word, ("", index, False)
    keyword, at = word(index), index + 1
    if word(index - 1) in (".", "::", "@", "new", "'"):
        return nothing
    if keyword == "func" and word(at) == "(" and source.is_name(name := source.partners.get(at, at) + 1):
        receiver = re.findall(r"\w+", " ".join(source.words[at:name]).partition("[")[0])
        return (f"{receiver[-1]}.{word(name)}", name, True) if receiver and word(name + 1) == "(" else nothing
    if keyword == "impl" and not in_function:
        header = source.words[(at := source.past_generics(at)) : at + 60]
        header = header[: [*header, "{"].index("{")]
        at += header.index("for") + 1 if "for" in header else 0
        while word(at + 1) == "::":
            at += 2
    at += word(at) in ("*", "!", "mut")
    if keyword in (*FUNCTIONS, *CONTAINERS) and source.is_name(at):
        return word(at), at, keyword in FUNCTIONS
    if in_function:
        return nothing
    if keyword in VALUES and source.is_name(at) and (word(at + 1) in ("=", ":", "<") or language == ".go"):
        return (word(at), at, False) if keyword != "static" or word(at + 1) != "<" else nothing
    if not source.is_name(index) or keyword in (*MODIFIERS, *VALUES):
        return nothing
    return _member_at(source, index, language, nested)


def _member_at(source: Source, index: int, language: str, nested: bool) -> tuple[str, int, bool]:
    """The same for a definition with no keyword before its name: a method, a field or a property."""
    word, nothing = source.word, ("", index, False)
    keyword = word(index)
    starts_line = index == 0 or source.lines[index - 1] != source.lines[index]
    if word(opening := source.past_generics(index + 1)) == "(" and language not in (".go", ".rs"):
        after = word(source.partners.get(opening, opening) + 1)
        declared = nested and after == ";" and (source.is_name(index - 1) or word(index - 1) in (">", "]"))
        typed = after == ":" and nested and word(index - 1) != "?"
        return (keyword, index, True) if after in ("{", "throws") or declared or typed else nothing
    is_member = nested and word(index + 1) == "=" and word(index + 2) != "="
    is_property = (
        word(index + 1) == ":" and word(index + 2) in ("function", "async", "(") and language != ".rs"
    )
    return (
        (keyword, index, False)
        if is_member or is_property or (language == ".go" and starts_line and word(index + 1) == "=")
        else nothing
    )


def _start(source: Source, index: int) -> int:
    """Back over modifiers and a return type."""
    while (
        index
        and source.lines[index - 1] == source.lines[index]
        and source.word(index - 1) not in (";", "{", "}", ",", "(")
    ):
        index -= 1
    return index


def _end(source: Source, index: int, has_body: bool) -> int:
    word, angles = source.word, 0
    while True:
        is_body = word(index) == "{"
        index = source.partners.get(index, index)
        after = word(index + 1)
        angles = max(angles + (word(index) == "<") - (word(index) == ">"), 0)
        if word(index) == ";" or after in ("", "}", ")") or (after == "," and not has_body and not angles):
            return index
        # Braces can also be part of a type, as in `func f() interface{} {`.
        if is_body and has_body and after not in ("{", ">", "|", "[", ",", "=>"):
            return index
        breaks = source.lines[index + 1] > source.lines[index]
        if (breaks and word(index) not in CONTINUING and after not in CONTINUING) or (
            is_body and has_body and after == ","
        ):
            return index
        index += 1

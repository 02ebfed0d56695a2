"""A file's functions. lizard measures them, but names most methods without their class."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.codebase import symbols
from memory_bank.codebase.parsing.grammars import GRAMMARS
from memory_bank.codebase.parsing.python import parse_python

ANONYMOUS = "(anonymous)"
TYPE_HEADING = r"\s*(?:\w+ +)*?(?:class|object|trait|mixin|extension|enum|type) +(\w+)"
OBJECTIVE_C_HEADING = r"(?m)^@(?:implementation +(\w+)|end\b)"


class Function(NamedTuple):
    name: str
    line: int
    complexity: int
    length: int  # from its first line to its last


class Span(NamedTuple):
    """Of a definition."""

    name: str  # with what contains it
    first_line: int
    last_line: int


def functions_in(path: str, text: str) -> list[Function]:
    import lizard
    from lizard_languages import get_reader_for

    known_name = re.sub(r"\.[mc]ts$", ".ts", path)  # lizard goes by the suffix
    if not get_reader_for(known_name):
        return []
    return [
        Function(
            name=found.name or ANONYMOUS,
            line=found.start_line,
            complexity=found.cyclomatic_complexity,
            length=found.end_line - found.start_line + 1,
        )
        for found in lizard.analyze_file.analyze_source_code(known_name, text).function_list
    ]


def with_full_names(functions: list[Function], text: str, language: str) -> list[Function]:
    """`Cart.total` for `total`."""
    if not functions:
        return []
    if language == ".py":
        spans = list(_python_spans(parse_python(text) or ast.Module([], []), prefix=""))
    elif language in GRAMMARS:
        definitions = symbols.definitions(text, language)
        spans = [Span(found.name, found.first_line, found.last_line) for found in definitions]
    else:
        return [_named_by_headings(function, text, language) for function in functions]
    return [_named_by_spans(function, spans) for function in functions]


def _python_spans(parent: ast.AST, prefix: str) -> Iterator[Span]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield Span(prefix + node.name, node.lineno, node.end_lineno or node.lineno)
            yield from _python_spans(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from _python_spans(node, prefix)


def _named_by_spans(function: Function, spans: list[Span]) -> Function:
    """The spans are in the order of the text, so of those around a line the last is the innermost."""
    around = [span for span in spans if span.first_line <= function.line <= span.last_line]
    own_name = re.split(r"::|[. ]", function.name)[-1]
    for span in reversed(around):
        if span.name.rpartition(".")[2] == own_name:
            # lizard can stop before a closing bracket or string, or run on to the next statement.
            return function._replace(name=span.name, length=span.last_line - function.line + 1)
    last_line = function.line + function.length - 1
    owners = [span for span in around if span.last_line >= last_line]
    if not owners or "::" in function.name:
        return function
    return function._replace(name=f"{owners[-1].name}.{function.name}")


def _named_by_headings(function: Function, text: str, language: str) -> Function:
    """For a language that we have no grammar of."""
    if re.search(r"::|\.", function.name):
        return function
    lines = text.split("\n")[: function.line]
    if language in (".m", ".mm"):
        owners = re.findall(OBJECTIVE_C_HEADING, "\n".join(lines))[-1:]
        if not lines[-1].startswith(("-", "+")):  # a C function
            return function
    else:
        owners = _types_around_last(lines)
    return function._replace(name=".".join(filter(None, [*owners, function.name])))


def _types_around_last(lines: list[str]) -> list[str]:
    """Outermost first, going by indentation."""
    types: list[str] = []
    depth = len(lines[-1]) - len(lines[-1].lstrip())
    for line in reversed(lines):
        code = line.lstrip()
        indent = len(line) - len(code)
        # A line that starts with no letter is a comment, or the end of a long heading.
        if code[:1].isalpha() and indent < depth:
            depth = indent
            if heading := re.match(TYPE_HEADING, line):
                types.insert(0, heading[1])
    return types

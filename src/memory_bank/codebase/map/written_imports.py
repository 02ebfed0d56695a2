"""The imports that a file writes. Each comes with its line, and whether it runs when the file is loaded."""

import ast
import re
from collections.abc import Iterator

from memory_bank.codebase.parsing.python import parse_python
from memory_bank.codebase.tokens import NOTHING, SCRIPT, Token, closers, tokens

# A plain tuple, because it goes into the cache.
Import = tuple[str, int, bool]
BY_LINE = {
    **dict.fromkeys((".java", ".kt", ".scala"), r"^import (?:static )?([\w.*]+)"),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"), r'^\s*#\s*include "([^"]+)"'),
    ".rb": r"""^\s*require(?:_relative)?[ (]["']([^"']+)""",
    ".php": r"^use ([\w\\]+)",
}


def reads_imports_of(language: str) -> bool:
    return language in (".py", ".go", ".rs", *SCRIPT, *BY_LINE)


def imports_in(text: str, language: str) -> list[Import]:
    """Raises SyntaxError for a file that does not parse."""
    if language == ".py":
        module = parse_python(text)
        if module is None:
            raise SyntaxError
        return list(_python(module, at_load_time=True))
    if language in SCRIPT:
        # Markup and patterns can leave a brace unpaired to a reader as simple as this, so none are counted.
        return list(_script(tokens(text, language)))
    if language in (".go", ".rs", ".java"):
        found = tokens(text, language)
        _require_paired_braces(found)
        if language == ".go":
            return list(_go(found))
        if language == ".rs":
            return list(_rust(found))
    matches = re.finditer(BY_LINE.get(language, NOTHING), text, re.MULTILINE)
    return [(match[1], text.count("\n", 0, match.end()) + 1, True) for match in matches]


def _require_paired_braces(found: list[Token]) -> None:
    words = _padded_words(found)
    if words.count("{") != words.count("}"):
        raise SyntaxError


def _padded_words(found: list[Token]) -> list[str]:
    """So that a look a few words past either end finds an empty one."""
    return [*(token.text for token in found), "", "", ""]


def _python(parent: ast.AST, at_load_time: bool) -> Iterator[Import]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name, node.lineno, at_load_time
        elif isinstance(node, ast.ImportFrom):
            dots = "." * node.level
            module = f"{node.module}." if node.module else ""
            for alias in node.names:
                yield dots + module + alias.name, node.lineno, at_load_time
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from _python(node, at_load_time and _runs_on_import(node))


def _runs_on_import(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return not re.search("TYPE_CHECKING|__main__", ast.unparse(node.test))
    return not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)


def _script(found: list[Token]) -> Iterator[Import]:
    words = _padded_words(found)
    only_types = False
    depth = 0
    for index, token in enumerate(found):
        if token.text == "{":
            depth += 1
        elif token.text == "}":
            depth -= 1
        elif token.text in ("import", "export"):
            only_types = words[index + 1] == "type"
        elif token.text[0] in "'\"" and len(token.text) > 2:
            written = token.text[1:-1]
            if words[index - 1] in ("from", "import"):
                yield written, token.line, not only_types
            elif words[index - 1] == "(" and words[index - 2] == "require":
                yield written, token.line, depth == 0
            elif words[index - 1] == "(" and words[index - 2] == "import":
                yield written, token.line, False


def _go(found: list[Token]) -> Iterator[Import]:
    words = _padded_words(found)
    for index, word in enumerate(words):
        if word != "import":
            continue
        end = words.index(")", index) if words[index + 1] == "(" else index + 3
        for token in found[index:end]:
            if token.text.startswith('"'):
                yield token.text[1:-1], token.line, True


def _rust(found: list[Token]) -> Iterator[Import]:
    words = _padded_words(found)
    partners = closers(words)
    module_ends: list[int] = []  # of each `mod name { … }` around this point
    index = 0
    while index < len(found):
        module_ends = [end for end in module_ends if end > index]
        word = words[index]
        if word == "mod" and words[index + 2] == "{":
            end = partners.get(index + 2, len(found))
            if words[index + 1] in ("tests", "test"):
                index = end
            else:
                module_ends.append(end)
        elif word == "use" or (word == "crate" and words[index + 1] == "::"):
            line = found[index].line
            start = index + 1 if word == "use" else index
            paths, index = _use_tree(words, start)
            for path in paths:
                if module_ends and path[:1] == ["super"]:  # above an inline module is this file
                    path = ["self", *path[1:]]
                yield "::".join(path), line, True
        index += 1


def _use_tree(words: list[str], index: int) -> tuple[list[list[str]], int]:
    """`a::{b, c::d}` as its paths, and the index after it."""
    prefix: list[str] = []
    while words[index].isidentifier() or words[index] in ("*", "::"):
        word = words[index]
        index += 1
        if word == "::":
            continue
        prefix.append(word)
        if words[index] == "as":
            return [prefix], index + 2
        if words[index] != "::":
            return [prefix], index
    if words[index] != "{":
        return [], index
    paths: list[list[str]] = []
    while words[index] in ("{", ","):
        branches, index = _use_tree(words, index + 1)
        paths += [prefix + branch for branch in branches] or [prefix]
    return paths, index + 1

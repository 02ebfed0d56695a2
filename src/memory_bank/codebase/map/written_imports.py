"""The imports that a file writes. Each comes with its line, and whether it runs when the file is loaded."""

import ast
import re
from collections.abc import Iterable, Iterator

from memory_bank.codebase.parsing.python import parse_python
from memory_bank.codebase.tokens import NOTHING, SCRIPT, Token, closers, tokens

# A plain tuple, because it goes into the cache.
Import = tuple[str, int, bool]
TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
FALSE_ON_IMPORT = r"(\w+\.)?_*TYPE_CHECKING|MYPY|False|__name__ == '__main__'|'__main__' == __name__"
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
        return list(_python(module.body, at_load_time=True))
    if language in SCRIPT:
        # Markup and patterns can leave a brace unpaired to a reader as simple as this, so none are counted.
        imports = list(_script(tokens(text, language)))
        return _with_erasure(imports, text, language) if language in TYPESCRIPT else imports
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


def _python(nodes: Iterable[ast.AST], at_load_time: bool) -> Iterator[Import]:
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name, node.lineno, at_load_time
        elif isinstance(node, ast.ImportFrom):
            dots = "." * node.level
            module = f"{node.module}." if node.module else ""
            for alias in node.names:
                yield dots + module + alias.name, node.lineno, at_load_time
        elif isinstance(node, ast.If):
            holds = _value_on_import(node.test)
            yield from _python(node.body, at_load_time and holds is not False)
            yield from _python(node.orelse, at_load_time and holds is not True)
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            yield from _python(ast.iter_child_nodes(node), at_load_time and not is_function)


def _value_on_import(test: ast.expr) -> bool | None:
    """None if only running it would tell."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        value = _value_on_import(test.operand)
        return None if value is None else not value
    if isinstance(test, ast.BoolOp):
        decisive = isinstance(test.op, ast.Or)
        return decisive if decisive in map(_value_on_import, test.values) else None
    return False if re.fullmatch(FALSE_ON_IMPORT, ast.unparse(test)) else None


def _with_erasure(imports: list[Import], text: str, language: str) -> list[Import]:
    if not imports:
        return []
    from memory_bank.codebase.map.erased_imports import erased_imports

    erased = erased_imports(text, language)
    return [(written, line, runs and (written, line) not in erased) for written, line, runs in imports]


def _names_only_types(words: list[str], start: int) -> bool:
    """After `import` or `export`: `type {A}` and `{type A, type B}`, but not a default named `type`."""
    if words[start] == "type":
        return words[start + 1] not in ("from", ",")
    if words[start] != "{":
        return False
    index = start + 1
    while words[index] == "type" and words[index + 1] not in (",", "}", "as"):
        index += 4 if words[index + 2] == "as" else 2
        if words[index : index + 1] == [","]:
            index += 1
        if words[index : index + 1] in (["}"], []):
            return True
    return False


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
            only_types = _names_only_types(words, index + 1)
        elif token.text[0] in "'\"" and len(token.text) > 2:
            written = token.text[1:-1]
            if words[index - 1] in ("from", "import"):
                yield written, token.line, not only_types
            elif words[index - 1] == "(" and words[index - 2] == "require":
                yield written, token.line, depth == 0 and not _is_type_require(words, index)
            elif words[index - 1] == "(" and words[index - 2] == "import":
                yield written, token.line, False


def _is_type_require(words: list[str], index: int) -> bool:
    """Whether the string at the index is that of `import type Cart = require("…")`."""
    return words[max(index - 6, 0) : index][:2] == ["import", "type"]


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

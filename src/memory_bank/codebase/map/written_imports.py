"""The imports that a file writes. Each comes with its line, and whether it runs when the file is loaded."""

import ast
import re
from collections.abc import Iterator

from memory_bank.codebase.symbols import parse_python
from memory_bank.codebase.tokens import SCRIPT, Token, closers, tokens

Import = tuple[str, int, bool]
BY_LINE = {
    **dict.fromkeys((".java", ".kt", ".scala"), r"^import (?:static )?([\w.*]+)"),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"), r'^\s*#\s*include "([^"]+)"'),
    ".rb": r"""^\s*require(?:_relative)?[ (]["']([^"']+)""",
    ".php": r"^use ([\w\\]+)",
}


def imports_in(text: str, language: str) -> list[Import]:
    """Raises SyntaxError for a file that does not parse."""
    if language == ".py":
        if (module := parse_python(text)) is None:
            raise SyntaxError
        return list(_python(module, True))
    if language in (*SCRIPT, ".go", ".rs", ".java"):
        found = tokens(text, language)
        words = [token.text for token in found]
        # In scripts, markup and patterns can leave a brace unpaired to a reader as simple as this.
        if language not in SCRIPT and words.count("{") != words.count("}"):
            raise SyntaxError
        if language != ".java":
            return list({".go": _go, ".rs": _rust}.get(language, _script)(found, [*words, "", "", ""]))
    matches = re.finditer(BY_LINE.get(language, "(?!)"), text, re.MULTILINE)
    return [(each[1], text.count("\n", 0, each.end()) + 1, True) for each in matches]


def _python(parent: ast.AST, eager: bool) -> Iterator[Import]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node.lineno, eager) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            yield from ((module + alias.name, node.lineno, eager) for alias in node.names)
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            for_types = isinstance(node, ast.If) and re.search(
                "TYPE_CHECKING|__main__", ast.unparse(node.test)
            )
            yield from _python(
                node, eager and not for_types and not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            )


def _script(found: list[Token], words: list[str]) -> Iterator[Import]:
    only_types, depth = False, 0
    for index, token in enumerate(found):
        depth += (token.text == "{") - (token.text == "}")
        if token.text in ("import", "export"):
            only_types = words[index + 1] == "type"
        elif token.text[0] in "'\"" and len(token.text) > 2:
            if words[index - 1] in ("from", "import"):
                yield token.text[1:-1], token.line, not only_types
            elif words[index - 1] == "(" and words[index - 2] in ("require", "import"):
                yield token.text[1:-1], token.line, words[index - 2] == "require" and not depth


def _go(found: list[Token], words: list[str]) -> Iterator[Import]:
    for index in (n for n, word in enumerate(words) if word == "import"):
        end = words.index(")", index) if words[index + 1] == "(" else index + 3
        yield from ((each.text[1:-1], each.line, True) for each in found[index:end] if each.text[0] == '"')


def _rust(found: list[Token], words: list[str]) -> Iterator[Import]:
    partners, index = closers(words), 0
    inline: list[int] = []  # where each `mod name { … }` around this point ends
    while index < len(found):
        inline = [end for end in inline if end > index]
        if words[index] == "mod" and words[index + 2] == "{":
            end = partners.get(index + 2, len(found))
            index = end if words[index + 1] in ("tests", "test") else index
            inline.append(end)
        elif words[index] == "use" or (words[index] == "crate" and words[index + 1] == "::"):
            line = found[index].line
            paths, index = _use_tree(words, index + (words[index] == "use"))
            for path in paths:
                outside = ["self", *path[1:]] if inline and path[:1] == ["super"] else path
                yield "::".join(outside), line, True
        index += 1


def _use_tree(words: list[str], index: int) -> tuple[list[list[str]], int]:
    """`a::{b, c::d}` as its paths, and the index after it."""
    prefix: list[str] = []
    while words[index].isidentifier() or words[index] in ("*", "::"):
        prefix += [words[index]] * (words[index] != "::")
        index += 1
        if "::" not in (words[index - 1], words[index]):
            return [prefix], index + 2 * (words[index] == "as")
    paths: list[list[str]] = []
    while words[index] in ("{", ",") and (paths or words[index] == "{"):
        inner, index = _use_tree(words, index + 1)
        paths += [prefix + each for each in inner] or [prefix]
    return paths, index + bool(paths)

"""Everything that the map needs to know about one file."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes
from memory_bank.base.markdown import one_line, plain_newlines, shorten
from memory_bank.codebase.map import kinds
from memory_bank.codebase.map.duplicates import windows_of
from memory_bank.codebase.map.functions import Function, functions_in, with_full_names
from memory_bank.codebase.map.written_imports import Import, imports_in
from memory_bank.codebase.tokens import BRACED, NOTHING, language_of

MAX_BYTES = 1_500_000
COMPLEX = 10  # cyclomatic complexity above which a function is counted as complex
NOTABLE = 8  # so many functions are listed as the most complex or the longest, and one file may hold all
GENERATED = "generated"
UNPARSED = "unparsed"
TODO = re.compile(r"(?m)(?:^|\s)(?:#|//|/\*|\*|--|<!--)[ \t/!*]*(TODO|FIXME|HACK|XXX)\b[ :-]*(.*)")
ENTRY = {
    ".py": r"""(?m)^if __name__ == ["']__main__["']""",
    ".go": r"(?ms)^package main\b.*^func main\(",
    ".rs": r"(?m)^(?:pub )?(?:async )?fn main\(",
    ".java": r"(?m)^\s*public static void main\(",
    ".kt": r"(?m)^fun main\(",
    ".cs": r"\bstatic [\w<> ]+ Main\(",
    **dict.fromkeys((".c", ".cc", ".cpp"), r"(?m)^int main\("),
}
NAME_STYLES = {
    "snake_case": r"[a-z0-9]+(_[a-z0-9]+)+",
    "kebab-case": r"[a-z0-9]+(-[a-z0-9]+)+",
    "camelCase": r"[a-z0-9]+([A-Z][a-z0-9]*)+",
    "PascalCase": r"[A-Z]+[a-z][A-Za-z0-9]*",
}


class Facts(NamedTuple):
    """Made of plain values, which pass between processes and into the cache as they are."""

    skipped: str = ""  # generated, binary, too large, or unparsed
    lines: int = 0  # as an editor numbers them
    functions: int = 0
    complex_functions: int = 0
    notable: tuple[tuple[Any, ...], ...] = ()  # see notable_functions
    naming: tuple[tuple[str, int], ...] = ()  # how many functions in each style
    indent: str = ""
    imports: tuple[Import, ...] = ()
    todos: tuple[tuple[int, str, str], ...] = ()  # line, marker, comment
    entry_line: int = 0
    has_tests: bool = False  # inside it, as in Rust
    windows: bytes = b""  # with `places`, the two halves of duplicates.Windows
    places: bytes = b""

    @property
    def is_left_out(self) -> bool:
        """A file that does not parse still counts by its size."""
        return self.skipped not in ("", UNPARSED)

    def notable_functions(self) -> list[Function]:
        """The most complex and the longest."""
        return [Function._make(fields) for fields in self.notable]


def name_style(name: str) -> str:
    """Nothing for a single lower-case word, which fits several."""
    for style, pattern in NAME_STYLES.items():
        if re.fullmatch(pattern, name.strip("_")):
            return style
    return ""


def measure(path: str) -> tuple[Any, ...]:
    """The file's Facts, as a plain tuple."""
    return tuple(_file_facts(path))


def _file_facts(path: str) -> Facts:
    try:
        text = plain_newlines(decode(read_bytes(path, MAX_BYTES)).text)
    except (OSError, Refusal):
        return Facts(skipped="unreadable or too large")
    if "\0" in text:
        return Facts(skipped="binary")
    if kinds.is_generated(text):
        return Facts(skipped=GENERATED)
    line_count = text.removesuffix("\n").count("\n") + 1 if text else 0
    if not kinds.is_program(path):
        return Facts(lines=line_count)
    try:
        return _program_facts(path, text, line_count)
    except (SyntaxError, RecursionError, IndexError, ValueError):
        return Facts(skipped=UNPARSED, lines=line_count)


def _program_facts(path: str, text: str, line_count: int) -> Facts:
    language = language_of(path)
    imports = imports_in(text, language)
    without_tests = _before_rust_tests(text) if language == ".rs" else text
    functions = functions_in(path, without_tests)
    notable = with_full_names(_notable(functions), text, language)
    entry = re.search(ENTRY.get(language, NOTHING), text)
    windows = windows_of(without_tests.split("\n"))
    return Facts(
        lines=line_count,
        functions=len(functions),
        complex_functions=sum(function.complexity > COMPLEX for function in functions),
        notable=tuple(tuple(function) for function in notable),
        naming=tuple(_naming(functions).items()),
        indent=_indent(text) if language in (*BRACED, ".py", ".rb") else "",
        imports=tuple(imports),
        todos=tuple(_todos(text)),
        entry_line=_line_at(text, entry.end()) if entry else 0,
        has_tests=language == ".rs" and ("#[cfg(test)]" in text or "#[test]" in text),
        windows=windows.checksums,
        places=windows.places,
    )


def _before_rust_tests(text: str) -> str:
    tests = re.search(r"(?m)^#\[cfg\(test\)\]\s*mod \w+ \{", text)
    return text[: tests.start()] if tests else text


def _notable(functions: list[Function]) -> list[Function]:
    most_complex = sorted(functions, key=lambda function: -function.complexity)[:NOTABLE]
    longest = sorted(functions, key=lambda function: -function.length)[:NOTABLE]
    return sorted({*most_complex, *longest})


def _naming(functions: list[Function]) -> Counter[str]:
    styles = Counter[str]()
    for function in functions:
        *owners, name = re.split(r"::|\.", function.name)
        # A constructor is named after its class, whatever the style of methods.
        is_constructor = bool(owners) and owners[-1] == name
        if not is_constructor and (style := name_style(name)):
            styles[style] += 1
    return styles


def _todos(text: str) -> Iterator[tuple[int, str, str]]:
    for match in TODO.finditer(text):
        comment = shorten(one_line(match[2]).removesuffix("*/"), 300)
        yield _line_at(text, match.start(1)), match[1], comment


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _indent(text: str) -> str:
    """The step by which a line is most often deeper than the one before."""
    steps = Counter[str]()
    depth_before = 0
    for line in text.split("\n")[:2000]:
        code = line.lstrip()
        if not code or code.startswith("*"):  # the lines of a block comment stand one space deeper
            continue
        depth = len(line) - len(code)
        if depth > depth_before:
            step = "tabs" if line.startswith("\t") else f"{depth - depth_before} spaces"
            steps[step] += 1
        depth_before = depth
    return steps.most_common(1)[0][0] if steps else ""

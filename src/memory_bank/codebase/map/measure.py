"""Everything that the map needs to know about one file."""

import re
import zlib
from array import array
from collections import Counter
from typing import Any, NamedTuple

from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_bytes
from memory_bank.base.markdown import one_line, plain_newlines, shorten
from memory_bank.codebase.map import kinds
from memory_bank.codebase.tokens import BRACED, language_of

MAX_BYTES = 1_500_000
COMPLEX = 10  # cyclomatic complexity above which a function is counted as complex
WINDOW = 6  # lines
WINNOWING = 4  # of this many windows in a row one is kept, so any copy of 9 lines shows
NOT_WORTH_COMPARING = re.compile(r"(?:import|from|use|using|package|require|#|//|/?\*|@|\")|.{0,4}$")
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
    skipped: str = ""  # generated, binary, too large, or unparsed
    lines: int = 0  # that are not blank
    functions: int = 0
    complex_functions: int = 0
    notable: tuple[tuple[str, int, int, int], ...] = ()  # the worst functions: name, line, complexity, length
    naming: tuple[tuple[str, int], ...] = ()  # how many functions in each style
    indent: str = ""
    imports: tuple[tuple[str, int, bool], ...] = ()  # as written, its line, and whether it runs at load time
    todos: tuple[tuple[int, str, str], ...] = ()
    entry_line: int = 0
    has_tests: bool = False  # inside it, as in Rust
    windows: bytes = b""  # checksums of runs of lines, and in `places` the first and last line of each
    places: bytes = b""


def name_style(name: str) -> str:
    """Nothing for a single lower-case word, which fits several."""
    return next(
        (style for style, pattern in NAME_STYLES.items() if re.fullmatch(pattern, name.strip("_"))), ""
    )


def measure(whole: str) -> tuple[Any, ...]:
    """A plain tuple, which passes between processes and into the cache as it is."""
    try:
        text = plain_newlines(decode(read_bytes(whole, MAX_BYTES)).text)
    except (OSError, Refusal):
        return tuple(Facts("unreadable or too large"))
    if "\0" in text or kinds.is_generated(text):
        return tuple(Facts("binary" if "\0" in text else "generated"))
    lines = text.split("\n")
    facts = Facts(lines=sum(1 for line in lines if line.strip()))
    try:
        return tuple(
            _measured(whole, text, lines, facts)
            if kinds.language_name(whole) not in kinds.NOT_PROGRAMS
            else facts
        )
    except (SyntaxError, RecursionError, IndexError, ValueError):
        return tuple(facts._replace(skipped="unparsed"))


def _measured(path: str, text: str, lines: list[str], facts: Facts) -> Facts:
    import lizard
    from lizard_languages import get_reader_for

    from memory_bank.codebase.map.written_imports import imports_in

    language = language_of(path)
    imports = imports_in(text, language)
    own, has_tests = text, "#[cfg(test)]" in text or "#[test]" in text
    if language == ".rs" and (tests := re.search(r"(?m)^#\[cfg\(test\)\]\s*mod \w+ \{", text)):
        own = text[: tests.start()]
    readable = re.sub(r"\.[mc]ts$", ".ts", path)
    found = (
        lizard.analyze_file.analyze_source_code(readable, own).function_list
        if get_reader_for(readable)
        else []
    )
    functions = [
        (each.name or "(anonymous)", each.start_line, each.cyclomatic_complexity, each.nloc) for each in found
    ]
    notable = {
        *sorted(functions, key=lambda each: -each[2])[:3],
        *sorted(functions, key=lambda each: -each[3])[:3],
    }
    # A constructor is named after its class, whatever the style of methods.
    parts = (re.split(r"::|\.", name) for name, *_ in functions)
    naming = Counter(name_style(each[-1]) for each in parts if each[-1:] != each[-2:-1])
    entry = re.search(ENTRY.get(language, "(?!)"), text)
    return facts._replace(
        functions=len(functions),
        complex_functions=sum(each[2] > COMPLEX for each in functions),
        notable=tuple(sorted(notable)),
        naming=tuple((style, count) for style, count in naming.items() if style),
        indent=_indent(lines) if language in (*BRACED, ".py", ".rb") else "",
        imports=tuple(imports),
        todos=tuple(
            (
                text.count("\n", 0, each.start(1)) + 1,
                each[1],
                shorten(one_line(each[2]).removesuffix("*/"), 300),
            )
            for each in TODO.finditer(text)
        ),
        entry_line=text.count("\n", 0, entry.end()) + 1 if entry else 0,
        has_tests=has_tests and language == ".rs",
        **_windows(own.split("\n")),
    )


def _indent(lines: list[str]) -> str:
    """The step by which a line is most often deeper than the one before."""
    steps, before = Counter[str](), 0
    for line in (each for each in lines[:2000] if each.strip() and each.lstrip()[0] != "*"):
        depth = len(line) - len(line.lstrip())
        if depth > before:
            steps["tabs" if line[0] == "\t" else f"{depth - before} spaces"] += 1
        before = depth
    return steps.most_common(1)[0][0] if steps else ""


def _windows(lines: list[str]) -> dict[str, Any]:
    kept = [
        (number, bare)
        for number, line in enumerate(lines, 1)
        if not NOT_WORTH_COMPARING.match(bare := line.strip())
    ]
    sums = []
    for start in range(len(kept) - WINDOW + 1):
        data = "".join(text for _, text in kept[start : start + WINDOW]).encode(errors="replace")
        sums.append(zlib.crc32(data) << 32 | zlib.adler32(data))
    chosen = sorted(
        {
            min(range(start, start + WINNOWING), key=sums.__getitem__)
            for start in range(len(sums) - WINNOWING + 1)
        }
    )
    places = [kept[index + offset][0] for index in chosen for offset in (0, WINDOW - 1)]
    return {
        "windows": array("Q", (sums[index] for index in chosen)).tobytes(),
        "places": array("I", places).tobytes(),
    }

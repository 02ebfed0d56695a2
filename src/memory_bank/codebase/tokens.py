"""Source code as tokens, without what a formatter or a comment can change."""

import os
import re
from typing import NamedTuple

SCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
BRACED = (
    *SCRIPT,
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".kts",
    ".scala",
    ".cs",
    ".c",
    ".h",
    ".cc",
    ".cpp",
    ".hpp",
    ".swift",
    ".dart",
    ".php",
    ".css",
    ".scss",
    ".proto",
    ".json",
    ".jsonc",
    ".gradle",
)
HASH_COMMENTS = (
    ".py",
    ".pyi",
    ".rb",
    ".sh",
    ".bash",
    ".zsh",
    ".toml",
    ".yaml",
    ".yml",
    ".tf",
    ".ex",
    ".exs",
    ".pl",
    ".r",
    ".ps1",
    "dockerfile",
    "makefile",
)
SLASH_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
QUOTED = r'"(?:[^"\\\n]|\\[\s\S])*+"' + r"|'(?:[^'\\\n]|\\[\s\S])*+'"
TEXT_BLOCK = r'"""[\s\S]*?"""'
# A slash starts a pattern only where a value could not have come before it.
PATTERN = (
    r"(?:(?<=[(,=:\[!&|?;])|(?<=[(,=:\[!&|?;] )|(?<=return ))/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
)
STRINGS = {
    **dict.fromkeys(SCRIPT, rf"`(?:[^`\\]|\\[\s\S])*+`|{QUOTED}|{PATTERN}"),
    ".go": rf"`[^`]*`|{QUOTED}",
    ".rs": (
        r"""b?r(?P<hashes>\#*)"[\s\S]*?"(?P=hashes)|"(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[^'\n]{0,9}|"""
        r"""\\')\'"""
    ),
}
OPENERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    line: int


def language_of(path: str) -> str:
    name = os.path.basename(path).lower()
    return os.path.splitext(name)[1] or name


def tokens(text: str, language: str) -> list[Token]:
    comments = {
        ".sql": r"--[^\n]*|/\*[\s\S]*?\*/",
        **dict.fromkeys((".html", ".xml", ".md"), r"<!--[\s\S]*?-->"),
    }
    comment = (
        SLASH_COMMENT
        if language in BRACED
        else r"(?<!\S)#[^\n]*"
        if language in HASH_COMMENTS
        else comments.get(language, "(?!)")
    )
    is_code = language in (*BRACED, *HASH_COMMENTS, ".sql")
    strings = STRINGS.get(language, f"{TEXT_BLOCK}|{QUOTED}" if is_code else "(?!)")
    found, line, position = [], 1, 0
    for match in re.finditer(rf"(?P<comment>{comment})|{strings}|[\w$]+|=>|->|::|\S", text):
        if match["comment"] is None:
            line += text.count("\n", position, match.start())
            position = match.start()
            found.append(Token(match[0], line))
    return found


def closers(words: list[str]) -> dict[int, int]:
    """By each opening bracket's index, that of its partner."""
    partners: dict[int, int] = {}
    waiting: list[int] = []
    for index, word in enumerate(words):
        if word in OPENERS:
            waiting.append(index)
        elif waiting and word == OPENERS[words[waiting[-1]]]:
            partners[waiting.pop()] = index
    return partners


def unformatted(words: list[str], language: str) -> list[str]:
    """Without trailing commas and, where formatters choose them, semicolons, quotes and wrapping brackets."""
    dropped = {
        n for n, word in enumerate(words[:-1]) if word == "," and words[n + 1] in (")", "]", "}", ">", ";")
    }
    if language in (*SCRIPT, ".go"):
        dropped |= {n for n, word in enumerate(words) if word == ";"}
    if language in SCRIPT:
        for start, end in closers(words).items():
            before, after = words[start - 1 : start], words[end + 1 : end + 2]
            lone_parameter = end == start + 2 and after == ["=>"]
            wraps = before in (["return"], ["="], ["=>"]) and after in ([], [";"], ["}"], [")"], [","])
            dropped |= {start, end} if words[start] == "(" and (lone_parameter or wraps) else set()
    if language in (*SCRIPT, ".py", ".pyi", ".yaml", ".yml", ".toml", ".css", ".scss"):
        words = [re.sub(r"""\\?['"]""", '"', word) if word[0] in "'\"" else word for word in words]
    return [word for n, word in enumerate(words) if n not in dropped]

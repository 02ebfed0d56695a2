"""Source code as tokens, without what a formatter or a comment can change.

Citations store a hash of these tokens: any change to them makes people's citations stale.
"""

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
NOTHING = "(?!)"  # a pattern that never matches
COMMENTS = {
    **dict.fromkeys(BRACED, r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"),
    **dict.fromkeys(HASH_COMMENTS, r"(?<!\S)#[^\n]*"),
    **dict.fromkeys((".html", ".xml", ".md"), r"<!--[\s\S]*?-->"),
    ".sql": r"--[^\n]*|/\*[\s\S]*?\*/",
}
QUOTED = r'"(?:[^"\\\n]|\\[\s\S])*+"' + r"|'(?:[^'\\\n]|\\[\s\S])*+'"
TEXT_BLOCK = r'"""[\s\S]*?"""'
# A slash starts a pattern only where a value could not have come before it.
PATTERN = (
    r"(?:(?<=[(,=:\[!&|?;])|(?<=[(,=:\[!&|?;] )|(?<=return ))/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
)
STRINGS = {
    **dict.fromkeys((*BRACED, *HASH_COMMENTS, ".sql"), f"{TEXT_BLOCK}|{QUOTED}"),
    **dict.fromkeys(SCRIPT, rf"`(?:[^`\\]|\\[\s\S])*+`|{QUOTED}|{PATTERN}"),
    ".go": rf"`[^`]*`|{QUOTED}",
    ".rs": (
        r"""b?r(?P<hashes>\#*)"[\s\S]*?"(?P=hashes)|"(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[^'\n]{0,9}|"""
        r"""\\')\'"""
    ),
}
EITHER_QUOTE = (*SCRIPT, ".py", ".pyi", ".yaml", ".yml", ".toml", ".css", ".scss")
OPENERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    line: int


def language_of(path: str) -> str:
    name = os.path.basename(path).lower()
    return os.path.splitext(name)[1] or name


def tokens(text: str, language: str) -> list[Token]:
    comment = COMMENTS.get(language, NOTHING)
    strings = STRINGS.get(language, NOTHING)
    found = []
    line = 1
    position = 0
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


def plain_words(text: str, language: str) -> list[str]:
    return unformatted([token.text for token in tokens(text, language)], language)


def unformatted(words: list[str], language: str) -> list[str]:
    """Without trailing commas and, where formatters choose them, semicolons, quotes and wrapping brackets."""
    dropped = _trailing_commas(words)
    if language in SCRIPT or language == ".go":
        dropped |= {index for index, word in enumerate(words) if word == ";"}
    if language in SCRIPT:
        dropped |= _optional_brackets(words)
    if language in EITHER_QUOTE:
        words = [_double_quoted(word) for word in words]
    return [word for index, word in enumerate(words) if index not in dropped]


def _trailing_commas(words: list[str]) -> set[int]:
    return {
        index
        for index, word in enumerate(words[:-1])
        if word == "," and words[index + 1] in (")", "]", "}", ">", ";")
    }


def _optional_brackets(words: list[str]) -> set[int]:
    """Those of `(x) => …`, and those around a whole value, as in `return (…);`."""
    optional = set()
    for start, end in closers(words).items():
        before = words[start - 1] if start else ""
        after = words[end + 1] if end + 1 < len(words) else ""
        holds_lone_parameter = end == start + 2 and after == "=>"
        wraps_value = before in ("return", "=", "=>") and after in ("", ";", "}", ")", ",")
        if words[start] == "(" and (holds_lone_parameter or wraps_value):
            optional |= {start, end}
    return optional


def _double_quoted(word: str) -> str:
    return re.sub(r"""\\?['"]""", '"', word) if word[0] in "'\"" else word

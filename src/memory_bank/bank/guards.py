"""A guard: the line under a hard rule that says what it forbids, or which files it is about.

Every tool call reads these, so nothing here compiles a pattern.
"""

from memory_bank.base.globs import matches
from memory_bank.base.light_typing import Literal, NamedTuple

GuardKind = Literal["path", "edit", "command", "about"]

LABELS: dict[GuardKind, str] = {
    "path": "Deny path",
    "edit": "Deny edit",
    "command": "Deny command",
    "about": "About",
}
KINDS_BY_LABEL = {label.lower(): kind for kind, label in LABELS.items()}
MOST_LABEL_WORDS = 3
MOST_PATTERN_CHARACTERS = 300
OWN_PROGRAM = "memory-bank"
QUOTES = "\"'“”‘’"


class Guard(NamedTuple):
    kind: GuardKind
    pattern: str  # a gitignore-style glob, or a command's words

    def __str__(self) -> str:
        return f"{LABELS[self.kind]}: `{self.pattern}`"

    def covers(self, path: str) -> bool:
        """The path is from the project's top, with forward slashes, and ends with one if it is a folder's."""
        return self.kind != "command" and matches(self.pattern, path)


class GuardLine(NamedTuple):
    guards: tuple[Guard, ...]
    problems: tuple[str, ...]


def guard_line(guard: Guard) -> str:
    """As it stands under a rule that is at the margin."""
    return f"  - {guard}"


def guard_in(item: str) -> GuardLine | None:
    """What a list item says, without its marker; None if it is prose and was not meant as a guard."""
    written_label, colon, value = item.replace("：", ":", 1).partition(":")
    words = written_label.lower().replace("-", " ").replace("_", " ").replace("*", " ").split()
    if not words or words[0] not in ("deny", "about"):
        return None
    label = " ".join(words)
    kind = KINDS_BY_LABEL.get(label.removesuffix("s")) if colon else None
    if kind is None:
        return _mistyped(words, item, has_colon=bool(colon))
    if written_label.count("**") == 1:  # the colon is inside the bold label
        value = value.removeprefix("**")
    patterns = _patterns(kind, value.strip())
    if kind == "about" and "`" not in value and not all(map(_looks_like_a_path, patterns)):
        return None  # a sentence that happens to start so
    guards = [Guard(kind, pattern) for pattern in patterns or [""]]
    problems = [problem_with(guard) for guard in guards]
    sound = [guard for guard, problem in zip(guards, problems, strict=True) if not problem]
    return GuardLine(tuple(sound), tuple(filter(None, problems)))


def _mistyped(words: list[str], item: str, has_colon: bool) -> GuardLine | None:
    """The start of "Deny requests that have no token" is no guard, and that of "Deny file: `x`" is."""
    is_short_label = has_colon and len(words) <= MOST_LABEL_WORDS
    lacks_its_colon = " ".join(words[:2]).removesuffix("s") in KINDS_BY_LABEL and "`" in item
    if words[0] != "deny" or not (is_short_label or lacks_its_colon):
        return None
    return GuardLine((), ("it must start with `Deny path:`, `Deny edit:` or `Deny command:`",))


def _patterns(kind: GuardKind, value: str) -> list[str]:
    """Each code span. Without any, the whole text, or for paths what lies between commas."""
    if "`" in value:
        pieces = [piece.strip() for piece in value.replace("``", "`").split("`")[1::2]]
    else:
        bare = [value] if kind == "command" else value.replace("，", ",").replace(", ", "\n").split("\n")
        # Outside a code span, formatters escape what Markdown would take for emphasis.
        pieces = [piece.strip().strip(QUOTES).replace("\\*", "*").replace("\\_", "_") for piece in bare]
    if kind == "command":
        return [" ".join(piece.split()) for piece in pieces if piece]
    return [_with_forward_slashes(piece) for piece in pieces if piece]


def _with_forward_slashes(pattern: str) -> str:
    return pattern if is_regex(pattern) else pattern.replace("\\", "/")


def _looks_like_a_path(text: str) -> bool:
    return " " not in text and any(sign in text.rstrip(".") for sign in "/*.")


def is_regex(pattern: str) -> bool:
    if pattern.startswith("^") or pattern.endswith("$"):
        return True
    # `.env.*` and `db\data` are a glob and a Windows path.
    return "|" in pattern or ("/" in pattern and "\\." in pattern) or "/.+" in pattern


def problem_with(guard: Guard) -> str:
    """Why the guard cannot work, if it cannot."""
    if not guard.pattern.strip():
        return f"`{LABELS[guard.kind]}:` has nothing after it"
    if len(guard.pattern) > MOST_PATTERN_CHARACTERS:
        return f"it is over {MOST_PATTERN_CHARACTERS} characters long"
    if "`" in guard.pattern or not guard.pattern.isprintable():
        return "it holds a backtick or a control character"
    if guard.kind == "command":
        return _problem_with_words(guard.pattern)
    return _problem_with_glob(guard.pattern)


def _problem_with_words(pattern: str) -> str:
    words = pattern.split()
    if words[0].rpartition("/")[2] == OWN_PROGRAM:
        return f"no guard can deny {OWN_PROGRAM} itself"
    if any(word in ("|", "||", "&&", ";", ">", ">>") for word in words):
        return "it takes one command, without pipes or redirections"
    if is_regex(pattern) or ".*" in pattern or "\\s" in pattern or "*" in words:
        return "it takes a program and plain words, with no wildcard or regular expression"
    return ""


def _problem_with_glob(pattern: str) -> str:
    parts = pattern.split("/")
    if is_regex(pattern):
        return "it takes a glob such as `db/**`, not a regular expression"
    if pattern.startswith("!"):
        return "a guard cannot make an exception with `!`"
    if "{" in pattern and "," in pattern:
        return "a glob has no `{a,b}`; give each its own guard"
    if ".." in parts or parts[0] == "~" or parts[0].endswith(":"):
        return "its path must be inside the project, from the top"
    if all(part in ("", ".") for part in parts):
        return "it names no file; `**` stands for all of them"
    return ""

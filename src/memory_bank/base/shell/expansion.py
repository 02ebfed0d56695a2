"""What the shell makes of a word, as far as that can be known before the line runs."""

import os
from collections.abc import Callable
from itertools import islice

from memory_bank.base.globs import is_glob
from memory_bank.base.shell.syntax import Part, Word

UNKNOWN = "\0"  # stands in an argument for what only running the line would tell
MOST_ALTERNATIVES = 64
MOST_LENGTH = 4096
MOST_FILES = 5000
# Quoted characters lose their meaning, so control characters stand in for them until the end.
HIDE = str.maketrans("*?[{},~ \t\n", "\1\2\3\4\5\6\16\17\20\21")
REVEAL = {hidden: plain for plain, hidden in HIDE.items()}


class Glob(str):
    """An argument with an unquoted wildcard. The disk is read only if its command writes."""

    pattern: str


def arguments_of(word: Word, value_of: Callable[[Part], str], home: str) -> list[str]:
    texts = [value_of(part) for part in word.parts]
    marked = "".join(
        text.translate(HIDE) if part.quoted else text for part, text in zip(word.parts, texts, strict=True)
    )
    if not marked and any(part.quoted for part in word.parts):
        return [""]
    arguments: list[str] = []
    for field in marked.split():
        for choice in _alternatives(field):
            if choice == "~" or choice.startswith(("~/", "~\\")):
                arguments.append(_argument(home.translate(HIDE) + choice[1:]))
            else:
                arguments.append(_argument(choice))
    return arguments


def _argument(marked: str) -> str:
    if not is_glob(marked):
        return marked.translate(REVEAL)
    argument = Glob(marked.translate(REVEAL))
    argument.pattern = marked.replace("\1", "[*]").replace("\2", "[?]").replace("\3", "[[]").translate(REVEAL)
    return argument


def _alternatives(text: str) -> list[str]:
    """`a.{js,ts}` is `a.js` and `a.ts`."""
    done: list[str] = []
    pending = [text]
    while pending and len(done) + len(pending) <= MOST_ALTERNATIVES:
        text = pending.pop()
        before, _, after = text.partition("}")
        before, brace, choices = before.rpartition("{")
        if brace and "," in choices and "}" in text and len(text) < MOST_LENGTH:
            pending += [before + choice + after for choice in reversed(choices.split(","))]
        elif text not in done:
            done.append(text)
    return done + pending


def absolute(path: str, folder: str) -> str:
    """Holds UNKNOWN if the path does, or if it is relative and the folder does."""
    if os.name == "nt" and path[:1] == path[2:3] == "/":  # Git Bash's /c/Users
        path = f"{path[1]}:{path[2:]}"
    joined = os.path.join(folder, path)
    if not path or UNKNOWN in joined or len(joined) > MOST_LENGTH:
        return UNKNOWN
    return os.path.normpath(joined)


def with_globs_expanded(arguments: list[str], folder: str) -> list[str]:
    expanded = []
    for argument in arguments:
        if isinstance(argument, Glob) and absolute(argument, folder) != UNKNOWN:
            expanded += _matches(argument.pattern, folder) or [_unmatched(argument)]
        else:
            expanded.append(argument)
    return expanded


def _matches(pattern: str, folder: str) -> list[str]:
    from glob import iglob

    try:
        return sorted(islice(iglob(pattern, root_dir=folder), MOST_FILES))
    except (ValueError, RecursionError):
        return []


def _unmatched(argument: str) -> str:
    # The shell passes it on as it is. `app/[id]/page.tsx` is then a real name, but `*.log` is none.
    return argument + UNKNOWN if "*" in argument else str(argument)


def paths_under(folder: str, levels: int = MOST_LENGTH) -> list[str]:
    """Relative to it, the nearest first, and only so many that a hook stays quick."""
    found: list[str] = []
    pending = [("", 1)]
    for parent, level in pending:
        if len(found) >= MOST_FILES or level > levels:
            break
        try:
            with os.scandir(os.path.join(folder, parent)) as entries:
                for entry in islice(entries, MOST_FILES):
                    found.append(os.path.join(parent, entry.name))
                    if entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
                        pending.append((found[-1], level + 1))
        except (OSError, ValueError):
            continue
    return found

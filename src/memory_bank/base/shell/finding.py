"""What `find` would find, and run on it."""

import os

from memory_bank.base.shell.expansion import UNKNOWN, absolute, paths_under

RUNNING = ("-exec", "-execdir", "-ok", "-okdir")
ACTIONS = (*RUNNING, "-delete", "-print", "-print0")
TESTS = ("-name", "-iname", "-path", "-type", "-maxdepth", "-mindepth")


def commands_run(arguments: list[str]) -> list[list[str]]:
    commands: list[list[str]] = []
    inside = False
    for word in arguments:
        if inside and word not in (";", "+"):
            commands[-1].append(word)
        else:
            inside = word in RUNNING
            if inside:
                commands.append([])
    return commands


def found_by(arguments: list[str], folder: str) -> list[str]:
    """Nothing, if it has a test other than by name, type and depth."""
    words = iter(arguments)
    starts: list[str] = []
    tests: list[tuple[str, str, bool]] = []
    expected = True
    for word in words:
        if word in ACTIONS:
            break
        if word in TESTS:
            tests.append((word, next(words, ""), expected))
        elif word.startswith(("-", "(")) and word not in ("-not", "-depth"):
            return []
        elif not word.startswith(("-", "!")):
            starts.append(word)
        expected = word not in ("!", "-not")
    limits = [int(value[:4]) for test, value, _ in tests if test == "-maxdepth" and value.isdecimal()]
    found = []
    for start in starts or ["."]:
        top = absolute(start, folder)
        if top == UNKNOWN:
            continue
        for below in ["", *paths_under(top, *limits[:1])]:
            path = os.path.join(start, below) if below else start
            depth = below.count(os.sep) + 1 if below else 0
            if all(_passes(test, value, path, depth, folder) == wish for test, value, wish in tests):
                found.append(path)
    return found


def _passes(test: str, value: str, path: str, depth: int, folder: str) -> bool:
    from fnmatch import fnmatchcase

    if test == "-name":
        return fnmatchcase(os.path.basename(path), value)
    if test == "-iname":
        return fnmatchcase(os.path.basename(path).lower(), value.lower())
    if test == "-path":
        return fnmatchcase(path.replace(os.sep, "/"), value)
    if test == "-type":
        is_of_type = {"d": os.path.isdir, "f": os.path.isfile}.get(value, os.path.islink)
        return is_of_type(os.path.join(folder, path))
    return test == "-maxdepth" or (value.isdecimal() and depth >= int(value[:4]))

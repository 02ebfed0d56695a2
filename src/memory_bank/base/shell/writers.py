"""The files that one command creates, changes, moves or deletes."""

import os
from collections.abc import Callable
from itertools import pairwise

from memory_bank.base.globs import is_glob
from memory_bank.base.shell.expansion import UNKNOWN, Glob, absolute, paths_under, with_globs_expanded
from memory_bank.base.shell.finding import found_by
from memory_bank.base.shell.programs import GIT_OPTIONS, after_options

PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
# PowerShell's parameters take a value, but for these.
SWITCHES = "-force -recurse -append -nonewline -noclobber -passthru -whatif -verbose -confirm"
PATH_PARAMETERS = ("-path", "-literalpath", "-filepath")
TARGETS = ("-destination", "-newname")
POWERSHELL_ALIASES = {"rm": "remove-item", "cp": "copy-item", "mv": "move-item", "tee": "tee-object"}

Writer = Callable[[list[str], str], list[str]]  # from a command's arguments and its folder


class Arguments:
    """A command's arguments, parted into options and operands."""

    def __init__(self, words: list[str], with_value: str = "") -> None:
        self.options: dict[str, str] = {}
        self.operands: list[str] = []
        valued = with_value.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word.startswith("--"):
                name, _, value = word.partition("=")
                self.options[name] = next(rest, "") if word in valued else value
            elif word.startswith("-"):
                for end, letter in enumerate(word[1:], start=2):
                    self.options["-" + letter] = ""
                    if "-" + letter in valued:
                        self.options["-" + letter] = word[end:] or next(rest, "")
                        break
            else:
                self.operands.append(word)

    def has(self, *options: str) -> bool:
        return any(option in self.options for option in options)


def written_by(program: str, words: list[str], folder: str) -> list[str]:
    """As absolute paths, some of which may be UNKNOWN."""
    if program == "git":
        return _git(words, folder)
    if program in POWERSHELL_ALIASES and any(word.lower() in PATH_PARAMETERS + TARGETS for word in words):
        program = POWERSHELL_ALIASES[program]
    writer = WRITERS.get(program) or WINDOWS_WRITERS.get(program.lower())
    if not writer:
        return []
    if program in WRITERS and program != "find":  # the others read wildcards themselves
        words = with_globs_expanded(words, folder)
    return [absolute(path, folder) for path in writer(words, folder)]


def patched_by(patch: str) -> list[str]:
    return [line.partition(": ")[2].strip() for line in patch.splitlines() if line.startswith(PATCH_HEADS)]


def _is_folder(path: str, folder: str) -> bool:
    return os.path.basename(path) in (".", "..") or os.path.isdir(absolute(path, folder))


def _files(paths: list[str], folder: str) -> list[str]:
    return [path for path in paths if not _is_folder(path, folder)]


def _operands(with_value: str) -> Writer:
    return lambda words, folder: _files(Arguments(words, with_value).operands, folder)


def _remove(words: list[str], folder: str) -> list[str]:
    arguments = Arguments(words)
    if arguments.has("-r", "-R", "--recursive"):
        return arguments.operands
    return _files(arguments.operands, folder)


def _sed(words: list[str], folder: str) -> list[str]:
    words = ["-i" if word.startswith("-i") else word for word in words if word]  # BSD's is `-i ''`
    arguments = Arguments(words, "-e -f -l --expression --file")
    if not arguments.has("-i", "--in-place"):
        return []
    if arguments.has("-e", "-f", "--expression", "--file"):
        return _files(arguments.operands, folder)
    start = 2 if words[:1] == ["-i"] and arguments.operands[:1] in ([".bak"], [".orig"]) else 1
    return _files(arguments.operands[start:], folder)


def _perl(words: list[str], folder: str) -> list[str]:
    words = [word.partition(".")[0] if word.startswith(("-i.", "-pi.")) else word for word in words]
    arguments = Arguments(words, "-e -E -I -M -m")
    if not arguments.has("-i") or not arguments.has("-e", "-E"):
        return []
    return _files(arguments.operands, folder)


def _dd(words: list[str], _folder: str) -> list[str]:
    return [word.removeprefix("of=") for word in words if word.startswith("of=")]


def _output(*options: str) -> Writer:
    def named(words: list[str], _folder: str) -> list[str]:
        given = Arguments(words, " ".join(options)).options
        return [given[option] for option in options if given.get(option, "-") != "-"]

    return named


def _find(words: list[str], folder: str) -> list[str]:
    return _files(found_by(words, folder), folder) if "-delete" in words else []


def _transfers(words: list[str], folder: str) -> list[tuple[str, str]]:
    """Each source, with the path that it gets."""
    arguments = Arguments(words, "-t -S -m -o -g --target-directory --suffix --mode")
    sources = arguments.operands
    target = arguments.options.get("-t") or arguments.options.get("--target-directory")
    if not target:
        if len(sources) < 2:
            return []
        target = sources.pop()
        into_folder = len(sources) > 1 or target.endswith(("/", os.sep)) or _is_folder(target, folder)
        if not into_folder or arguments.has("-T", "--no-target-directory"):
            return [(sources[0], target)]
    return [(source, os.path.join(target, os.path.basename(source.rstrip("/\\")))) for source in sources]


def _copy(words: list[str], folder: str) -> list[str]:
    written = []
    for source, target in _transfers(words, folder):
        if _is_folder(source, folder) and _is_folder(target, folder):  # what else is there stays
            copies = [os.path.join(target, path) for path in paths_under(absolute(source, folder))]
            written += _files(copies, folder)
        else:
            written += _files([target], folder)
    return written


def _install(words: list[str], folder: str) -> list[str]:
    return [] if "-d" in words else _copy(words, folder)


def _link(words: list[str], folder: str) -> list[str]:
    if len(Arguments(words).operands) == 1:
        words = [*words, "."]
    return [target for _, target in _transfers(words, folder)]


def _move(words: list[str], folder: str) -> list[str]:
    return [path for transfer in _transfers(words, folder) for path in transfer]


def _git(words: list[str], folder: str) -> list[str]:
    verb, *rest = after_options(words, GIT_OPTIONS) or [""]
    if verb not in ("rm", "mv", "restore", "checkout"):
        return []
    rest = with_globs_expanded(rest, folder)
    for option, value in pairwise(words[: words.index(verb)]):
        if option == "-C":
            folder = absolute(value, folder)
    paths = [absolute(path, folder) for path in _git_paths(verb, rest, folder)]
    # `git restore .` writes only files that differ, and which they are is not known here.
    return [path for path in paths if verb == "rm" or path != absolute(".", folder)]


def _git_paths(verb: str, words: list[str], folder: str) -> list[str]:
    arguments = Arguments(words, "-s --source")
    if arguments.has("-n", "--dry-run", "--cached", "-b", "-B"):
        return []
    if arguments.has("-S", "--staged") and not arguments.has("-W", "--worktree"):
        return []
    if verb == "mv":
        return _move(words, folder)
    if verb != "checkout":
        return arguments.operands
    if "--" in words:
        return words[words.index("--") + 1 :]
    return [path for path in arguments.operands if os.path.isfile(absolute(path, folder))]


def _windows_operands(words: list[str], folder: str) -> list[str]:
    """The paths that a PowerShell or cmd command names, with the destination last."""
    paths: list[str] = []
    unnamed: list[str] = []
    destination: list[str] = []
    rest = iter(words)
    for word in rest:
        name = word.lower()
        if name == "-whatif":
            return []
        if name in PATH_PARAMETERS:
            paths.append(next(rest, ""))
        elif name in TARGETS:
            destination.append(next(rest, ""))
        elif name.startswith("-"):
            if ":" not in name and not any(switch.startswith(name) for switch in SWITCHES.split()):
                next(rest, "")
        elif len(name) != 2 or not name.startswith("/"):  # not cmd's /q
            unnamed.append(word)
    listed = [path for word in paths + unnamed for path in word.split(",") if path]
    return with_globs_expanded([_windows_path(path) for path in listed + destination], folder)


def _windows_path(word: str) -> str:
    path = word.replace("\\", "/")
    if not is_glob(path) or UNKNOWN in path:
        return path
    wildcard = Glob(path)  # the command expands it, even if it is quoted
    wildcard.pattern = path
    return wildcard


def _windows_write(words: list[str], folder: str) -> list[str]:
    if "directory" in (word.lower() for word in words):
        return []
    return _files(_windows_operands(words, folder)[:1], folder)


def _windows_copy(words: list[str], folder: str) -> list[str]:
    return _copy(_windows_operands(words, folder), folder)


def _windows_move(words: list[str], folder: str) -> list[str]:
    return _move(_windows_operands(words, folder), folder)


def _windows_rename(words: list[str], folder: str) -> list[str]:
    paths = _windows_operands(words, folder)
    return [paths[0], os.path.join(os.path.dirname(paths[0]), paths[1])] if len(paths) == 2 else []


WRITERS: dict[str, Writer] = {
    "rm": _remove,
    "rimraf": lambda words, _folder: Arguments(words).operands,
    "unlink": _operands(""),
    "tee": _operands(""),
    "sponge": _operands(""),
    "touch": _operands("-r -d -t --reference --date"),
    "truncate": _operands("-s -r --size --reference"),
    "sed": _sed,
    "gsed": _sed,
    "perl": _perl,
    "dd": _dd,
    "curl": _output("-o", "--output"),
    "wget": _output("-O", "--output-document"),
    "sort": _output("-o", "--output"),
    "find": _find,
    "cp": _copy,
    "install": _install,
    "ln": _link,
    "mv": _move,
}
WINDOWS_WRITERS: dict[str, Writer] = {
    **dict.fromkeys(("remove-item", "ri", "del", "erase", "rd", "rmdir"), _windows_operands),
    **dict.fromkeys(("set-content", "add-content", "clear-content", "out-file"), _windows_write),
    **dict.fromkeys(("new-item", "ni", "tee-object"), _windows_write),
    **dict.fromkeys(("copy-item", "copy"), _windows_copy),
    **dict.fromkeys(("move-item", "move"), _windows_move),
    **dict.fromkeys(("rename-item", "ren"), _windows_rename),
}

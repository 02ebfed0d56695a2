"""What a shell line would run and write, without running it."""

import os
from itertools import takewhile

from memory_bank.base.folders import Environment, home_folder
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.shell import programs
from memory_bank.base.shell.expansion import (
    MOST_LENGTH,
    UNKNOWN,
    Glob,
    absolute,
    arguments_of,
    with_globs_expanded,
)
from memory_bank.base.shell.finding import commands_run, found_by
from memory_bank.base.shell.matching import runs
from memory_bank.base.shell.syntax import Command, Part, Word, parse
from memory_bank.base.shell.writers import patched_by, written_by

__all__ = ["Effects", "effects_of", "runs"]

MOST_WORK = 20_000  # in words and paths, so that loops and variables cannot multiply a line without end
WORK_OF_A_SEARCH = 2000
WORK_OF_A_GLOB = 50
MOST_DEPTH = 30
MOST_TURNS = 50
PIPES = ("|", "|&")
DECLARERS = ("export", "local", "declare", "readonly")
CONTAINER_TOOLS = ("docker", "podman", "kubectl", "oc")  # what they start writes somewhere else
LOOPS = ("for", "select")


class Effects(NamedTuple):
    commands: list[list[str]]  # a wrapper, and what it starts, are a command each
    writes: list[str]  # absolute; a folder stands for everything in it


def effects_of(line: str, folder: str, env: Environment) -> Effects:
    """Every branch counts as taken. What only running the line would tell is left out."""
    walk = _Walk(home_folder(env))
    walk.script(parse(line, os.name == "nt"), _Shell(folder, dict(env)))
    writes = [path for path in dict.fromkeys(walk.writes) if path != UNKNOWN and not _is_device(path)]
    return Effects(walk.commands, writes)


def _is_device(path: str) -> bool:
    in_devices = path.startswith("/dev/") and not path.startswith("/dev/shm/")
    return in_devices or (os.name == "nt" and path.lower().endswith(("\\nul", "\\dev\\null")))


class _Shell:
    """What a command can change for those that follow it."""

    def __init__(self, folder: str, variables: dict[str, str]) -> None:
        self.folder = folder
        self.variables = variables
        self.pushed: list[str] = []

    def child(self) -> "_Shell":
        return _Shell(self.folder, dict(self.variables))

    def change_folder(self, program: str, arguments: list[str], home: str) -> None:
        named = [word for word in arguments if not word.startswith("-") and word != "/d"]
        if program in ("popd", "pop-location"):
            target = self.pushed.pop() if self.pushed else UNKNOWN
        elif "-" in arguments:
            target = self.variables.get("OLDPWD", UNKNOWN)
        else:
            target = with_globs_expanded(named[:1], self.folder)[0] if named else home
        if program in ("pushd", "push-location"):
            self.pushed.append(self.folder)
        self.variables["OLDPWD"] = self.folder
        self.folder = absolute(target, self.folder)


class _Stream:
    """What a command prints, or is fed."""

    def __init__(self, text: str = UNKNOWN, lister: list[str] | None = None) -> None:
        self.text = text
        self.lister = lister  # a command that prints paths, which are looked up only if they are used

    def read(self, folder: str) -> str:
        if not self.lister:
            return self.text
        program, *arguments = self.lister
        if program == "find":
            return "\n".join(found_by(arguments, folder)) or UNKNOWN
        words = [word for word in arguments if not word.startswith("-")]
        return " ".join(with_globs_expanded(words, folder))


class _Walk:
    def __init__(self, home: str) -> None:
        self.home = home
        self.commands: list[list[str]] = []
        self.writes: list[str] = []
        self.work = 0
        self.depth = 0

    def script(self, commands: list[Command], shell: _Shell) -> _Stream:
        printed = _Stream()
        number = 0
        self.depth += 1
        while number < len(commands) and self.work < MOST_WORK and self.depth < MOST_DEPTH:
            command = commands[number]
            number += 1
            if _first_word(command) in LOOPS and len(command.words) > 1:
                end = _end_of_loop(commands, number)
                self._loop(command, commands[number:end], shell)
                number = end
            else:
                printed = self._command(command, shell, printed if command.joint in PIPES else _Stream())
        self.depth -= 1
        return printed

    def _loop(self, head: Command, body: list[Command], shell: _Shell) -> None:
        values = with_globs_expanded(self._arguments(head.words[3:], shell), shell.folder)
        for value in values[:MOST_TURNS] or [UNKNOWN]:
            self.work += 1 + len(body)
            shell.variables[head.words[1].written] = value
            self.script(body, shell)

    def _command(self, command: Command, shell: _Shell, fed: _Stream) -> _Stream:
        self.work += 1
        for redirection in command.redirections:
            if redirection.operator.startswith("<<"):
                fed = _Stream(self._text(redirection.target, shell))
                continue
            targets = self._arguments([redirection.target], shell)
            if ">" in redirection.operator and not redirection.copies_a_stream:
                self._write(with_globs_expanded(targets, shell.folder), shell)
        if command.bracket:
            self.script(command.group, shell.child() if command.bracket == "(" else shell)
        assignments = list(takewhile(lambda word: programs.is_assignment(word.written), command.words))
        words = command.words[len(assignments) :]
        if _first_word(command) in DECLARERS:
            declared = [self._assign(word, shell) for word in words if programs.is_assignment(word.written)]
            return self._run([words[0].written, *declared], shell, fed)
        # An assignment before a command is for that command alone.
        scope = shell.child() if assignments and words else shell
        for word in assignments:
            self._assign(word, scope)
        return self._run(self._arguments(words, shell), scope, fed)

    def _assign(self, word: Word, shell: _Shell) -> str:
        assignment = self._text(word, shell)
        name, _, value = assignment.partition("=")
        if word.written.startswith(f"{name}=~/"):
            value = self.home + value[1:]
        known = len(value) < MOST_LENGTH and not name.endswith("+")
        shell.variables[name.rstrip("+")] = value if known else UNKNOWN
        return assignment

    def _run(self, command: list[str], shell: _Shell, fed: _Stream) -> _Stream:
        if not command or self.depth >= MOST_DEPTH or self.work >= MOST_WORK:
            return _Stream()
        self.work += len(command)
        self.commands.append([word.replace(UNKNOWN, "$") for word in command])
        program = programs.program_name(command[0])
        arguments = command[1:]
        if "-delete" in arguments:
            self.work += WORK_OF_A_SEARCH
        self.work += sum(WORK_OF_A_GLOB for word in arguments if isinstance(word, Glob))
        self.depth += 1
        self._run_started(program, command, shell, fed)
        self.depth -= 1
        if program.lower() in ("cd", "pushd", "popd", "set-location", "push-location", "pop-location"):
            shell.change_folder(program.lower(), arguments, self.home)
        elif program in ("read", "unset"):
            shell.variables.update(dict.fromkeys(arguments, UNKNOWN))
        elif program in ("apply_patch", "applypatch"):
            self._write(patched_by(arguments[0] if arguments else fed.text), shell)
        elif written := written_by(program, arguments, shell.folder):
            self.work += len(written)
            self.writes += written
        return _printed(program, arguments, shell.folder, fed)

    def _run_started(self, program: str, command: list[str], shell: _Shell, fed: _Stream) -> None:
        script = programs.script_of(command)
        if script is None and program in (*programs.SHELLS, "source", "."):
            script_file = programs.after_options(command[1:], "-o")
            if "-n" in command:  # only checks the syntax
                return
            if script_file and "-s" not in command:
                self._run(script_file, shell.child(), _Stream())
            else:
                script = fed.read(shell.folder)
        if script is not None:
            self.work += len(script) // 10
            for_windows = os.name == "nt" or program in (*programs.POWERSHELLS, "cmd")
            self.script(parse(script, for_windows), shell if program == "eval" else shell.child())
        elif program == "find":
            for action in commands_run(command):
                self._run_on(action, "{}", _Stream(lister=["find", *command[1:]]), shell)
        elif started := programs.wrapped(command):
            options = command[: -len(started)]
            if program == "xargs":
                marker = _value_of(options, "-I")
                self._run_on(started if marker else [*started, "{}"], marker or "{}", fed, shell)
            elif program in CONTAINER_TOOLS:
                self._run(started, _Shell(UNKNOWN, {}), fed)
            elif folder := _value_of(options, "-C", "--chdir", "--directory", "--dir", "--cwd"):
                self._run(started, _Shell(absolute(folder, shell.folder), dict(shell.variables)), fed)
            else:
                self._run(started, shell, fed)

    def _run_on(self, command: list[str], marker: str, paths: _Stream, shell: _Shell) -> None:
        """Runs a command of `find` or `xargs`, in which the marker stands for each of the paths."""
        before = len(self.writes)
        self._run([word.replace(marker, UNKNOWN) for word in command], shell.child(), _Stream())
        if UNKNOWN not in self.writes[before:]:
            return
        self.work += WORK_OF_A_SEARCH
        for path in paths.read(shell.folder).split():
            self._run([word.replace(marker, path) for word in command], shell.child(), _Stream())

    def _write(self, paths: list[str], shell: _Shell) -> None:
        self.writes += [absolute(path, shell.folder) for path in paths]

    def _arguments(self, words: list[Word], shell: _Shell) -> list[str]:
        return [
            argument
            for word in words
            for argument in arguments_of(word, lambda part: self._value(part, shell), self.home)
        ]

    def _text(self, word: Word, shell: _Shell) -> str:
        return "".join(self._value(part, shell) for part in word.parts)

    def _value(self, part: Part, shell: _Shell) -> str:
        if self.work >= MOST_WORK:
            return UNKNOWN
        if part.script is not None:
            printed = self.script(part.script, shell.child())
            value = printed.text.rstrip("\n") if len(part.script) == 1 else UNKNOWN
        elif part.is_variable:
            value = shell.folder if part.text == "PWD" else shell.variables.get(part.text, UNKNOWN)
        else:
            value = part.text
        self.work += len(value) // 20
        return value


def _printed(program: str, arguments: list[str], folder: str, fed: _Stream) -> _Stream:
    if program in ("find", "echo"):
        return _Stream(lister=[program, *arguments])
    if program == "cat" and not arguments:
        return fed
    if program == "pwd":
        return _Stream(folder)
    if program == "which" and len(arguments) == 1:
        return _Stream(os.path.join(UNKNOWN, arguments[0]))
    if program == "git" and arguments == ["rev-parse", "--show-toplevel"]:
        while not os.path.exists(os.path.join(folder, ".git")):
            if folder == os.path.dirname(folder):
                return _Stream()
            folder = os.path.dirname(folder)
        return _Stream(folder)
    return _Stream()


def _value_of(words: list[str], *options: str) -> str:
    for word, following in zip(words, [*words[1:], ""], strict=True):
        for option in options:
            if word == option:
                return following
            if word.startswith(option if len(option) == 2 else option + "="):
                return word.removeprefix(option).removeprefix("=")
    return ""


def _first_word(command: Command) -> str:
    return command.words[0].written if command.words else ""


def _end_of_loop(commands: list[Command], start: int) -> int:
    open_loops = 0
    for number in range(start, len(commands)):
        open_loops += commands[number].keywords.count("do")
        if _first_word(commands[number]) == "done":
            open_loops -= 1
            if open_loops <= 0:
                return number
    return len(commands)

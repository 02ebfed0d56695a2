"""A shell line's steps as they were written, their pipes, and the program that each command really runs."""

from functools import lru_cache

from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.shell import programs
from memory_bank.base.shell.syntax import Command, Redirection, Word, parse

MOST_CHARACTERS = 20_000
MOST_DEPTH = 5
OPTIONS_WITH_VALUE = f"{programs.RUNNER_OPTIONS} -I -n -u"


class Step(NamedTuple):
    """A pipeline."""

    joint: str  # what ties it to the step before: `&&`, `||`, `;` or `&`
    commands: list[str]


@lru_cache(maxsize=64)  # a line is asked about many times over
def _parsed(line: str) -> list[Command]:
    return parse(line[:MOST_CHARACTERS], backslash_paths=True)


def steps_of(line: str) -> list[Step]:
    """As written: what is in brackets or given to another shell stays one command."""
    steps: list[Step] = []
    for command in _parsed(line):
        # `:` follows a command left running, whose status is not the line's.
        text = line[command.start : command.end].replace("\\\n", " ") or ":"
        if command.joint in ("|", "|&") and steps:
            steps[-1].commands.append(text)
        else:
            steps.append(Step(command.joint, [text]))
    return steps


def opened_steps(line: str, depth: int = 0) -> list[Step]:
    """With the steps inside brackets and `bash -c` in their place, each piped as the whole was."""
    steps = []
    for step in steps_of(line):
        script = _script_in(step.commands[0])
        if not script or depth == MOST_DEPTH:
            steps.append(step)
            continue
        for number, inner in enumerate(opened_steps(script, depth + 1)):
            joint = step.joint if number == 0 else inner.joint
            steps.append(Step(joint, inner.commands + step.commands[1:]))
    return steps


def _script_in(command: str) -> str:
    if command.startswith(("(", "{")) and (group := _parsed(command)[0].group):
        return command[group[0].start : group[-1].end]
    words = words_of(command)
    script = programs.script_of(words) if words else None
    if script and "pipefail" in words:
        return f"set -o pipefail; {script}"
    return script or ""


def _outputs(commands: list[Command]) -> list[Redirection]:
    """The redirections of output, in the order in which they are written."""
    found = []
    for command in commands:
        found += _outputs(command.group)
        found += [redirection for redirection in command.redirections if ">" in redirection.operator]
    return sorted(found, key=lambda redirection: redirection.start)


def without_redirections(command: str) -> str:
    for redirection in reversed(_outputs(_parsed(command))):
        command = command[: redirection.start].rstrip() + command[redirection.end :]
    return command


def writes_a_file(command: str) -> bool:
    targets = [output.target.written for output in _outputs(_parsed(command)) if not output.copies_a_stream]
    return any("/dev/" not in target for target in targets)


def words_of(command: str) -> list[str]:
    """The program's bare name and its arguments, without whatever only starts it."""
    parsed = _parsed(command)
    words = programs.after_assignments([_unquoted(word) for word in parsed[0].words]) if parsed else []
    for _ in range(MOST_DEPTH):
        started = programs.wrapped(words) if words else None
        if started is None:
            break
        words = started
    return [programs.program_name(words[0]), *words[1:]] if words else []


def _unquoted(word: Word) -> str:
    written = word.written
    return written[1:-1] if written[0] in "'\"" and written.endswith(written[0]) else written


def after_options(words: list[str]) -> list[str]:
    return programs.after_options(words, OPTIONS_WITH_VALUE)

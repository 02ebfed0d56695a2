"""What a tool call gives recall to go on: the files that it touched, and what it printed if it failed."""

import os
import re

from memory_bank.bank.workspace import Workspace
from memory_bank.context.moment import Moment
from memory_bank.context.named_files import files_named_in

READERS = r"(?:^|[;&(\n])\s*(?:cat|bat|[ef]?grep|rg|head|tail|sed|awk|diff)\s"


def failure_of(moment: Moment) -> str:
    """The output of a command that failed. Taking a command apart is slow, so plain cases come first."""
    command = moment.command
    status_may_be_hidden = moment.exit_failed is None or "|" in command or "$?" in command
    if not moment.output or not (moment.exit_failed or status_may_be_hidden):
        return ""
    if moment.exit_failed and not re.search(READERS, command):
        return moment.output
    from memory_bank.base.error_words import sounds_wrong

    if not sounds_wrong(moment.output):
        return ""
    from memory_bank.history.outcomes import shows_a_failure

    return moment.output if shows_a_failure(command, moment.exit_failed, moment.output) else ""


def files_of(ws: Workspace, moment: Moment) -> list[str]:
    """Codex has no tool for reading: it names files in shell commands."""
    folder = os.path.join(ws.cwd, moment.workdir)
    paths = [_placed(folder, path) for path in moment.paths]
    for command in _commands(moment.command):
        if command.startswith(("cd ", "pushd ")):
            folder = _entered(folder, command)
        else:
            paths += [_placed(folder, path) for path in files_named_in(ws._replace(cwd=folder), command)]
    return list(dict.fromkeys(paths))


def _commands(line: str) -> list[str]:
    if "cd " not in line and "pushd " not in line:
        return [line]
    from memory_bank.history.shell_line import opened_steps

    return [command for step in opened_steps(line) for command in step.commands]


def _entered(folder: str, command: str) -> str:
    """A client whose shell lives on reports the folder after the `cd`, so its target may not be there."""
    from memory_bank.history.shell_line import words_of

    target = os.path.join(folder, os.path.expanduser(words_of(command)[-1]))
    return os.path.normpath(target) if os.path.isdir(target) else folder


def _placed(folder: str, path: str) -> str:
    """Left as it is if the folder does not have it: recall then looks from the project's top."""
    placed = os.path.join(folder, path)
    return placed if os.path.exists(placed) else path

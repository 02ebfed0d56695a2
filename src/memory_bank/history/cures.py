"""Telling a failure that a command, a flag or a variable cured from the ordinary loop of edit and retry."""

import re

from memory_bank.base.markdown import code_span, shorten
from memory_bank.history import outcomes
from memory_bank.history.evidence import Failure
from memory_bank.history.failures import RUNS_LESS, SETS_VARIABLES
from memory_bank.history.shell_line import opened_steps, words_of, writes_a_file

# After more commands than this, any of them may be why it passed.
MOST_COMMANDS_BETWEEN = 12
QUOTED_BYTES = 120
# Edited beside a cure: to declare what was installed, or to write it down.
NOT_SOURCE = r"(?:.*/)?(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|Gemfile|go\.mod|.*\.md)"
# Patterns over a command's words, from the program's name on.
EDITS = (
    r"(?:sed|perl) (?:.* )?-\w*i|patch |apply_patch|git (?:apply|stash|checkout|switch|restore|reset)"
    r"|(?:python[\d.]*|node|ruby) (?:-[ce]? |-$|<<)|(?:git )?mv |git revert"
    r"|(?:\S+ ){0,3}(?:\w*fmt|format|prettier|black|isort)\b|.*(?: --|:)(?:fix|write)\b"
)
CURES_NOTHING = r"(?:curl|wget|open|code|cd|sleep|gh(?! auth)|git (?:add|commit|push|tag|branch))\b"
BUILDS = r"\b(?:build|compile)\b|^make$"
# These change what is printed, edit files, or get round the check that failed.
IDLE_FLAG = (
    r"-[vqxsfu]+|--(?:verbose|quiet|silent|debug|tb|reporter|(?:no-)?color|fix|write|update\S*"
    r"|no-verify|force\S*|dry-run)"
)


def cure_of(failure: Failure) -> str:
    """A line with the error and what cured it, or nothing."""
    if not failure["passed"] or not failure["error"] or _was_edited(failure):
        return ""
    error = _quoted(failure["error"])
    steps = []
    if failure["later_commands"] <= MOST_COMMANDS_BETWEEN:
        others = [line for line in failure["ran"] if not _is_another_try(line, failure["text"])]
        steps = [_quoted(line) for line in others if _may_cure(line)]
    if _is_run_differently(failure):
        passed = code_span(failure["passed"])
        if steps:
            return f"{error} was cured by running {', '.join(steps)} and then {passed}"
        return f"{error} was cured by running it as {passed}"
    if steps:
        return f"{error} was cured by running {', '.join(steps)} before {_quoted(failure['passed'])}"
    return ""


def _quoted(text: str) -> str:
    return code_span(shorten(text, QUOTED_BYTES))


def _commands(line: str) -> list[str]:
    return [command for step in opened_steps(line) for command in step.commands]


def _matches(pattern: str, command: str) -> bool:
    return bool(re.match(pattern, " ".join(words_of(command))))


def _was_edited(failure: Failure) -> bool:
    """An edit after which it failed in the same way was not the cure."""
    edits_may_count = failure["edited"] or failure["error_now"] != failure["error"]
    if edits_may_count and not all(re.fullmatch(NOT_SOURCE, path) for path in failure["files"]):
        return True
    lines = [*failure["ran"], _steps_before(failure)]
    commands = [command for line in lines for command in _commands(line)]
    return any(_matches(EDITS, command) or writes_a_file(command) for command in commands)


def _steps_before(failure: Failure) -> str:
    """What the line that passed did before the command that had failed."""
    before, joint, _ = failure["passed"].partition(f" && {failure['text']}")
    return before if joint else ""


def _is_another_try(line: str, failed: str) -> bool:
    return words_of(line)[:3] == words_of(failed)[:3]


def _may_cure(line: str) -> bool:
    def may(command: str) -> bool:
        if re.match(SETS_VARIABLES, command):
            return True
        purpose = outcomes.purpose(command)
        if purpose == "check":
            return bool(re.search(BUILDS, command))
        return purpose == "other" and not _matches(CURES_NOTHING, command)

    return any(map(may, _commands(line)))


def _is_run_differently(failure: Failure) -> bool:
    """With a flag, a variable, another program or a step before it."""
    if before := _steps_before(failure):
        return _may_cure(before)
    added = [word for word in failure["passed"].split() if word not in failure["text"].split()]
    return any(not re.fullmatch(f"{IDLE_FLAG}|{RUNS_LESS}", word.partition("=")[0]) for word in added)

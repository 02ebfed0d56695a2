"""What a command was for, and how it went. Hooks use this, so it is pure and light."""

import re

from memory_bank.history import verdicts
from memory_bank.history.programs import Purpose, is_aside, purpose_of
from memory_bank.history.shell_line import Step, opened_steps, steps_of, without_redirections, words_of

WEIGHTIEST_FIRST: tuple[Purpose, ...] = ("test", "check", "other", "look")
# At the end of a pipe these succeed, whatever they are given.
PLAIN_FILTERS = ("head", "tail", "tee", "cat", "sort", "uniq", "wc", "cut", "tr", "sed", "awk")
COMPLAINT = r"fatal: |usage: |\S+: .*(?i:no such file|permission denied|not found|(?:illegal|invalid) option)"


def purpose(command: str) -> Purpose:
    """`check` is lint, types or a build. `look` only reads, so that failing is its way of answering."""
    return _weightiest([_purpose(step) for step in opened_steps(command)])


def failed(command: str, exit_failed: bool | None, output: str) -> bool | None:
    """By the exit status where that is the real command's, and otherwise by the output. None is unknown."""
    steps = opened_steps(command)
    purposes = [_purpose(step) for step in steps]
    aim = _weightiest(purposes)
    if aim == "look":
        # What it prints is some file's text, and no verdict on the command.
        if not exit_failed:
            return exit_failed
        return True if verdicts.first_match(verdicts.lines_of(output), COMPLAINT) else None

    work = [number for number, found in enumerate(purposes) if found != "look"]
    checks = [number for number in work if purposes[number] != "other"]
    if exit_failed is False and _success_is_real(steps, checks or work[-1:]):
        return False
    lines = verdicts.lines_of(output)
    main = [step for step, found in zip(steps, purposes, strict=True) if found == aim]
    if exit_failed and _failure_is_real(steps[work[-1] :]):
        # In `pytest && git push`, the tests are not to be blamed for the push.
        later_work_failed = purposes[work[-1]] != aim and _passed(aim, main, lines)
        return None if later_work_failed and not verdicts.says_failed(lines) else True
    if verdicts.says_failed(lines):
        return True
    if len(work) == 1 and (echoed := _echoed_failure(steps[work[0] :], lines)) is not None:
        return echoed
    if _passed(aim, main, lines):
        another_step_may_have_failed = len(work) > 1 and (exit_failed or verdicts.says_crashed(lines))
        return None if another_step_may_have_failed else False
    return True if verdicts.says_crashed(lines) else None


def shows_a_failure(command: str, exit_failed: bool | None, output: str) -> bool:
    """Whether an error in the output is this run's own, as opposed to a log's or a passing test's."""
    verdict = failed(command, exit_failed, output)
    if verdict is not None:
        return verdict
    # No verdict either way: any program may print its error in words of its own.
    steps = opened_steps(command)
    reads = [step for step in steps if purpose_of(step.commands[0]) == "look"]
    return purpose(command) != "look" and all(is_aside(step.commands[0]) for step in reads)


def essence(command: str) -> str:
    """The line without what only shapes its output. A heredoc or a script is cut to its first line."""
    steps = steps_of(command)
    only_looks = purpose(command) == "look"
    line = ""
    for step in steps:
        if _only_narrates(step) and not all(map(_only_narrates, steps)):
            continue
        commands = list(step.commands)
        while (
            len(commands) > 1 and not only_looks and purpose_of(without_redirections(commands[-1])) == "look"
        ):
            commands.pop()
        text = " | ".join(map(_without_plumbing, commands))
        if line:
            line += "; " if step.joint == ";" else f" {step.joint} "
        line += text
        if "\n" in text or "<<" in text:
            break
    return " ".join(line.partition("\n")[0].split())


def diagnostic(output: str) -> str:
    """The first line that says what went wrong, or nothing if there are only summaries."""
    return " ".join(verdicts.first_diagnostic(verdicts.lines_of(output)).split())


def _weightiest(purposes: list[Purpose]) -> Purpose:
    return min(purposes, key=WEIGHTIEST_FIRST.index, default="other")


def _purpose(step: Step) -> Purpose:
    return _weightiest([purpose_of(command) for command in step.commands])


def _program(command: str) -> str:
    return "".join(words_of(command)[:1])


def _success_is_real(steps: list[Step], main: list[int]) -> bool:
    """Whether the line would have failed if one of the steps with these numbers had."""
    options = " ".join(step.commands[0] for step in steps[: main[0]] if _program(step.commands[0]) == "set")
    is_piped = any(purpose_of(steps[number].commands[-1]) != _purpose(steps[number]) for number in main)
    if is_piped and "o pipefail" not in options:
        return False
    if re.match("if |! ", steps[main[-1]].commands[0]):
        return False
    joints_that_stop = ("&&", ";") if re.search(r" -[a-z]*e", options) else ("&&",)
    return all(step.joint in joints_that_stop for step in steps[main[0] + 1 :])


def _failure_is_real(steps: list[Step]) -> bool:
    """Given the last step that does work and those after it: whether none could fail by finding nothing."""
    for step in steps:
        last = step.commands[-1]
        is_plain_filter = len(step.commands) > 1 and _program(last) in PLAIN_FILTERS
        if purpose_of(last) == "look" and not is_plain_filter and not is_aside(last):
            return False
    return True


def _echoed_failure(steps: list[Step], lines: list[str]) -> bool | None:
    """The status that `COMMAND; echo "exit: $?"` printed."""
    if len(steps) < 2 or len(steps[0].commands) > 1 or steps[1].joint != ";":
        return None
    program, *words = words_of(steps[1].commands[0]) or [""]
    before, status, after = " ".join(words).partition("$?")
    if program != "echo" or not status:
        return None
    for line in reversed(lines):
        if found := re.fullmatch(rf"{re.escape(before)}(\d+){re.escape(after)}", line):
            return found[1] != "0"
    return None


def _passed(aim: Purpose, main: list[Step], lines: list[str]) -> bool:
    failures_shown = all(_shows_failures(step, len(lines)) for step in main)
    if aim == "test":
        return verdicts.says_tests_passed(lines, failures_shown)
    # One checker's word says nothing of another, which may fail in silence or out of sight.
    return aim == "check" and failures_shown and verdicts.checks_passed(lines) >= len(main)


def _shows_failures(step: Step, lines_shown: int) -> bool:
    """Whether a failure would have got through the step's filters."""
    for command in step.commands[1:]:
        program = _program(command)
        if program == "head":
            limit = re.search(r"\d+", command)
            if "-c" in command or lines_shown >= (int(limit[0]) if limit else 10):
                return False
        elif program not in ("tail", "tee", "cat") and ("FAIL" in command.upper()) == (" -v" in command):
            return False
    return True


def _only_narrates(step: Step) -> bool:
    command = step.commands[0]
    narrates = _program(command) in ("echo", "printf", "true", ":") or re.fullmatch(
        r"set .*pipefail", command
    )
    return bool(narrates) and _purpose(step) == "look" and not re.match("(?:do|then|else) ", command)


def _without_plumbing(command: str) -> str:
    """Where `cat` or `echo` writes to is the point of it; where a runner's output goes is not."""
    bare = without_redirections(command)
    is_the_point = purpose_of(bare) == "look" and purpose_of(command) == "other"
    return command if is_the_point else bare

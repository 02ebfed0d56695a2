"""Following a conversation's failed commands: which were cured, by what, and which still stand."""

import re
from itertools import pairwise

from memory_bank.base.light_typing import Literal, NamedTuple
from memory_bank.history.evidence import Evidence, Failure, Said, TestRun, Verdict, keep_last

MOST_FAILURES = 20
MOST_ATTEMPTS = 3
# A failed test stands for this many of the user's messages. By then the work has moved on.
TEST_TURNS = 2
# Any other failure stands for this many commands: an agent that goes on has found a way round it.
LATER_COMMANDS = 3
FILLER = ("env", "run", "./...")
# By custom, a project's task of such a name runs its tests along with its other checks.
WHOLE_SUITE = r"\b(?:run|bun|pnpm|yarn|make|just|mvnw?|gradlew?) (?:verify|check|ci|validate)(?!\S)"
SHELLS_OWN_ERROR = r".{0,30}sh:.*(?:no matches found|syntax error|parse error|unmatched)"
# Flags with which a runner passes because it leaves out what failed.
RUNS_LESS = r"-[kmtgp]|--?(?:run|skip|filter|grep|deselect|ignore|exclude|only|test|package|lf|co)[\w-]*"
SETS_VARIABLES = r"(?:export|unset|source|\.) "
VERDICTS: dict[bool | None, Verdict] = {True: "failed", False: "passed", None: "unknown"}


class Run(NamedTuple):
    command: Said
    purpose: Literal["test", "check", "other"]
    failed: bool | None
    error: str


def note_run(evidence: Evidence, run: Run) -> None:
    command = run.command["text"]
    last = evidence["last_test"]
    # Running it again only to look at some of its output says less than the run before did.
    adds_nothing = run.failed is None and last and last["command"] == command and not last["edited"]
    if (run.purpose == "test" or re.search(WHOLE_SUITE, command)) and not adds_nothing:
        evidence["last_test"] = TestRun(
            command=command,
            verdict=VERDICTS[run.failed],
            error=run.error,
            edited=False,
            turn=evidence["turn"],
        )
    is_new = True
    for failure in _uncured(evidence):
        is_same = _same_aim(failure["text"], command)
        is_new = is_new and not is_same
        if is_same and run.failed:
            if run.error == failure["error"]:
                failure["ran"] = []  # none of it helped
            failure.update({"turn": evidence["turn"], "error_now": run.error})
            failure.update({"overtaken": False, "edited": False, "later_commands": 0})
        elif is_same and run.failed is False:
            failure["passed"] = command
        else:
            failure["overtaken"] = failure["overtaken"] or is_same or _overtakes(run, failure)
            if run.failed is False or (run.failed is None and run.purpose == "other"):
                keep_last(failure["ran"], command, MOST_ATTEMPTS)
    if run.failed and is_new:
        evidence["failures"].append(_new_failure(run, evidence["turn"]))
        del evidence["failures"][:-MOST_FAILURES]


def note_edit(evidence: Evidence, path: str) -> None:
    if evidence["last_test"]:
        evidence["last_test"]["edited"] = True
    for failure in _uncured(evidence):
        keep_last(failure["files"], path, MOST_ATTEMPTS * 2)
        failure["edited"] = True


def note_any_command(evidence: Evidence, line: str) -> None:
    """Those that only look count too: trying the same program again is moving on."""
    for failure in _uncured(evidence):
        failure["later_commands"] += 1
        if not failure["is_test"] and _words(line)[:2] == _words(failure["text"])[:2]:
            failure["overtaken"] = True


def note_look(evidence: Evidence, line: str) -> None:
    """Setting a variable does no work of its own, and can still be a cure."""
    if re.fullmatch(f"{SETS_VARIABLES}[^\n;&|]{{1,190}}", line):
        for failure in _uncured(evidence):
            keep_last(failure["ran"], line, MOST_ATTEMPTS)


def forget_results(evidence: Evidence) -> None:
    evidence["last_test"] = None
    for failure in evidence["failures"]:
        failure["overtaken"] = True


def standing(evidence: Evidence) -> list[Failure]:
    """The latest first."""

    def stands(failure: Failure) -> bool:
        turns = evidence["turn"] - failure["turn"]
        if failure["is_test"]:
            return turns <= TEST_TURNS
        is_slip = re.match(SHELLS_OWN_ERROR, failure["error_now"])
        return not is_slip and turns <= 1 and failure["later_commands"] <= LATER_COMMANDS

    return [
        failure for failure in reversed(_uncured(evidence)) if stands(failure) and not failure["overtaken"]
    ]


def _new_failure(run: Run, turn: int) -> Failure:
    return Failure(
        **run.command,
        error=run.error,
        files=[],
        ran=[],
        passed="",
        is_test=run.purpose != "other",
        turn=turn,
        overtaken=False,
        error_now=run.error,
        edited=False,
        later_commands=0,
    )


def _uncured(evidence: Evidence) -> list[Failure]:
    return [failure for failure in evidence["failures"] if not failure["passed"]]


def _same_aim(failed: str, later: str) -> bool:
    """The same command, perhaps with one word changed or something put before or after it."""
    before = failed.split()
    after = later.split()
    prefixed = f" {later}".endswith(f" {failed}")
    same_arguments = len(before) > 1 and before[1:] == after[1:] and after[0].startswith(before[0][:4])
    return prefixed or same_arguments or _without_new_flags(after, before) == before


def _without_new_flags(after: list[str], before: list[str]) -> list[str]:
    """Also without a new long flag's value, unless that may name a part of the tests."""
    kept = []
    for previous, word in pairwise(["", *after]):
        takes_value = re.fullmatch(r"--[\w-]+", previous) and not re.fullmatch(RUNS_LESS, previous)
        is_value = takes_value and previous not in before and not re.search(r"/|\.[a-z]|::|test", word)
        if word in before or not (word[0] == "-" or is_value):
            kept.append(word)
    return kept


def _overtakes(run: Run, failure: Failure) -> bool:
    """Whether a different command is the later word on the same thing."""
    before = _words(failure["text"])
    after = _words(run.command["text"])
    if not failure["is_test"]:
        return before[:2] == after[:2] or (before[:1] == after[:1] and run.failed is False)
    if run.purpose == "other":
        return False
    if re.search(WHOLE_SUITE, run.command["text"]) and run.failed is not None:
        return True
    # A whole suite that passes outranks one test of it that failed, and never the other way round.
    is_part_of_line = any(_words(part) == before for part in re.split("&&|;", run.command["text"]))
    is_much_the_same = run.failed is False and len(set(after) & set(before)) >= 0.6 * len(set(after))
    return set(after) <= set(before) or is_part_of_line or is_much_the_same


def _words(command: str) -> list[str]:
    """Without flags, variables, a leading cd and the program's folder."""
    if command.startswith("cd ") and " && " in command:
        command = command.partition(" && ")[2]
    words = [word for word in command.split() if word[0] != "-" and "=" not in word and word not in FILLER]
    return [word.rpartition("/")[2] for word in words[:1]] + words[1:]

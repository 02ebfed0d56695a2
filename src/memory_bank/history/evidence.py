"""Boiling a conversation's events down to evidence of bounded size. It draws no conclusions."""

import os
import re
from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.block import without_blocks
from memory_bank.base.files import relative
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import REDACTED, clean, redact, secrets_in
from memory_bank.history import speech
from memory_bank.history.events import Event

MOST = {"asked": 12, "rules": 20, "failures": 20, "files": 60, "commands": 5}
MOST_ATTEMPTS = 3
LEAST_GOAL_BYTES = 13  # "yes" and "go on" are no goals
QUARTER_HOUR = 900
# These fail as a way of answering.
LOOKING = (
    "grep",
    "rg",
    "ls",
    "cat",
    "sed",
    "head",
    "tail",
    "find",
    "test",
    "[",
    "diff",
    "which",
    "echo",
    "pwd",
    "wc",
    "git diff",
    "git status",
    "git log",
    "git grep",
    "git show",
)
OUR_COMMAND = r"(?:^|[\s;&|(/\\])memory-bank(?:\.exe)? ([a-z]+)"
ERROR_WORDS = r"(?i)error|fail|fatal|exception|panic|denied|refused|not found|no such|cannot|错误|失败"
NOT_THE_ERROR = (
    r"(?i)\W*(exit(ed with)? code|command exited|process exited|stderr\W*$|traceback \(|\d+ (failed|"
    r"passed|errors?)\b|short test|make.*error \d|npm err.*log)"
)


class Said(TypedDict):
    text: str
    time: float
    key: str  # the same in every fork and copy of the conversation


class Failure(Said):
    error: str
    files: list[str]  # changed since
    ran: list[str]  # since, with success
    passed: str  # the command that passed in the end


class Evidence(TypedDict):
    asked: list[str]  # the first is the goal
    goal_now: str  # the first request since the last `done`
    rules: list[Said]
    failures: list[Failure]
    files: list[str]
    commands: list[str]
    last_words: str
    branch: str
    started: float
    ended: float
    days: list[str]
    closed: bool
    skipped: int


def no_evidence() -> Evidence:
    return Evidence(
        asked=[],
        goal_now="",
        rules=[],
        failures=[],
        files=[],
        commands=[],
        last_words="",
        branch="",
        started=0,
        ended=0,
        days=[],
        closed=False,
        skipped=0,
    )


class Gatherer:
    """Adds events to evidence. A secret that it has seen named is also removed where it stands bare."""

    def __init__(self, evidence: Evidence, roots: Sequence[str], folder: str, home: str) -> None:
        self.evidence = evidence
        self.roots = roots
        self.folder = folder
        self.home = home
        self.secrets: set[str] = set()

    def add(self, event: Event, fallback_time: float) -> None:
        evidence = self.evidence
        if event.kind == "restart":
            evidence.update(no_evidence())
        elif event.kind == "skipped":
            evidence["skipped"] += 1
        elif event.kind == "branch":
            evidence["branch"] = redact(event.text[:100])
        elif event.text:
            self._note_time(event.time or fallback_time)
            match event.kind:
                case "user":
                    self._user(event)
                case "assistant":
                    self._assistant(event)
                case "command":
                    self._command(event)
                case "edit":
                    self._edit(event)

    def _note_time(self, time: float) -> None:
        from memory_bank.base.dates import from_seconds

        evidence = self.evidence
        # In every time zone a day starts on a quarter of an hour, so within one it cannot have changed.
        if int(time) // QUARTER_HOUR != int(evidence["ended"]) // QUARTER_HOUR:
            day = from_seconds(time)[:10]
            if day not in evidence["days"]:
                evidence["days"].append(day)
        evidence["started"] = evidence["started"] or time
        evidence["ended"] = max(evidence["ended"], time)

    def _safe(self, text: str) -> str:
        """Redacted, and without this machine's folders."""
        safe = clean(text)
        if REDACTED in safe and len(self.secrets) < 200:
            self.secrets.update(secret for secret in secrets_in(text) if len(secret) > 5)
        for root in self.roots:
            safe = safe.replace(root + os.sep, "")
        safe = safe.replace(self.home + os.sep, "~/")
        return self.scrubbed(safe)

    def scrubbed(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, REDACTED)
        return text

    def _said(self, text: str, event: Event) -> Said:
        return Said(text=text, time=self.evidence["ended"], key=derived_id(event.id or str(event.time), text))

    def _user(self, event: Event) -> None:
        evidence = self.evidence
        words = self._safe(speech.request_in(speech.own_words(event.text)))
        request = shorten(one_line(words), 400)
        if not request:
            return
        if request not in evidence["asked"]:
            evidence["asked"].append(request)
            del evidence["asked"][1 : 1 - MOST["asked"]]  # the first and the latest stay
        if not evidence["goal_now"] and len(request.encode()) >= LEAST_GOAL_BYTES:
            evidence["goal_now"] = request
        evidence["last_words"] = ""
        known = {rule["text"] for rule in evidence["rules"]}
        evidence["rules"] += [
            self._said(rule, event) for rule in dict.fromkeys(speech.rules_in(words)) if rule not in known
        ]
        del evidence["rules"][: -MOST["rules"]]

    def _assistant(self, event: Event) -> None:
        if words := one_line(self._safe(speech.own_words(event.text[:2000]))):
            self.evidence["last_words"] = shorten(words, 600)

    def _edit(self, event: Event) -> None:
        whole = os.path.normpath(os.path.join(self.folder, event.text[:500]))
        path = one_line(clean(min((relative(whole, root) for root in self.roots), key=len)))
        if os.path.isabs(path) or path.startswith(".memory-bank/"):
            return
        self.evidence["closed"] = False
        _append(self.evidence["files"], path, MOST["files"])
        for failure in self._unfixed():
            _append(failure["files"], path, MOST_ATTEMPTS * 2)

    def _command(self, event: Event) -> None:
        evidence = self.evidence
        if verbs := re.findall(OUR_COMMAND, event.text):
            if "done" in verbs and not event.failed and "--help" not in event.text:
                evidence["closed"] = True
                evidence["goal_now"] = ""
            return
        command = shorten(_essence(self._safe(event.text[:4000])), 200)
        if not command or any(f"{command} ".startswith(f"{looking} ") for looking in LOOKING):
            return
        _append(evidence["commands"], command, MOST["commands"])
        if event.failed:
            self._failed(command, event)
        elif event.failed is False:
            self._passed(command)

    def _failed(self, command: str, event: Event) -> None:
        if any(_same_aim(failure["text"], command) for failure in self._unfixed()):
            return
        output = self._safe(without_blocks(event.output[-100_000:])[-4000:])
        error = shorten(_error_line(output), 200)
        failures = self.evidence["failures"]
        failures.append(Failure(**self._said(command, event), error=error, files=[], ran=[], passed=""))
        del failures[: -MOST["failures"]]

    def _passed(self, command: str) -> None:
        for failure in self._unfixed():
            if _same_aim(failure["text"], command):
                failure["passed"] = command
            else:
                _append(failure["ran"], command, MOST_ATTEMPTS)

    def _unfixed(self) -> list[Failure]:
        return [failure for failure in self.evidence["failures"] if not failure["passed"]]


def _append(items: list[str], item: str, most: int) -> None:
    """Put the item last, once, and keep only the last few."""
    others = [other for other in items if other != item]
    items[:] = [*others, item][-most:]


def _essence(command: str) -> str:
    return re.sub(r"^cd \S+ && | 2>&1| \| (?:head|tail)\b[^|]*$", "", one_line(command))


def _same_aim(failed: str, later: str) -> bool:
    """The same command, perhaps with one word changed or something put before or after it."""
    before = failed.split()
    after = later.split()
    prefixed = f" {later}".endswith(f" {failed}")
    same_arguments = len(before) > 1 and before[1:] == after[1:] and after[0].startswith(before[0][:4])
    flags_added = [word for word in after if word in before or word[0] != "-"] == before
    return prefixed or same_arguments or flags_added


def _error_line(output: str) -> str:
    lines = [line for line in map(one_line, output.split("\n")) if line and not re.match(NOT_THE_ERROR, line)]
    for line in reversed(lines):
        if re.search(ERROR_WORDS, line):
            return line
    return lines[-1] if lines else ""

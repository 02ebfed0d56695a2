"""Boiling a conversation's events down to evidence."""

import os
import re
from collections.abc import Sequence

from memory_bank.bank.block import without_blocks
from memory_bank.base import dates
from memory_bank.base.files import relative
from memory_bank.base.markdown import code_span, one_line, shorten, size
from memory_bank.base.names import derived_id
from memory_bank.base.redact import REDACTED, clean, hide_private, redact, secrets_in
from memory_bank.history import excerpts, failures, outcomes, remarks, speech
from memory_bank.history.events import Event
from memory_bank.history.evidence import Evidence, Message, Said, keep_last, no_evidence

MOST_MESSAGES = 120
MOST_FINDINGS = 8
MOST_FILES = 100
MOST_COMMITS = 40
MOST_TODOS = 40
MOST_STEPS = 5
STEP_BYTES = 110
STEP_ENDINGS = {True: " (failed)", False: "", None: " (result unknown)"}
LONG_COMMAND = 140
MESSAGE_BYTES = 2000
USERS_CODE_BYTES = 700  # a longer block is a paste
FINDING_BYTES = 1200
PLAN_BYTES = 4000
END_CHARACTERS = 50_000  # of a longer text, this much of each end is looked at
QUARTER_HOUR = 900
OUR_COMMAND = r"(?:^|[\s;&|(/\\])memory-bank(?:\.exe)? ([a-z]+)"
LONG_FOLDER = r"(?<![^\s=])/[^\s\"']{50,400}/"  # would crowd the rest of a command out
GIT_COMMIT = r"\bgit\b[^;&|\n]{0,200} commit\b"
MADE_A_COMMIT = r"(?m)^\[[^\n\]]{1,200} ([0-9a-f]{7,40})\] "
PULL_REQUEST = r"https?://[\w./-]{1,200}/(?:pull|pulls|merge_requests|pull-requests)/\d+"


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
        match event.kind:
            case "restart":
                evidence.update(no_evidence())
            case "skipped":
                evidence["skipped"] += 1
            case "gap":
                self._gap()
            case "scripted":
                evidence["scripted"] = True
            case "interrupt":
                self._interrupt(event)
            case "branch":
                self._branch(redact(event.text[:100]))
            case "todos":
                self._todos(event)
            case _ if event.text:
                self._note_time(event.time or fallback_time)
                self._add_text(event)

    def scrubbed(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, REDACTED)
        return text

    def _add_text(self, event: Event) -> None:
        if event.kind == "user":
            self._user(event)
            return
        if command := self.evidence["slash_command"]:
            self.evidence["slash_command"] = ""
            self._request(command)
        match event.kind:
            case "answer":
                self._answer(event)
            case "assistant":
                self._assistant(event)
            case "plan":
                self.evidence["plan"] = shorten(excerpts.flattened(self._safe(event.text)), PLAN_BYTES)
                self.evidence["plan_turn"] = max(self.evidence["turn"], 1)  # it may come with the first
            case "command":
                self._command(event)
            case "edit":
                self._edit(event)

    def _note_time(self, time: float) -> None:
        evidence = self.evidence
        # In every time zone a day starts on a quarter of an hour, so within one it cannot have changed.
        if int(time) // QUARTER_HOUR != int(evidence["ended"]) // QUARTER_HOUR:
            day = dates.from_seconds(time)[:10]
            if day not in evidence["days"]:
                evidence["days"].append(day)
        evidence["started"] = evidence["started"] or time
        evidence["ended"] = max(evidence["ended"], time)

    def _interrupt(self, event: Event) -> None:
        self.evidence["interrupted"] = True
        if event.text:
            self.evidence["doing"] = f"tried {_brief_command(self._safe(event.text))}"

    def _branch(self, branch: str) -> None:
        """Work that was committed on one branch and left there is no part of the work on the next."""
        evidence = self.evidence
        if branch != evidence["branch"] and evidence["all_committed"]:
            evidence.update({"files": [], "commits": [], "all_committed": False, "pull_request": ""})
            failures.forget_results(evidence)
        evidence["branch"] = branch

    def _gap(self) -> None:
        """What was not read may have settled or replaced anything that stood before it."""
        self.evidence.update({"has_gap": True, "findings": [], "steps": [], "todos": [], "plan": ""})
        failures.forget_results(self.evidence)

    def _safe(self, text: str) -> str:
        """Redacted, and without this machine's folders."""
        if len(text) > 2 * END_CHARACTERS:
            text = hide_private(text)  # first, or the cut could part a tag from its text
            text = f"{text[:END_CHARACTERS]}\n…\n{text[-END_CHARACTERS:]}"
        safe = clean(text)
        if REDACTED in safe and len(self.secrets) < 200:
            self.secrets.update(secret for secret in secrets_in(text) if len(secret) > 5)
        for root in self.roots:
            if root in safe:
                safe = safe.replace(f"cd {root} && ", "").replace(root + os.sep, "")
                safe = re.sub(rf"{re.escape(root)}(?![\w.-]*\w)", ".", safe)
        safe = safe.replace(self.home + os.sep, "~/")
        return self.scrubbed(safe)

    def _said(self, text: str, event: Event) -> Said:
        return Said(text=text, time=self.evidence["ended"], key=derived_id(event.id or str(event.time), text))

    def _user(self, event: Event) -> None:
        evidence = self.evidence
        evidence["slash_command"] = ""
        words = self._safe(speech.request_in(speech.own_words(event.text)))
        remarks.note_remarks(evidence, words, lambda text: self._said(text, event))
        if speech.is_slash_command(words):
            evidence["slash_command"] = excerpts.request_excerpt(one_line(words), MESSAGE_BYTES)
        elif request := excerpts.request_excerpt(excerpts.flattened(words, USERS_CODE_BYTES), MESSAGE_BYTES):
            self._request(request)

    def _request(self, request: str) -> None:
        evidence = self.evidence
        last_words = evidence["findings"][-1] if evidence["findings"] else ""
        follows_its_words = bool(last_words) and not evidence["steps_since_words"]
        question = ""
        if follows_its_words and (option := speech.option_chosen(request)):
            question = excerpts.option_in(last_words, option)
        if follows_its_words and speech.is_reply(request):
            question = question or excerpts.last_question(last_words)
        is_assent = speech.is_assent(request)
        if evidence["asked"] and is_assent and not follows_its_words:
            return  # "continue" in the middle of the work: the request is still the earlier one
        if not last_words and self._is_sent_again(request):
            evidence["asked"].pop()
            evidence["turn"] -= 1
        self._keep(request, question, typed=True)
        evidence["before"] = last_words or evidence["before"]
        evidence["findings"] = []
        evidence["steps"] = []
        evidence["closed"] = evidence["closed"] and speech.wraps_up(request)
        if not (evidence["topic"] or evidence["closed"] or is_assent) and len(request.encode()) > 12:
            evidence["topic"] = request

    def _is_sent_again(self, request: str) -> bool:
        """As it was, with more, or corrected after the user had stopped the agent."""
        if not self.evidence["asked"]:
            return False
        earlier = self.evidence["asked"][-1]["text"]
        words = set(earlier.split())
        is_corrected = self.evidence["interrupted"] and len(words.intersection(request.split())) > 0.8 * len(
            words
        )
        return request.startswith(earlier) or (is_corrected and len(words) > 8)

    def _answer(self, event: Event) -> None:
        answer = excerpts.request_excerpt(excerpts.flattened(self._safe(event.text)), MESSAGE_BYTES)
        self._keep(answer, one_line(self._safe(event.output)), typed=False)

    def _keep(self, text: str, question: str, typed: bool) -> None:
        evidence = self.evidence
        message = Message(
            text=text, question=shorten(question, 300), typed=typed, interrupted=evidence["interrupted"]
        )
        evidence["asked"].append(message)
        evidence["turn"] += 1
        evidence["interrupted"] = False
        evidence["steps_since_words"] += 1
        if len(evidence["asked"]) > MOST_MESSAGES:
            older = evidence["asked"][1:-1]  # the first says what it all began with
            evidence["asked"].remove(min(older, key=lambda message: speech.constrains(message["text"])))

    def _assistant(self, event: Event) -> None:
        evidence = self.evidence
        words = self._safe(without_blocks(event.text))
        if "://" in words and (links := re.findall(PULL_REQUEST, words)):
            evidence["pull_request"] = links[-1]
        if flat := excerpts.flattened(words):
            keep_last(evidence["findings"], excerpts.both_ends_excerpt(flat, FINDING_BYTES), MOST_FINDINGS)
            evidence["steps_since_words"] = 0
            evidence["doing"] = f"said “{excerpts.statement_excerpt(flat, 160)}”"
            evidence["steps"] = []

    def _todos(self, event: Event) -> None:
        self.evidence["todos"] = [
            [todo.state, shorten(one_line(self._safe(todo.text)), 200)] for todo in event.todos[:MOST_TODOS]
        ]
        self.evidence["todos_turn"] = self.evidence["turn"]

    def _edit(self, event: Event) -> None:
        evidence = self.evidence
        evidence["steps_since_words"] += 1
        whole = os.path.normpath(os.path.join(self.folder, event.text[:500]))
        path = one_line(clean(min((relative(whole, root) for root in self.roots), key=len)))
        if os.path.isabs(path) or path.startswith(".memory-bank/"):
            return
        evidence["closed"] = False
        evidence["doing"] = f"edited {path}"
        keep_last(evidence["files"], path, MOST_FILES)
        evidence["all_committed"] = False
        steps = evidence["steps"]
        if steps and steps[-1].startswith("edited "):  # the line of files has the others
            steps[-1] = steps[-1] if steps[-1] == f"edited {path}" else f"edited several files, last {path}"
        else:
            keep_last(steps, f"edited {path}", MOST_STEPS)
        failures.note_edit(evidence, path)

    def _command(self, event: Event) -> None:
        evidence = self.evidence
        evidence["steps_since_words"] += 1
        if verbs := re.findall(OUR_COMMAND, event.text):
            if {"note", "remember", "adr"} & set(verbs) and not event.failed:
                remarks.note_saved(evidence)
            if "done" in verbs and not event.failed and "--help" not in event.text:
                evidence.update({"closed": True, "topic": "", "files": [], "commits": []})
            else:
                self._commit(event)
            return
        line = event.text[:4000]
        failures.note_any_command(evidence, line)
        purpose = outcomes.purpose(line)
        safe_line = self._safe(line)  # even a look may name a secret that stands bare elsewhere
        evidence["doing"] = f"ran {_brief_command(safe_line)}"
        if purpose == "look":
            failures.note_look(evidence, safe_line)
            return
        command = _shown(outcomes.essence(safe_line))
        output = without_blocks(event.output)
        failed = outcomes.failed(line, event.failed, output)
        error = shorten(outcomes.diagnostic(self._safe(output)), 200) if failed else ""
        if command:
            failures.note_run(evidence, failures.Run(self._said(command, event), purpose, failed, error))
            ending = " (left running)" if event.is_running and failed is None else STEP_ENDINGS[failed]
            step = f"ran {code_span(shorten(command, STEP_BYTES))}{ending}"
            keep_last(evidence["steps"], self._commit(event) or step, MOST_STEPS)

    def _commit(self, event: Event) -> str:
        """The step, if the command made a commit that it names."""
        if not re.search(GIT_COMMIT, event.text):
            return ""
        commits = re.findall(MADE_A_COMMIT, event.output[:END_CHARACTERS])
        for commit in commits:
            keep_last(self.evidence["commits"], commit, MOST_COMMITS)
        if commits or event.failed is False:
            self.evidence["all_committed"] = True
        return f"committed {', '.join(commits[-3:])}" if commits else ""


def _brief_command(line: str) -> str:
    return code_span(shorten(one_line(line[:1000]), STEP_BYTES))


def _shown(command: str) -> str:
    """Long folders, and then variables, give way to the program and its arguments."""
    command = re.sub(LONG_FOLDER, "…/", command)
    if size(command) > LONG_COMMAND:
        command = re.sub(r"^(?:env )?(?:\w+=\S* )+", "", command)
    return shorten(command, 200)

"""A conversation's evidence as a record of the private bank: one labelled line for each thing."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_bank.bank.compose import NewFields, compose
from memory_bank.base import dates
from memory_bank.base.files import relative
from memory_bank.base.markdown import code_span, counted, shorten
from memory_bank.history import excerpts, speech
from memory_bank.history.events import Transcript
from memory_bank.history.evidence import Evidence, Failure, Message, TestRun
from memory_bank.history.failures import standing
from memory_bank.history.leads import leads_in, told
from memory_bank.history.record_lines import ANSWERING, TODO_MARKS, Part


class _Place(NamedTuple):
    worktree: str
    folder: str


def file_name(record_id: str, transcript: Transcript, evidence: Evidence) -> str:
    return f"{dates.from_seconds(evidence['started'])[:10]}_{transcript.client}_{record_id}.md"


def as_record(record_id: str, transcript: Transcript, evidence: Evidence, roots: Sequence[str]) -> bytes:
    place = _place(transcript.folder, roots)
    header: NewFields = {
        "id": record_id,
        "type": "conversation",
        "status": "unreviewed",
        "created": dates.from_seconds(evidence["ended"], "milliseconds"),
        "started": dates.from_seconds(evidence["started"]),
        "days": " ".join(evidence["days"]),
        "client": transcript.client,
        "branch": evidence["branch"],
        "worktree": place.worktree,
        "folder": place.folder,
        "session": transcript.id,
        "source": transcript.path,
        "scripted": "yes" if evidence["scripted"] else "",
        "closed": "yes" if evidence["closed"] else "",
        "next": _next(evidence),
        "files": evidence["files"],
        "commits": evidence["commits"],
        "leads": json.dumps([lead[:6] for lead in leads_in(evidence)], ensure_ascii=False),
    }
    title = excerpts.request_excerpt(evidence["topic"] or evidence["asked"][0]["text"], 120)
    body = "\n".join(f"- {part}: {text}" for part, text in _parts(evidence) if text)
    # An unclosed comment would hide the lines after it.
    return compose(header, title.replace("<!--", "<! --"), body.replace("<!--", "<! --"))


def _place(folder: str, roots: Sequence[str]) -> _Place:
    for root in sorted(roots, key=len, reverse=True):  # a worktree may lie inside the main checkout
        if folder == root:
            return _Place(root, "")
        if (below := relative(folder, root)) != folder:
            return _Place(root, below)
    return _Place("", "")


def _latest(evidence: Evidence) -> Message:
    asked = evidence["asked"]
    return next((message for message in reversed(asked) if message["typed"]), asked[-1])


def _next(evidence: Evidence) -> str:
    if evidence["todos_turn"] == evidence["turn"]:
        for state, text in evidence["todos"]:
            if state == "doing":
                return text
    for message in reversed(evidence["asked"]):
        if message["typed"] and _says_something(message):
            return excerpts.request_excerpt(_quoted(message), 200)
    return ""


def _says_something(message: Message) -> bool:
    """A bare "yes" or "2" does only beside its question."""
    text = message["text"]
    return bool(message["question"]) or not (speech.is_assent(text) or len(text.encode()) < 3)


def _quoted(message: Message) -> str:
    question = message["question"]
    return f"{message['text']}{ANSWERING}{question})" if question else message["text"]


def _parts(evidence: Evidence) -> Iterator[tuple[Part, str]]:
    latest = _latest(evidence)
    yield Part.REQUEST, latest["text"]
    yield Part.REPLIES_TO if speech.is_reply(latest["text"]) else Part.BEFORE, evidence["before"]
    for finding in evidence["findings"][:-1]:
        yield Part.FOUND, finding
    for last_words in evidence["findings"][-1:]:
        yield Part.LAST_SAID if evidence["steps"] else Part.STOPPED_AT, last_words
    yield Part.STEPS, "; ".join(evidence["steps"])
    yield from _work(evidence)
    for failure in evidence["failures"]:
        if failure["passed"]:
            yield Part.CURED, told(failure)
    if evidence["has_gap"]:
        yield Part.UNREAD, "the middle of this conversation; `memory-bank capture` reads it"
    if dropped := evidence["turn"] - len(evidence["asked"]):
        yield Part.NOT_KEPT, counted(dropped, "older message")
    is_after_latest = False
    for message in evidence["asked"]:
        if message is latest:
            is_after_latest = True
        elif is_after_latest:
            yield Part.CHOSE_SINCE, _quoted(message)
        elif _says_something(message):
            yield Part.SAID if message["typed"] else Part.CHOSE, _quoted(message)


def _work(evidence: Evidence) -> Iterator[tuple[Part, str]]:
    todos = evidence["todos"]
    is_finished = all(state == "done" for state, _ in todos)
    if todos and not (is_finished and evidence["todos_turn"] < evidence["turn"]):
        items = " ".join(f"{TODO_MARKS[state]} {text}" for state, text in todos)
        yield Part.TODOS, _age(evidence, evidence["todos_turn"]) + items
    if evidence["plan"]:
        yield Part.PLAN, _age(evidence, evidence["plan_turn"]) + evidence["plan"]
    yield Part.FILES, ", ".join(reversed(evidence["files"]))
    test = evidence["last_test"]
    if test:
        yield Part.TEST, _age(evidence, test["turn"]) + _test_result(test)
    for failure in standing(evidence):
        if not test or failure["text"] != test["command"]:
            yield Part.FAILING, _failing(failure)
    yield Part.PULL_REQUEST, evidence["pull_request"]


def _age(evidence: Evidence, turn: int) -> str:
    since = evidence["turn"] - turn
    return f"({counted(since, 'user message')} ago) " if since > 1 else ""


def _test_result(test: TestRun) -> str:
    verdict = "ran, with no clear result" if test["verdict"] == "unknown" else test["verdict"]
    return _outcome(test["command"], verdict, test["error"], test["edited"])


def _failing(failure: Failure) -> str:
    return _outcome(failure["text"], "failed", failure["error_now"], failure["edited"])


def _outcome(command: str, verdict: str, error: str, edited: bool) -> str:
    text = f"{code_span(shorten(command, 140))} {verdict}"
    if error:
        text += f" with {code_span(error)}"
    return f"{text}; files were edited since" if edited else text

"""Leads: single sightings of something that may be worth keeping."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memory_bank.base.markdown import code_span
from memory_bank.history.evidence import Evidence, Failure, Remark, Said

# A failure is a "fix" if a command, flag or variable cured it, an "edit" if it passed after files changed,
# and otherwise an "error".
FAILURES = ("fix", "edit", "error")
FEW_WORDS_BYTES = 16


class Lead(NamedTuple):
    kind: str  # request, rule, correction, commit, or one of FAILURES
    text: str
    gist: str  # the words by which repeats are recognised
    quote: str  # the evidence, readable by itself
    time: float
    key: str
    client: str = "git"
    source: str = ""  # the conversation's ID, or the commit


def stored_leads(text: str) -> list[Lead]:
    """From a conversation's front matter."""
    with suppress(ValueError, TypeError):
        return [
            Lead(
                kind=_kind_today(str(kind), str(words), str(quote)),
                text=str(words),
                gist=str(gist),
                quote=str(quote),
                time=float(time),
                key=str(key),
            )
            for kind, words, gist, quote, time, key in json.loads(text)
        ]
    return []


def _kind_today(kind: str, text: str, quote: str) -> str:
    """The first release called every failure that passed in the end a fix, and gave it no text of its own."""
    return "edit" if kind == "fix" and text == quote and " passed after editing " in quote else kind


def cure(failure: Failure) -> str:
    steps = []
    if failure["files"]:
        steps.append(f"editing {', '.join(failure['files'])}")
    if failure["ran"]:
        steps.append(f"running {', '.join(map(code_span, failure['ran']))}")
    passed = "it passed" if failure["passed"] == failure["text"] else f"{code_span(failure['passed'])} passed"
    return f"{passed} after {' and '.join(steps)}" if steps else passed


def told(failure: Failure) -> str:
    error = f" with {code_span(failure['error'])}" if failure["error"] else ""
    outcome = cure(failure) if failure["passed"] else "it has not passed since"
    return f"{code_span(failure['text'])} failed{error}; {outcome}"


def leads_in(evidence: Evidence) -> Iterator[Lead]:
    for rule in evidence["rules"]:
        yield _lead("rule", rule, gist=rule["text"], quote=f"the user said “{rule['text']}”")
    yield from map(_request, evidence["requests"])
    for remark in evidence["corrections"]:
        after = f" after the agent {remark['context']}" if remark["context"] else ""
        yield _lead(
            "correction", remark, gist=remark["text"], quote=f"the user said “{remark['text']}”{after}"
        )
    for failure in evidence["failures"]:
        if failure["error"]:
            yield _failure(failure)


def _lead(kind: str, said: Said, gist: str, quote: str) -> Lead:
    return Lead(kind=kind, text=said["text"], gist=gist, quote=quote, time=said["time"], key=said["key"])


def _request(request: Remark) -> Lead:
    from memory_bank.history.stated_rules import what_to_keep

    gist = what_to_keep(request["text"])
    quote = f"the user said “{request['text']}”"
    stands_alone = len(gist.encode()) > FEW_WORDS_BYTES and not request["text"].endswith((":", "："))
    if stands_alone or not request["context"]:
        return _lead("request", request, gist, quote)
    about = f" about “{request['context']}”"
    lead = _lead("request", request, f"{gist} {request['context']}".strip(), quote + about)
    return lead._replace(text=f"“{request['text']}”{about}")


def _failure(failure: Failure) -> Lead:
    from memory_bank.history.cures import cure_of

    # A bare "AssertionError" says too little to tell one failure from another.
    error = failure["error"]
    gist = error if len(error.split()) > 2 else f"{failure['text']} {error}"
    story = told(failure)
    if cured := cure_of(failure):
        return _lead("fix", failure, gist, story)._replace(text=cured)
    kind = "edit" if failure["passed"] and failure["files"] else "error"
    return _lead(kind, failure, gist, story)._replace(text=story)

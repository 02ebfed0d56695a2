"""Leads: single sightings of something that may be worth keeping."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memory_bank.base import git
from memory_bank.base.markdown import code_span, one_line, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.history.evidence import Evidence, Failure

FIX_COMMIT = (
    r"(?i)^(?:[\w/.-]+: )?(?:fix(?:e[sd])?|bug ?fix|hot ?fix)\b(?:\([^)]*\))?!?:?\s*|^(?:修复|修正|解决)"
)
TRIVIAL = r"(?i)\b(?:typos?|lint|format(?:ting)?|whitespace|spelling|merge)\b|错别字"
MOST_COMMITS = 200


class Lead(NamedTuple):
    kind: str  # rule, fix or commit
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
                kind=str(kind),
                text=str(words),
                gist=str(gist),
                quote=str(quote),
                time=float(time),
                key=str(key),
            )
            for kind, words, gist, quote, time, key in json.loads(text)
        ]
    return []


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
        words = rule["text"]
        quote = f"the user said “{words}”"
        yield Lead(kind="rule", text=words, gist=words, quote=quote, time=rule["time"], key=rule["key"])
    for failure in evidence["failures"]:
        something_changed = failure["files"] or failure["ran"] or failure["passed"] != failure["text"]
        if not failure["passed"] or not something_changed:
            continue
        # A bare "AssertionError" says too little to tell one failure from another.
        error = failure["error"]
        gist = error if len(error.split()) > 2 else f"{failure['text']} {error}"
        story = told(failure)
        yield Lead(kind="fix", text=story, gist=gist, quote=story, time=failure["time"], key=failure["key"])


def fix_commits(project: str, *limits: str) -> Iterator[Lead]:
    if git.find_checkout(project) is None:
        return
    log = git.output(
        project,
        "log",
        "--no-merges",
        "--no-show-signature",
        f"-{MOST_COMMITS}",
        *limits,
        "--format=%x1e%h%x1f%at%x1f%s%x1f%b",
        "--",
        ".",
    )
    for logged in log.split("\x1e")[1:]:
        fields = [*logged.split("\x1f"), "", "", ""]  # a message that holds a separator leaves some out
        commit, time, subject, body = (one_line(clean(field)) for field in fields[:4])
        if not time.isdecimal() or not re.search(FIX_COMMIT, subject) or re.search(TRIVIAL, subject):
            continue
        before_trailers = re.split(r"(?i)[a-z-]+-by:", body)[0]
        yield Lead(
            kind="commit",
            text=subject,
            gist=re.sub(FIX_COMMIT, "", subject),
            quote=shorten(f"commit {commit}, “{subject}”. {before_trailers}".strip(), 400),
            time=float(time),
            key=derived_id(time, subject),  # a cherry-pick or a rebase keeps both
            source=commit,
        )

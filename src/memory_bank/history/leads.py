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
            Lead(str(kind), str(words), str(gist), str(quote), float(time), str(key))
            for kind, words, gist, quote, time, key in json.loads(text)
        ]
    return []


def cure(failure: Failure) -> str:
    steps = [f"editing {', '.join(failure['files'])}"] * bool(failure["files"])
    steps += [f"running {', '.join(map(code_span, failure['ran']))}"] * bool(failure["ran"])
    passed = "it passed" if failure["passed"] == failure["text"] else f"{code_span(failure['passed'])} passed"
    return f"{passed} after {' and '.join(steps)}" if steps else passed


def told(failure: Failure) -> str:
    error = f" with {code_span(failure['error'])}" if failure["error"] else ""
    return (
        f"{code_span(failure['text'])} failed{error}; "
        f"{cure(failure) if failure['passed'] else 'it has not passed since'}"
    )


def leads_in(evidence: Evidence) -> Iterator[Lead]:
    for rule in evidence["rules"]:
        yield Lead(
            "rule", rule["text"], rule["text"], f"the user said “{rule['text']}”", rule["time"], rule["key"]
        )
    for each in evidence["failures"]:
        if each["passed"] and (each["files"] or each["ran"] or each["passed"] != each["text"]):
            # A bare "AssertionError" says too little to tell one failure from another.
            gist = each["error"] if len(each["error"].split()) > 2 else f"{each['text']} {each['error']}"
            yield Lead("fix", told(each), gist, told(each), each["time"], each["key"])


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
    for commit in log.split("\x1e")[1:]:
        name, time, subject, body = (
            one_line(clean(each)) for each in [*commit.split("\x1f"), "", "", ""][:4]
        )
        if time.isdecimal() and re.search(FIX_COMMIT, subject) and not re.search(TRIVIAL, subject):
            quote = shorten(
                f"commit {name}, “{subject}”. {re.split(r'(?i)[a-z-]+-by:', body)[0]}".strip(), 400
            )
            # A cherry-pick or a rebase keeps the author's time and the subject.
            yield Lead(
                "commit",
                subject,
                re.sub(FIX_COMMIT, "", subject),
                quote,
                float(time),
                derived_id(time, subject),
                source=name,
            )

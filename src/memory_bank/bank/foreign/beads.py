"""The issues of beads, one JSON object a line."""

import json
from collections.abc import Iterator
from typing import Any

from memory_bank.bank.fields import split_tags
from memory_bank.bank.foreign.found import Found
from memory_bank.base import dates
from memory_bank.base.encoding import decode
from memory_bank.base.files import read_bytes
from memory_bank.base.markdown import one_line

BEAD_STATES = {"closed": "done", "in_progress": "doing", "blocked": "paused", "deferred": "paused"}


def read_issues(path: str) -> Iterator[Found]:
    lines = decode(read_bytes(path, 100_000_000)).text.split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            issue = json.loads(line)
            if issue.get("status") != "tombstone":
                yield _bead(path, issue)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            yield Found(path, skipped=f"line {number} is not an issue")


def _bead(path: str, issue: dict[str, Any]) -> Found:
    dependencies = issue.get("dependencies") or ()
    sections = {
        "Design": issue.get("design"),
        "Acceptance": issue.get("acceptance_criteria"),
        "Notes": issue.get("notes"),
        "Dependencies": "\n".join(
            f"- {link.get('type')}: {link.get('depends_on_id')}" for link in dependencies
        ),
    }
    paragraphs = [
        issue.get("description"),
        *(f"## {name}\n\n{text}" for name, text in sections.items() if text),
        f"beads: {issue['id']}",
    ]
    text = "\n\n".join(filter(None, paragraphs))
    status = BEAD_STATES.get(issue.get("status", ""), "open")
    labels = [*(issue.get("labels") or ()), issue.get("issue_type") or ""]
    return Found(
        path,
        title=one_line(issue["title"]),
        text=text,
        type="task",
        status=status,
        created=dates.tidy(str(issue.get("created_at"))[:19]),
        tags=split_tags(" ".join(labels)),
        part=str(issue["id"]),
        content=f"{issue['title']}{status}{text}",
    )

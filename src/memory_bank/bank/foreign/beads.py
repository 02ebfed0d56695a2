"""The issues of beads, one JSON object a line."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from memory_bank.bank.fields import split_tags
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.tracked import Tracked, skipped
from memory_bank.bank.model import USUAL_PRIORITY
from memory_bank.bank.task_order import read_priority
from memory_bank.base import dates
from memory_bank.base.encoding import decode
from memory_bank.base.files import read_bytes
from memory_bank.base.markdown import one_line

Issue = dict[str, Any]
Links = Mapping[str, list[tuple[str, str]]]  # for each issue, the kind and target of its dependencies

LARGEST_FILE = 100_000_000
STATES = {"closed": "done", "in_progress": "doing", "blocked": "paused", "deferred": "paused"}
# The first release took these for open, and checksums go by what it made of an issue.
MORE_STATES = {"open": "open", "hooked": "doing", "tombstone": "skipped"}
BLOCKING = ("blocks", "conditional-blocks")
REMARKS = {
    "assignee": "Assignee",
    "external_ref": "Reference",
    "due_at": "Due",
    "defer_until": "Deferred until",
    "closed_at": "Closed",
}


def read_issues(path: str) -> Iterator[Tracked]:
    issues: dict[str, Tracked] = {}
    links: dict[str, list[tuple[str, str]]] = {}
    for number, line in enumerate(decode(read_bytes(path, LARGEST_FILE)).text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            issue = json.loads(line)
            tracked = _tracked(path, issue)
            links[tracked.key] = _links(issue)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            yield skipped(path, f"line {number} is not an issue")
        else:
            issues[tracked.key] = tracked  # a merge may leave an issue twice

    children = defaultdict(list)
    for key, own in links.items():
        for kind, target in own:
            if kind == "parent-child":
                children[target].append(key)
    for key, tracked in issues.items():
        yield tracked._replace(after=_blockers(key, links, children))


def _links(issue: Issue) -> list[tuple[str, str]]:
    return [
        (str(link.get("type") or "blocks"), str(link.get("depends_on_id")))
        for link in issue.get("dependencies") or ()
    ]


def _blockers(key: str, links: Links, children: Mapping[str, list[str]]) -> list[str]:
    """A child does not wait for its parent, but for whatever blocks its parent."""
    lineage = [key]
    blockers = []
    for member in lineage:
        for kind, target in links.get(member, ()):
            if kind in BLOCKING:
                blockers.append(target)
            elif kind == "waits-for":
                blockers += children.get(target, ())
            elif kind == "parent-child" and target not in lineage:
                lineage.append(target)
    return [blocker for blocker in dict.fromkeys(blockers) if blocker != key]


def _tracked(path: str, issue: Issue) -> Tracked:
    key = str(issue["id"])
    if issue.get("status") == "tombstone":
        return Tracked(Found(path, type="task", status="skipped", part=key), key, deleted=True)
    text = _description(issue)
    labels = [*(issue.get("labels") or ()), issue.get("issue_type") or ""]
    found = Found(
        path,
        title=one_line(issue["title"]),
        text="\n\n".join([text, *_afterwords(issue)]),
        type="task",
        status=_state(issue),
        created=dates.tidy(str(issue.get("created_at"))[:19]),
        tags=split_tags(" ".join(labels)),
        part=key,
        content=f"{issue['title']}{STATES.get(issue.get('status', ''), 'open')}{text}",
    )
    priority = read_priority(str(issue.get("priority", "")))
    return Tracked(found, key, priority=USUAL_PRIORITY if priority is None else priority)


def _state(issue: Issue) -> str:
    """beads offers only open issues: not pinned or put-off ones, nor those in a project's own status."""
    state = (STATES | MORE_STATES).get(issue.get("status") or "open", "paused")
    is_put_off = dates.seconds(dates.tidy(str(issue.get("defer_until"))[:19])) > time.time()
    if state == "open" and (is_put_off or issue.get("pinned")):
        return "paused"
    return state


def _description(issue: Issue) -> str:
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
    return "\n\n".join(filter(None, paragraphs))


def _afterwords(issue: Issue) -> Iterator[str]:
    yield from (f"{name}: {issue[field]}" for field, name in REMARKS.items() if issue.get(field))
    if issue.get("close_reason"):
        yield f"## Close reason\n\n{issue['close_reason']}"
    if comments := issue.get("comments"):
        yield "## Comments"
        yield from (f"{comment.get('author') or 'Someone'}: {comment.get('text')}" for comment in comments)

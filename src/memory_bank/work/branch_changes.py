"""What a branch changed in the team's bank.

It reads this checkout's files, since the index also holds private, captured and other worktrees' text.
"""

import os
from typing import NamedTuple

from memory_bank.bank.entries import parse_file, read_file
from memory_bank.bank.layout import is_markdown, layout_of, not_records
from memory_bank.bank.model import Entry, Task
from memory_bank.bank.parsed import ParsedFile
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.search.reading import reading
from memory_bank.work.branches import USUAL_TRUNKS, Branches


class Contents(NamedTuple):
    """Of the changed files, by ID."""

    entries: dict[str, Entry]
    tasks: dict[str, Task]
    replaced: set[str]  # the IDs and labels that these entries supersede


class BranchChanges(NamedTuple):
    before: Contents
    now: Contents


def branch_base(ws: Workspace, since: str | None) -> str:
    """The commit at which HEAD left `since`, or else the trunk. Nothing before the first commit."""
    if git.find_checkout(ws.project) is None:
        raise Refusal("A summary covers a git branch, and this project is not in git.")
    if since is not None:
        if base := _fork_point(ws, since):
            return base
        raise Refusal(f"{since!r} names no commit that shares history with HEAD. Fetch it, or name another.")
    branches = Branches(ws.project)
    head = git.commit_of(ws.project)
    if not head or branches.is_trunk(branches.current):
        return _fork_point(ws, "@{upstream}") or _start_of_last_plan(ws) or head
    trunks = ["origin/HEAD", *USUAL_TRUNKS, *(f"origin/{name}" for name in USUAL_TRUNKS)]
    bases = [base for trunk in trunks if (base := _fork_point(ws, trunk))]
    if not bases:
        raise Refusal("No trunk was found. Name the branch that this one will merge into: --since REF.")
    # A local trunk is often behind the remote one, or ahead of it.
    return min(bases, key=lambda base: int(git.output(ws.project, "rev-list", "--count", f"{base}..HEAD")))


def _start_of_last_plan(ws: Workspace) -> str:
    """On a trunk with no remote, nothing else says where a piece of work began."""
    with reading(ws) as db:
        plans = catalog.entries(db, Filters(types=["plan"], scopes=["team"]), limit=1)
    return _fork_point(ws, plans[0].details.commit) if plans and plans[0].details.commit else ""


def _fork_point(ws: Workspace, revision: str) -> str:
    commit = git.commit_of(ws.project, revision)
    return git.lookup(ws.project, "merge-base", commit, "HEAD").strip() if commit else ""


def changes_since(ws: Workspace, base: str) -> BranchChanges:
    """Committed or not."""
    bank = _shared_bank(ws)
    layout = layout_of(bank)
    ours = not_records(bank, layout)
    existed = set(git.paths(bank.root, "ls-tree", "-r", "--name-only", base)) if base else set()
    before = []
    now = []
    for name in git.changed_since(bank.root, base):
        path = bank.path(*name.split("/"))
        if name in ours or not is_markdown(os.path.basename(name)) or not bank.contains(path):
            continue
        if name in existed:
            text = decode(git.ask(bank.root, "cat-file", "blob", f"{base}:./{name}")).text
            before.append(parse_file(bank, path, text, layout))
        if os.path.isfile(path):
            parsed = read_file(bank, path, layout)
            if parsed.problem:
                ws.tell(f"{ws.shown(path)}: {parsed.problem.text}.")
            now.append(parsed)
    return BranchChanges(_contents(before), _contents(now))


def _shared_bank(ws: Workspace) -> Bank:
    ws.require_bank()
    if ws.team is None or not ws.team.exists() or not is_inside(ws.team.root, ws.project):
        raise Refusal("A summary holds only the team's bank, and this checkout has none of its own.")
    return ws.team


def _contents(parsed_files: list[ParsedFile]) -> Contents:
    items = [item for parsed in parsed_files for item in parsed.items]
    return Contents(
        entries={item.entry.id: item.entry for item in items},
        tasks={task.id: task for parsed in parsed_files for task in parsed.tasks},
        replaced={target for item in items for kind, target in item.links if kind == "supersedes"},
    )

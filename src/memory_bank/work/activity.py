"""What git says was done in a piece of work, and committing the bank after it."""

import os
from typing import NamedTuple

from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import clean
from memory_bank.records.progress import Work
from memory_bank.records.writer import Writer
from memory_bank.search import timeline


class Activity(NamedTuple):
    commits: list[str]
    files: list[str]


def activity_of(writer: Writer, bank: Bank, work: Work, branch: str, head: str) -> Activity:
    """Commits and changed files since the work began, the bank's own left out."""
    project = writer.ws.project
    if git.find_checkout(project) is None:
        return Activity([], [])
    # A branch made during the work has no beginning of its own, so try the last session, then its fork point.
    known = [
        work.commit,
        *(each.details.commit for each in timeline.sessions_on(writer.db, branch, 1)),
        "@{-1}",
    ]
    bases = (
        git.output(project, "merge-base", "--end-of-options", each, "HEAD").strip() for each in known if each
    )
    base = next(filter(None, bases), head)
    log = (
        git.output(project, "log", "--first-parent", "--format=%h %s", f"{base}..HEAD")
        if base != head
        else ""
    )
    own = writer.ws.shown(bank.root)
    changed = [clean(path) for path in git.changed_since(project, base, "" if os.path.isabs(own) else own)]
    return Activity(clean(log).splitlines()[::-1], changed)


def commit_bank(ws: Workspace, bank: Bank, title: str) -> bool:
    """Commit the bank alone. Git hooks stay off: `done` needs no prompt, and they are project code."""
    checkout = git.find_checkout(bank.root)
    busy = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
    if checkout is None or any(os.path.exists(os.path.join(checkout.git_dir, name)) for name in busy):
        ws.tell(
            "The bank was not committed: "
            f"{'a merge or rebase is under way' if checkout else 'it is not in git'}."
        )
        return False
    message = f"memory-bank: {shorten(clean(title), 60)}"
    for command in (["add", "--all", "--", "."], ["commit", "-q", "--only", "-m", message, "--", "."]):
        ok, said = git.run(bank.root, *command)
        if not ok:
            ws.tell(f"The bank was not committed: {shorten(one_line(said.decode(errors='replace')), 200)}")
            return False
    return True

"""What git says was done in a piece of work, and committing the bank after it."""

import os
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import clean
from memory_bank.codebase.tree import is_code
from memory_bank.records.progress import Work
from memory_bank.records.writer import Writer
from memory_bank.search import timeline

UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Activity(NamedTuple):
    commits: list[str]
    files: list[str]


def activity_of(writer: Writer, bank: Bank, work: Work, branch: str, head: str) -> Activity:
    """Commits and changed files since the work began, the bank's own left out."""
    project = writer.ws.project
    if git.find_checkout(project) is None:
        return Activity([], [])
    base = _work_base(writer, work, branch) or head
    log = ""
    if base != head:
        log = git.output(project, "log", "--first-parent", "--format=%h %s", f"{base}..HEAD")
    bank_folder = writer.ws.shown(bank.root)
    left_out = "" if os.path.isabs(bank_folder) else bank_folder
    changed = [clean(path) for path in git.changed_since(project, base, left_out)]
    return Activity(commits=clean(log).splitlines()[::-1], files=changed)


def _work_base(writer: Writer, work: Work, branch: str) -> str:
    # A branch made during the work has no beginning of its own, so try the last session, then its fork point.
    last_session = [session.details.commit for session in timeline.sessions_on(writer.db, branch, 1)]
    for revision in filter(None, [work.commit, *last_session, "@{-1}"]):
        if base := git.output(writer.ws.project, "merge-base", "--end-of-options", revision, "HEAD").strip():
            return base
    return ""


def plan_base(ws: Workspace, plan: Entry) -> str:
    """The commit at which it began, or after a rebase has replaced that, the last one from before it."""
    if plan.details.commit and (recorded := git.commit_of(ws.project, plan.details.commit)):
        return recorded
    return git.output(ws.project, "rev-list", "-1", f"--before={int(plan.time)}", "HEAD").strip()


def code_changed_since(ws: Workspace, base: str) -> list[str]:
    return [clean(path) for path in git.changed_since(ws.project, base) if is_code(ws, path)]


def commit_bank(ws: Workspace, bank: Bank, title: str) -> bool:
    """Commit the bank alone. Git hooks stay off: `done` needs no prompt, and they are project code."""
    checkout = git.find_checkout(bank.root)
    if checkout is None:
        ws.tell("The bank was not committed: it is not in git.")
        return False
    if any(os.path.exists(os.path.join(checkout.git_dir, name)) for name in UNDER_WAY):
        ws.tell("The bank was not committed: a merge or rebase is under way.")
        return False
    message = f"memory-bank: {shorten(clean(title), 60)}"
    for command in (["add", "--all", "--", "."], ["commit", "-q", "--only", "-m", message, "--", "."]):
        ok, said = git.run(bank.root, *command)
        if not ok:
            ws.tell(f"The bank was not committed: {shorten(one_line(said.decode(errors='replace')), 200)}")
            return False
    return True

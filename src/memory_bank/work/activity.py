"""What git says was done in a piece of work, and committing the bank after it."""

import os
import stat
import time
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.markdown import one_line, shorten
from memory_bank.base.redact import clean
from memory_bank.codebase.tree import is_code
from memory_bank.records.progress import LONGEST_SESSION_SECONDS, Work, load_outset
from memory_bank.records.writer import Writer
from memory_bank.search import timeline
from memory_bank.work.breaches import Span
from memory_bank.work.identity import Own

MOST_COMMITS = 300  # among which a conversation's own are looked for
UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Activity(NamedTuple):
    commits: list[str]
    files: list[str]
    span: Span | None = None  # all that git says changed, for the guards
    failure: str = ""  # git's, if it gave no answer


def activity_of(writer: Writer, bank: Bank, work: Work, own: Own) -> Activity:
    """Commits and changed files since the work began, without the bank's own or another conversation's."""
    if git.find_checkout(writer.ws.project) is None:
        return Activity([], [], Span("", [], work.started))
    try:
        return _activity_in_git(writer, bank, work, own)
    except git.GitFailed as failure:  # the hand-over is worth saving without them
        writer.ws.tell(f"The session lists no commits or files. {failure}")
        return Activity([], [], failure=str(failure))


def _activity_in_git(writer: Writer, bank: Bank, work: Work, own: Own) -> Activity:
    project = writer.ws.project
    head = git.head_commit(project)
    base = _work_base(writer, work, git.branch(project)) or head
    bank_folder = writer.ws.shown(bank.root)
    left_out = "" if os.path.isabs(bank_folder) else bank_folder
    changed = git.changed_since(project, base)
    span = Span(base, changed, work.started)
    if outset := load_outset(writer.ws):
        span = Span(outset.commit or base, changed, outset.time)
    commits = _log(project, f"{base}..HEAD") if base != head else []
    if own.captured:
        own_part = _own_part(writer, own.captured, Activity(commits, changed), base)
        commits, changed = own_part.commits, own_part.files
    files = [path for path in changed if not (left_out and path.startswith(f"{left_out}/"))]
    return Activity(
        commits=[clean(commit) for commit in commits],
        files=[clean(path) for path in _without_stubs(project, files)],
        span=span,
    )


def _log(project: str, *arguments: str) -> list[str]:
    """Oldest first, each as its short hash and its subject."""
    log = git.lookup(project, "--literal-pathspecs", "log", "--first-parent", "--format=%h %s", *arguments)
    return log.splitlines()[::-1]


def _is_among(commit: str, hashes: list[str]) -> bool:
    short = commit.partition(" ")[0]
    return any(short.startswith(known) or known.startswith(short) for known in hashes)


def _own_part(writer: Writer, conversation: Entry, everything: Activity, base: str) -> Activity:
    project = writer.ws.project
    details = conversation.details
    others = [
        entry.details
        for entry in timeline.conversations_after(writer.db, time.time() - LONGEST_SESSION_SECONDS)
        if entry.id != conversation.id and entry.details.worktree in ("", project)
    ]
    if details.files:
        files = _own_files(project, list(details.files), everything.files)
        # A quiet commit prints no hash, but its files give it away.
        likely = _log(project, f"{base}..HEAD", "--", *files) if files and everything.commits else []
    else:
        # A transcript does not show what a shell command changed, so git's word stands for the rest.
        their_files = {path for other in others for path in other.files}
        files = [path for path in everything.files if path not in their_files]
        likely = [] if details.commits else everything.commits
    their_commits = [commit for other in others for commit in other.commits]
    # Not only since `base`, which another conversation's `done` may have moved.
    commits = [
        commit
        for commit in _log(project, f"-{MOST_COMMITS}")
        if _is_among(commit, list(details.commits))
        or (commit in likely and not _is_among(commit, their_commits))
    ]
    return Activity(commits, files)


def _own_files(project: str, edited: list[str], changed: list[str]) -> list[str]:
    """Those in the project, less scratch files that are gone again."""
    inside = [path for path in edited if not os.path.isabs(path) and not path.startswith(("../", "~"))]
    return sorted(path for path in inside if path in changed or os.path.lexists(os.path.join(project, path)))


def _without_stubs(project: str, paths: list[str]) -> list[str]:
    """A client's sandbox covers the files that it protects, such as .bashrc, with devices or empty files."""
    untracked = set(git.paths(project, "ls-files", "--others", "--exclude-standard")) if paths else set()
    kept = []
    for path in paths:
        try:
            found = os.lstat(os.path.join(project, path))
        except OSError:
            kept.append(path)  # deleted
            continue
        is_empty_stub = found.st_size == 0 and path in untracked and not _is_meant_to_be_empty(path)
        if stat.S_ISREG(found.st_mode) and not is_empty_stub:
            kept.append(path)
    return kept


def _is_meant_to_be_empty(path: str) -> bool:
    return os.path.basename(path) in ("__init__.py", "py.typed", ".gitkeep", ".keep")


def _work_base(writer: Writer, work: Work, branch: str) -> str:
    # A branch made during the work has no beginning of its own, so try the last session, then its fork point.
    last_session = [session.details.commit for session in timeline.sessions_on(writer.db, branch, 1)]
    for revision in filter(None, [work.commit, *last_session, "@{-1}"]):
        if base := git.lookup(writer.ws.project, "merge-base", "--end-of-options", revision, "HEAD").strip():
            return base
    return ""


def plan_base(ws: Workspace, plan: Entry) -> str:
    """The commit at which it began, or after a rebase has replaced that, the last one from before it."""
    if plan.details.commit and (recorded := git.commit_of(ws.project, plan.details.commit)):
        return recorded
    return git.lookup(ws.project, "rev-list", "-1", f"--before={int(plan.time)}", "HEAD").strip()


def plan_span(ws: Workspace, plan: Entry) -> Span:
    base = plan_base(ws, plan)
    # The time of a plan that was written by hand may be that of its last edit.
    began = plan.time if plan.details.commit else 0.0
    return Span(base, git.changed_since(ws.project, base), began)


def code_among(ws: Workspace, paths: Sequence[str]) -> list[str]:
    return [clean(path) for path in paths if is_code(ws, path)]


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
    if not git.branch(bank.root):  # still committed: a CI job is detached as a rule, and pushes HEAD
        ws.tell("HEAD is detached, so the bank's commit is on no branch. `git switch -c NAME` keeps it.")
    return True

"""What a branch or a piece of work changed, and when, as the check of the guards needs it."""

import os
from functools import cached_property

from memory_bank.base import git
from memory_bank.work.branches import Branches


class Diff:
    """From a commit to the files on the disk. A renamed file is a deleted one and a new one."""

    def __init__(self, project: str, base: str) -> None:
        self.project = project
        self.base = base  # empty before the first commit
        self._differing: dict[str, set[str]] = {}
        self._listed: dict[str, set[str]] = {"": set()}

    def since(self, commit: str) -> set[str]:
        if commit not in self._differing:
            self._differing[commit] = set(git.changed_since(self.project, commit))
        return self._differing[commit]

    def files_at(self, commit: str) -> set[str]:
        if commit not in self._listed:
            self._listed[commit] = set(git.paths(self.project, "ls-tree", "-r", "--name-only", commit))
        return self._listed[commit]

    def last_commit_before(self, moment: float) -> str:
        """Nothing, unless one was made since the base."""
        if not git.head_commit(self.project):
            return ""
        before = f"--before=@{int(moment)} +0000"
        return git.output(self.project, "rev-list", "-1", "--first-parent", before, self._range, "--").strip()

    @property
    def _range(self) -> str:
        return f"{self.base}..HEAD" if self.base else "HEAD"

    @cached_property
    def uncommitted(self) -> set[str]:
        return self.since(git.head_commit(self.project))

    def changed_at(self, file: str) -> float:
        """No later than this. A checkout touches files, so a committed one is no newer than its commit."""
        path = os.path.join(self.project, file)
        # Deleting a file touches its folder, and moving one changes only its ctime.
        status = os.lstat(next(place for place in git.ancestors(path) if os.path.lexists(place)))
        touched = max(status.st_mtime, status.st_ctime)
        if file in self.uncommitted or file not in self._commit_times:
            return touched
        return min(touched, self._commit_times[file] + 1)  # git counts whole seconds

    def is_own(self, file: str) -> bool:
        """False for what only came in with a pull."""
        return file in self.uncommitted or file in self._own_committed

    @cached_property
    def _commit_times(self) -> dict[str, int]:
        return self._logged()

    @cached_property
    def _own_committed(self) -> set[str]:
        branches = Branches(self.project)
        if not branches.is_trunk(branches.current):
            return set(self._commit_times)  # the base already lies past what the trunk did
        identity = git.lookup(self.project, "var", "GIT_AUTHOR_IDENT")
        address = identity.partition("<")[2].partition(">")[0]
        return set(self._logged("--no-mailmap", "--fixed-strings", f"--author=<{address}>"))

    def _logged(self, *filters: str) -> dict[str, int]:
        """When each file was last changed by one of these commits since the base."""
        if not git.head_commit(self.project):
            return {}
        listing = ("--format=/%at", "--name-only", "--no-renames", "--relative")
        times: dict[str, int] = {}
        when = 0
        for word in git.paths(self.project, "log", *listing, *filters, self._range, "--"):
            if word.startswith("/"):  # as no file's name does
                when = int(word[1:])
            else:
                times.setdefault(word.removeprefix("\n"), when)
        return times


def fork_from_trunk(project: str) -> str:
    """The latest commit that this branch shares with a trunk. Nothing on a trunk itself."""
    branches = Branches(project)
    if branches.is_trunk(branches.current):
        return ""
    references = git.output(project, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
    trunks = []
    for reference in references.splitlines():
        is_remote = reference.startswith("refs/remotes/")
        if branches.is_trunk(reference.split("/", 3 if is_remote else 2)[-1]):
            trunks.append(reference)
    return git.lookup(project, "merge-base", "HEAD", *trunks).strip() if trunks else ""


def past_the_trunk(project: str, base: str) -> str:
    """The base, or the later place where the branch has since been merged with a trunk or rebased on it."""
    if not base:
        return ""
    base = git.lookup(project, "merge-base", "--end-of-options", base, "HEAD").strip() or base
    fork = fork_from_trunk(project)
    if fork and git.lookup(project, "merge-base", fork, base).strip() != fork:
        return fork
    return base


def is_shallow(project: str) -> bool:
    checkout = git.find_checkout(project)
    return checkout is not None and os.path.isfile(os.path.join(checkout.common_dir, "shallow"))

"""What git says about the other branches that threads are on, asked only when there is such a thread.

If git fails, no branch counts as gone or merged, so no thread is dropped for it.
"""

import os
from functools import cached_property

from memory_bank.base import git

USUAL_TRUNKS = ("main", "master", "trunk", "develop")


class Branches:
    def __init__(self, project: str) -> None:
        self.project = project
        self.current = git.branch(project)
        self._checkout = git.find_checkout(project)
        self._had_commits: dict[str, bool] = {}

    def is_trunk(self, branch: str) -> bool:
        """Whether it is one that others merge into, whose name says nothing about the work on it."""
        return branch in USUAL_TRUNKS or (branch != "" and branch == self._default)

    def is_gone(self, branch: str) -> bool:
        """Whether no local branch has that name."""
        return self._checkout is not None and self._local is not None and branch not in self._local

    def was_deleted_here(self, branch: str) -> bool:
        traces = (f"checkout: moving from {branch} to ", f"merge {branch}:")
        return self.is_gone(branch) and any(step.startswith(traces) for step in self._steps_of_head)

    def is_merged(self, branch: str) -> bool:
        """A branch on which nothing is committed yet is behind HEAD too, but its work is still to come."""
        if branch not in self._behind_head:
            return False
        if branch not in self._had_commits:
            steps = self._steps(f"refs/heads/{branch}")
            self._had_commits[branch] = any(step.startswith("commit") for step in steps)
        return self._had_commits[branch]

    def is_committed(self, path: str) -> bool:
        """Whether this branch has the file, which is all that a squash leaves of another branch."""
        inside = os.path.relpath(path, self.project) if path.startswith(self.project + os.sep) else ""
        return bool(inside and self._lines("ls-tree", "HEAD", "--", inside))

    @cached_property
    def _default(self) -> str:
        if self._checkout is None:
            return ""
        pointer = git.first_line(os.path.join(self._checkout.common_dir, "refs", "remotes", "origin", "HEAD"))
        return pointer.removeprefix("ref: refs/remotes/origin/")

    @cached_property
    def _local(self) -> set[str] | None:
        names = self._named()
        return None if names is None else set(names)

    @cached_property
    def _behind_head(self) -> set[str]:
        return set(self._named("--merged=HEAD") or ())

    @cached_property
    def _steps_of_head(self) -> list[str]:
        return self._steps("HEAD")

    def _named(self, *filters: str) -> list[str] | None:
        return self._lines("for-each-ref", "--format=%(refname:lstrip=2)", *filters, "refs/heads")

    def _steps(self, reference: str) -> list[str]:
        return self._lines("log", "-g", "-500", "--format=%gs", reference, "--") or []

    def _lines(self, *arguments: str) -> list[str] | None:
        try:
            return git.output(self.project, *arguments).splitlines()
        except git.GitFailed:
            return None

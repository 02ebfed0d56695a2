"""Whether a gitignore-style glob names any file of the project, ignored ones included."""

import os
import re
from functools import cached_property
from itertools import takewhile

from memory_bank.base import git, globs
from memory_bank.base.files import is_inside, relative
from memory_bank.codebase import tree


class ProjectFiles:
    """It lists the files once, and only if it is asked."""

    def __init__(self, project: str) -> None:
        self.project = project

    def has_match(self, glob: str) -> bool:
        # Looking for its longest plain piece first spares nearly every path the whole comparison.
        piece = max(re.split(r"\[.*\]|[*?/]", glob), key=len)
        if any(piece in path and globs.matches(glob, path) for path in self._listed):
            return True
        return globs.is_anchored(glob) and self._is_on_disk(glob)

    @cached_property
    def _listed(self) -> list[str]:
        if git.find_checkout(self.project) is None:
            return list(tree.walk(self.project))
        return tree.listed_files(self.project) + tree.ignored_paths(self.project)

    def _is_on_disk(self, glob: str) -> bool:
        """Git lists nothing inside an ignored folder or a submodule."""
        plain_start = takewhile(lambda name: not globs.is_glob(name), glob.split("/"))
        start = os.path.normpath(os.path.join(self.project, *plain_start))
        if start == self.project or not is_inside(start, self.project):
            return False
        if os.path.isfile(start):
            return globs.matches(glob, relative(start, self.project))
        return any(
            globs.matches(glob, relative(os.path.join(parent, name), self.project))
            for parent, _, names in os.walk(start)
            for name in names
        )

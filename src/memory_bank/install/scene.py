"""What is known while the wanted state of one client is worked out."""

import os
from typing import NamedTuple

from memory_bank.base.files import read_text
from memory_bank.install import texts
from memory_bank.install.adapter_format import Part
from memory_bank.install.adapters import SYSTEM, all_adapters, resolve_folders
from memory_bank.install.ledger import Ledger, Site, Target
from memory_bank.install.pieces import Piece


class Wanted(NamedTuple):
    pieces: list[Piece]
    rules_in_files: list[str]  # clients that load the rules without a hook
    remarks: list[str]
    withheld: list[str]  # skill folders that would hide a user's own from one of the clients that share them


class Scene(NamedTuple):
    site: Site
    ledger: Ledger
    target: Target
    wanted: Wanted

    def path(self, written: str, name: str = "") -> str:
        adapter = all_adapters()[self.target.client]
        if self.site.scope == "user":
            # The record wins. An upgraded adapter may know folders that it lacks.
            folders = resolve_folders(adapter, self.site.env) | self.target.folders
        else:
            folders = dict(adapter.folders.project)
        return os.path.normpath(os.path.join(self.site.project, written.format(**folders, name=name)))

    def needs(self, part: Part) -> bool:
        """Whether the part's conditions hold."""
        if part.scope and part.scope != self.site.scope:
            return False
        if part.extra and part.extra not in self.target.extras:
            return False
        # A team's config has to serve every system.
        if part.system and part.system != SYSTEM and self.site.scope == "user":
            return False
        all_the_same = len({self.path(folder) for folder in part.unless_same}) == 1
        return not all_the_same

    def is_users(self, path: str) -> bool:
        """Whether the file exists and we did not create it."""
        record = self.ledger.files.get(os.path.realpath(path))
        return os.path.exists(path) and not (record and record.created)

    def choose(self, part: Part) -> str | None:
        """The part's file: the first candidate that exists, or else the last, if it may be created."""
        paths = [self.path(written) for written in part.paths or [part.path]]
        for path in paths:
            if os.path.exists(path):
                return path
        return paths[-1] if part.create else None

    @property
    def command_names(self) -> tuple[str, ...]:
        return ("mb", *texts.ALIASES) if "aliases" in self.target.extras else ("mb",)

    def is_free(self, part: Part, name: str) -> bool:
        """False if the user has a skill or a command of this name, which ours could hide."""
        ours = texts.skill_files(name)["SKILL.md"]
        for written in part.hides:
            path = self.path(written, name)
            if self.is_users(path) and read_text(path) != ours:
                self.wanted.remarks.append(
                    f"/{name} was not added, as it could hide {path}. Remove that and install again."
                )
                return False
        return True

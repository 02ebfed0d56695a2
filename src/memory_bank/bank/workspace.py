"""Finding the project and the banks that a command can see."""

import os
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from memory_bank.bank import private_key
from memory_bank.bank.model import Scope, scope_name
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, relative
from memory_bank.base.folders import Environment, config_file, data_folder, home_folder
from memory_bank.base.log import debug

BANK_FOLDER = ".memory-bank"
CONFIG = "config.toml"
NO_BANK = "No memory bank in this project. Run `memory-bank init` to create one."


NoticeCode = Literal[
    "note",
    "edits-taken",  # page edits are in the bank, even if the command is then refused
    "edits-waiting",  # page edits could not be taken in
    "index",  # the index was damaged, or could not be used
]


class Notice(str):
    """What a door tells the user besides the result. A door that has to tell them apart reads the code."""

    code: NoticeCode = "note"


class Bank(NamedTuple):
    scope: Scope
    root: str
    limit: str  # links are followed only as far as this folder
    mount: str = ""  # its name, if it is mounted

    @property
    def scope_name(self) -> str:
        return scope_name(self.scope, self.mount)

    def path(self, *parts: str) -> str:
        return os.path.join(self.root, *parts)

    def exists(self) -> bool:
        return os.path.isdir(self.root)

    def is_native(self) -> bool:
        """False for a bank made by another tool, whose files are all the user's own."""
        return os.path.lexists(self.path(CONFIG))

    def contains(self, path: str) -> bool:
        """Whether the path is safe to read or write for this bank, wherever its links lead."""
        real = os.path.realpath(path)
        disguised = path.lower().endswith(".md") and not real.lower().endswith(".md")
        if disguised or not is_inside(real, self.limit):
            return False
        return ".git" not in relative(real, self.limit).split("/")


class Workspace(NamedTuple):
    cwd: str
    project: str
    team: Bank | None
    private: Bank
    everywhere: Bank  # the global scope
    mounted: tuple[Bank, ...]
    env: Environment
    notices: list[Notice]
    # For slow commands, at once: what is happening and, where that is known, how much of it is done.
    announce: Callable[[str, float | None], None] = lambda what, fraction: None

    @property
    def project_bank(self) -> Bank | None:
        """The project's own bank: the team's, or the private one after `init --private`."""
        if self.team:
            return self.team
        return self.private if self.private.is_native() else None

    @property
    def banks(self) -> list[Bank]:
        """The banks that exist, the user's own first."""
        found = (self.private, self.everywhere, self.team, *self.mounted)
        by_root = {bank.root: bank for bank in found if bank and bank.exists()}
        return list(by_root.values())

    def bank(self, scope: Scope | None) -> Bank:
        """The bank that a write goes to; with no scope, the project's own."""
        if scope == "mounted":
            raise Refusal("That is in a read-only bank (mounted). Change it in the bank's own project.")
        if scope == "private":
            return self.private
        if scope == "global":
            return self.everywhere
        if self.project_bank is None:
            raise Refusal(NO_BANK)
        return self.project_bank

    def require_bank(self) -> None:
        if self.project_bank is None:
            raise Refusal(NO_BANK)

    def shown(self, path: str) -> str:
        return relative(path, self.project)

    def tell(self, text: str, code: NoticeCode = "note") -> None:
        notice = Notice(text)
        notice.code = code
        if notice not in self.notices:
            self.notices.append(notice)


def locate(folder: str, env: Environment) -> Workspace:
    if not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder. Give -C the project's folder.")
    cwd = os.path.realpath(folder)
    team: Bank | None
    if named := env.get("MB_PATH"):
        project, team = _named_bank(cwd, named)
    else:
        project, team = _nearest_bank(cwd)
    data = os.path.realpath(data_folder(env))
    if team is None and git.find_checkout(cwd) is None:
        project = _top_outside_git(cwd, data)
    private_root = _private_root(data, project)
    global_root = os.path.realpath(os.path.join(data, "global"))
    debug("project %s, team bank %s, private bank %s", project, team and team.root, private_root)
    return Workspace(
        cwd=cwd,
        project=project,
        team=team,
        private=Bank("private", private_root, limit=private_root),
        everywhere=Bank("global", global_root, limit=global_root),
        mounted=_mounted(env),
        env=env,
        notices=[],
    )


def locate_among(folders: Sequence[str], env: Environment) -> Workspace:
    """The first folder that leads to a bank, or else the first."""
    first = locate(folders[0], env)
    if first.project_bank:
        return first
    for folder in folders[1:]:
        other = locate(folder, env)
        if other.project_bank:
            return other
    return first


def _private_root(data: str, project: str) -> str:
    return private_key.bank_folder(data, private_key.key_of(data, project))


def _top_outside_git(cwd: str, data: str) -> str:
    """Outside git, only its private bank can mark the top of a project."""
    for folder in git.ancestors(cwd):
        if os.path.isfile(os.path.join(_private_root(data, folder), CONFIG)):
            return folder
    return cwd


def _named_bank(cwd: str, named: str) -> tuple[str, Bank]:
    """The project, and the bank that MB_PATH names."""
    root = os.path.realpath(os.path.join(cwd, os.path.expanduser(named)))
    if os.path.isdir(os.path.join(root, BANK_FOLDER)):
        root = os.path.join(root, BANK_FOLDER)
    bank = Bank("team", root, limit=root)
    if checkout := git.find_checkout(cwd):
        return checkout.top, bank
    parent, name = os.path.split(root)
    project = parent if name == BANK_FOLDER else cwd
    return project, bank


def _nearest_bank(cwd: str) -> tuple[str, Bank | None]:
    """Walk up as far as the top of the repository. A submodule belongs to the project around it."""
    project = cwd
    walked = []
    for folder in git.ancestors(cwd):
        walked.append(folder)
        if bank := _bank_in(folder):
            return folder, bank
        checkout = git.checkout_at(folder)
        if checkout is None:
            continue
        project = folder
        if checkout.is_submodule:
            continue
        if checkout.main_top != folder:
            # A worktree whose branch has no bank shares the main checkout's.
            for inner in walked:
                if bank := _bank_in(checkout.main_top + inner.removeprefix(folder)):
                    return inner, bank
        break
    return project, None


def _bank_in(folder: str) -> Bank | None:
    root = os.path.join(folder, BANK_FOLDER)
    if not os.path.isdir(root):
        return None
    bank = Bank("team", root, limit=folder)
    if os.path.islink(root) and not bank.contains(root):
        raise Refusal(f"{root} is a link out of the project. If you trust it, set MB_PATH to its target.")
    return bank


def _mounted(env: Environment) -> tuple[Bank, ...]:
    path = config_file(env)
    if not os.path.isfile(path):
        return ()
    from memory_bank.bank.configfile import read_mounts

    banks = []
    for name, written in read_mounts(path).items():
        expanded = home_folder(env) + written[1:] if written.startswith("~") else written
        root = os.path.realpath(os.path.join(os.path.dirname(path), expanded))
        bank = _bank_in(root) or Bank("mounted", root, limit=root)
        banks.append(bank._replace(scope="mounted", mount=name))
    return tuple(banks)

"""Finding the project and the banks that a command can see."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from memory_bank.bank.model import Scope, scope_name
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, relative
from memory_bank.base.folders import Environment, config_file, data_folder, home_folder
from memory_bank.base.log import debug
from memory_bank.base.names import derived_id

BANK_FOLDER = ".memory-bank"
CONFIG = "config.toml"
KEY_FILE = "memory-bank-key"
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
        return (
            is_inside(real, self.limit)
            and not disguised
            and ".git" not in relative(real, self.limit).split("/")
        )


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
        return self.team or (self.private if self.private.is_native() else None)

    @property
    def banks(self) -> list[Bank]:
        """The banks that exist, the user's own first."""
        found = (self.private, self.everywhere, self.team, *self.mounted)
        return list({bank.root: bank for bank in found if bank and bank.exists()}.values())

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
    project, team = _named_bank(cwd, env["MB_PATH"]) if env.get("MB_PATH") else _nearest_bank(cwd)
    data = os.path.realpath(data_folder(env))
    if team is None and git.find_checkout(cwd) is None:
        # Outside git, only its private bank can mark the top of a project.
        marked = (
            top
            for top in git.ancestors(cwd)
            if os.path.isfile(os.path.join(data, "projects", _key(top), CONFIG))
        )
        project = next(marked, cwd)
    private, everywhere = (
        os.path.join(data, "projects", _key(project)),
        os.path.realpath(os.path.join(data, "global")),
    )
    debug("project %s, team bank %s, private bank %s", project, team and team.root, private)
    return Workspace(
        cwd,
        project,
        team,
        Bank("private", private, private),
        Bank("global", everywhere, everywhere),
        _mounted(env),
        env,
        [],
    )


def locate_among(folders: Sequence[str], env: Environment) -> Workspace:
    """The first folder that leads to a bank, or else the first."""
    first = locate(folders[0], env)
    others = (locate(each, env) for each in folders[1:])
    return first if first.project_bank else next((each for each in others if each.project_bank), first)


def _named_bank(cwd: str, named: str) -> tuple[str, Bank]:
    root = os.path.realpath(os.path.join(cwd, os.path.expanduser(named)))
    if os.path.isdir(os.path.join(root, BANK_FOLDER)):
        root = os.path.join(root, BANK_FOLDER)
    parent, name = os.path.split(root)
    checkout = git.find_checkout(cwd)
    project = checkout.top if checkout else parent if name == BANK_FOLDER else cwd
    return project, Bank("team", root, root)


def _nearest_bank(cwd: str) -> tuple[str, Bank | None]:
    """Walk up as far as the top of the repository. A submodule belongs to the project around it."""
    chain = git.ancestors(cwd)
    project = cwd
    for depth, folder in enumerate(chain):
        if bank := _bank_in(folder):
            return folder, bank
        if checkout := git.checkout_at(folder):
            project = folder
            if checkout.is_submodule:
                continue
            # A worktree whose branch has no bank shares the main checkout's.
            for inner in chain[: depth + 1] if checkout.main_top != folder else []:
                if bank := _bank_in(checkout.main_top + inner[len(folder) :]):
                    return inner, bank
            break
    return project, None


def _bank_in(folder: str) -> Bank | None:
    root = os.path.join(folder, BANK_FOLDER)
    if not os.path.isdir(root):
        return None
    bank = Bank("team", root, folder)
    if os.path.islink(root) and not bank.contains(root):
        raise Refusal(f"{root} is a link out of the project. If you trust it, set MB_PATH to its target.")
    return bank


def _key(project: str) -> str:
    """Names the project's private bank. All worktrees of a repository give the same key."""
    checkout = git.find_checkout(project)
    top = checkout.main_top if checkout else project
    key = git.first_line(os.path.join(checkout.common_dir, KEY_FILE)) if checkout else ""
    if not key.replace("-", "").isalnum():
        name = "".join(filter(str.isalnum, os.path.basename(top)))[:30]
        key = f"{name}-{derived_id(os.path.normcase(top))}"
    return (
        f"{key}-{derived_id(relative(project, checkout.top))}"
        if checkout and project != checkout.top
        else key
    )


def pin_private_key(project: str) -> None:
    """Keep the key inside .git, so that the private bank follows a project that is moved or renamed."""
    if checkout := git.find_checkout(project):
        key = _key(checkout.top)
        with (
            suppress(OSError),
            open(os.path.join(checkout.common_dir, KEY_FILE), "x", encoding="utf-8") as file,
        ):
            file.write(key + "\n")


def _mounted(env: Environment) -> tuple[Bank, ...]:
    path = config_file(env)
    if not os.path.isfile(path):
        return ()
    from memory_bank.bank.configfile import read_mounts

    banks = []
    for name, written in read_mounts(path).items():
        expanded = home_folder(env) + written[1:] if written.startswith("~") else written
        root = os.path.realpath(os.path.join(os.path.dirname(path), expanded))
        bank = _bank_in(root) or Bank("mounted", root, root)
        banks.append(bank._replace(scope="mounted", mount=name))
    return tuple(banks)

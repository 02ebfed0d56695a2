"""Locking banks and saving files into them, within one writing command."""

from contextlib import ExitStack

from memory_bank.bank.local import locked
from memory_bank.bank.scopes import Scope
from memory_bank.bank.settings import Settings, require_known_format
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.search.refresh import refresh_files
from memory_bank.search.store import Index


class Writer:
    """`records.writing.writing` makes one, and releases its locks when the command ends."""

    def __init__(
        self, ws: Workspace, db: Index, settings: Settings, on_exit: ExitStack, locked_banks: set[Bank]
    ) -> None:
        self.ws = ws
        self.db = db
        self.settings = settings
        self.on_exit = on_exit  # unwound when the command ends
        self.locked_banks = locked_banks
        self.written: list[str] = []

    def lock(self, scope: Scope | None) -> Bank:
        """The scope's bank, locked until the command ends. Lock before reading a file to change it."""
        bank = self.ws.bank(scope)
        if bank.scope == "team" and not bank.exists():
            raise Refusal(
                f"MB_PATH names {bank.root}, where there is no bank. Run `memory-bank init` to create it."
            )
        require_known_format(bank)
        if bank not in self.locked_banks:
            self.on_exit.enter_context(locked(bank))
            self.locked_banks.add(bank)
        if bank.scope != "team":
            from memory_bank.bank.scaffold import open_own_bank

            open_own_bank(self.ws, bank)
        return bank

    def may_write(self, path: str) -> bool:
        return any(bank.contains(path) for bank in self.locked_banks)

    def save(self, changes: Changes, *, link_from_pages: bool = True) -> None:
        """Write every file or none. Each has to lie in a locked bank."""
        team = self.ws.team
        if link_from_pages and team and team in self.locked_banks and not team.is_native():
            from memory_bank.bank.foreign.page_links import link_lines

            changes = changes | link_lines(team, changes)
        for path in changes:
            if not self.may_write(path):
                raise Refusal(
                    f"{self.ws.shown(path)} leads out of the project through a link. Remove the link."
                )
        files.save(changes)
        self.written.extend(changes)


def save_and_index(writer: Writer, changes: Changes) -> None:
    """So that the next edit finds every line where it now is."""
    writer.save(changes)
    refresh_files(writer.db, writer.ws, list(changes))

"""What each form led to, so that sending it again repeats the answer and not the deed."""

import secrets
import time
from typing import NamedTuple

from memory_bank.bank.local import read_json, state_path, write_json
from memory_bank.bank.workspace import Workspace
from memory_bank.web.screens.screen import Fields

MOST_KEPT = 500
DOUBLE_CLICK_SECONDS = 3
SENT = "sent-forms.json"


class Receipt(NamedTuple):
    """Where the browser goes. That address has the name, so only the tab that acted shows the notices."""

    name: str
    key: str  # of the form
    view: str
    query: Fields
    notices: list[str]
    issued_at: float


class Receipts:
    """Receipts may quote a private record, so only their forms' keys reach the disk."""

    def __init__(self) -> None:
        self.issued: list[Receipt] = []

    def issue(self, ws: Workspace, key: str, view: str, query: Fields, notices: list[str]) -> Receipt:
        receipt = Receipt(secrets.token_hex(4), key, view, query, notices, time.monotonic())
        self.issued = [*self.issued[-MOST_KEPT:], receipt]
        if key:
            path = state_path(ws, SENT)
            write_json(path, dict.fromkeys([*read_json(path), key][-MOST_KEPT:]))
        return receipt

    def repeat(self, ws: Workspace, key: str, sent_before: str) -> Receipt | None:
        """A double click gets the same answer. Later that may no longer hold, so it gets `sent_before`."""
        if not key:
            return None
        first = next((receipt for receipt in self.issued if receipt.key == key), None)
        if first is None:
            was_sent_before_a_restart = key in read_json(state_path(ws, SENT))
            return self.issue(ws, "", "", {}, [sent_before]) if was_sent_before_a_restart else None
        if first is self.issued[-1] and time.monotonic() - first.issued_at < DOUBLE_CLICK_SECONDS:
            return first
        return self.issue(ws, "", first.view, first.query, [sent_before])

    def notices(self, name: str) -> list[str]:
        return next((receipt.notices for receipt in self.issued if receipt.name == name), [])

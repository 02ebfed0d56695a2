"""Codex. A key that it does not know fails the hook."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload


class Codex(Dialect):
    name = "codex"
    keeps_history = True
    reports_failure = False

    def shows_line(self, event: str, payload: Payload) -> bool:
        return True


DIALECT = Codex()

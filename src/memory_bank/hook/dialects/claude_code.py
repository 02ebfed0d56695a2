"""Claude Code."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload


class ClaudeCode(Dialect):
    name = "claude-code"
    keeps_history = True

    def shows_line(self, event: str, payload: Payload) -> bool:
        return True


DIALECT = ClaudeCode()

"""CodeBuddy. It keeps one hook's JSON and drops all others', but joins their plain text."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload


class CodeBuddy(Dialect):
    name = "codebuddy"

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        return super().context(event, payload, text, line) if event == "tool" else text


DIALECT = CodeBuddy()

"""Cursor."""

import json

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload


class Cursor(Dialect):
    name = "cursor"
    project_variable = "CURSOR_PROJECT_DIR"
    starts_silently = True

    def subagent(self, payload: Payload) -> str:
        return ""  # it does not say whose a tool call is

    def shows_line(self, event: str, payload: Payload) -> bool:
        return event == "pre-tool"

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        if event == "prompt":
            return json.dumps({"additional_context": text, "continue": True})
        return json.dumps({"additional_context": text})

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return json.dumps({"permission": "deny", "user_message": line or text, "agent_message": text})


DIALECT = Cursor()

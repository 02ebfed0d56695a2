"""Cline's hook scripts."""

import json

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, table_at, text_at


class Cline(Dialect):
    name = "cline"
    starts_silently = True

    def subagent(self, payload: Payload) -> str:
        """The main agent has an ID too."""
        return super().subagent(payload) if payload.get("parent_agent_id") else ""

    def prompt(self, payload: Payload) -> str:
        return super().prompt(payload) or text_at(table_at(payload, "userPromptSubmit"), "prompt")

    def tool_call(self, payload: Payload) -> tuple[str, object]:
        # Its CLI runs the extension's script too, whose denial would end the run. There the plugin denies.
        if payload.get("hookName") == "tool_call":
            return "", {}
        call = table_at(payload, "preToolUse")
        return text_at(call, "toolName"), table_at(call, "parameters")

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        return json.dumps({"cancel": False, "contextModification": text})

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return json.dumps({"cancel": True, "errorMessage": text, "contextModification": text})


DIALECT = Cline()

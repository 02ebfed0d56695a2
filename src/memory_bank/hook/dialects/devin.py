"""Windsurf's Devin agent."""

import json

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload


class Devin(Dialect):
    name = "windsurf"
    project_variable = "DEVIN_PROJECT_DIR"

    def subagent(self, payload: Payload) -> str:
        return ""  # it does not say whose a tool call is

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return json.dumps({"decision": "block", "reason": text})


DIALECT = Devin()

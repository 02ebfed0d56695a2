"""Windsurf's Cascade agent, which reads only a hook's exit code and stderr."""

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, table_at, text_at


class Cascade(Dialect):
    name = "windsurf"
    can_inject = False
    denial_exit_code = 2

    def subagent(self, payload: Payload) -> str:
        return ""  # it does not say whose a tool call is

    def tool_call(self, payload: Payload) -> tuple[str, object]:
        return text_at(payload, "agent_action_name"), table_at(payload, "tool_info")

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return text


DIALECT = Cascade()

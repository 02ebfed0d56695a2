"""GitHub Copilot's CLI. It also runs a project's Claude Code hooks, and wants its own replies from them."""

import json
import re

from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import Payload, table_at, text_at

EXIT_STATUS = r"\n?<shellId: \S+ completed with exit code (-?\d+)>\s*\Z"
INVOKED_SKILL = r'The user explicitly invoked the "(/[^"\n]+)" skill'
# A command that outlasts its call ends in one of these, which does not say what the command was.
POLLS = ("read_bash", "read_powershell")


class Copilot(Dialect):
    name = "copilot"
    reports_failure = False  # of a command that is still running

    def translated(self, payload: Payload) -> Payload:
        # A subagent has a session ID of its own, and some events are always in camel case.
        usual = payload | {
            "session_id": text_at(payload, "parent_agent_id", "session_id", "sessionId"),
            "tool_response": _response(text_at(table_at(payload, "tool_result"), "text_result_for_llm")),
        }
        if payload.get("source") == "new":
            usual["source"] = "startup"
        if (tool := text_at(payload, "tool_name")) in POLLS:
            usual["tool_input"] = {"command": tool}
        if (patch := text_at(usual, "tool_input")).lstrip().startswith("*** Begin Patch"):
            usual |= {"tool_name": "apply_patch", "tool_input": {"patch": patch}}
        return usual

    def prompt(self, payload: Payload) -> str:
        """As it was typed. The hook is given a skill's whole text in the place of its command."""
        if self.subagent(payload):  # the parent's errand, after our own text
            return ""
        prompt = super().prompt(payload)
        skill = re.match(INVOKED_SKILL, prompt) if "<skill-context" in prompt else None
        if not skill:
            return prompt
        arguments = prompt.partition("\nARGUMENTS: ")[2].partition("</skill-context>")[0]
        return f"{skill[1]} {arguments}".strip()

    def prompt_id(self, payload: Payload) -> str:
        return text_at(payload, "timestamp")

    def shows_line(self, event: str, payload: Payload) -> bool:
        return True

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        return _after_line(line, json.dumps({"additionalContext": text}))

    def denial(self, payload: Payload, text: str, line: str) -> str:
        return _after_line(line, super().denial(payload, text, ""))

    def at_stop(self, line: str) -> str:
        return _progress(line)


def _response(result: str) -> object:
    """A command that fails is a call that succeeds, with the exit status in its last line."""
    ending = re.search(EXIT_STATUS, result) if "<shellId: " in result else None
    if not ending:
        return result
    return {"output": result[: ending.start()], "exitCode": int(ending[1])}


def _progress(line: str) -> str:
    """Shown to the person, and taken out of the output before the reply is read."""
    return json.dumps({"type": "progress", "message": line})


def _after_line(line: str, reply: str) -> str:
    return f"{_progress(line)}\n{reply}" if line else reply


DIALECT = Copilot()

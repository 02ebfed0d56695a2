"""How each client talks to a hook. A reply in any other shape is lost, or fails the hook.

A dialect is a module here with a `DIALECT`, and a row in `SIGNS`. Only the one in use is loaded.
"""

import json
import os
import re
from collections.abc import Callable

from memory_bank.base.folders import Environment
from memory_bank.hook.payloads import Payload, decoded, text_at, tool_of

EVENT_NAMES = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "tool": "PostToolUse",
}


class Dialect:
    """The shapes that most clients took from Claude Code. A dialect overrides what differs.

    `text` is for the model. `line` is for the person, and is empty unless `shows_line` agreed.
    """

    name = ""  # the client's, as in adapters/
    project_variable = ""  # names the project's folder, where the payload may not
    reports_failure = True  # otherwise a command's output has to speak for itself
    denial_exit_code = 0  # if it is not 0, the denial goes to stderr
    shows_lines_at_stop = False  # only Stop can reach the person, so the lines wait for it
    # As in `Moment`.
    keeps_history = False
    asks_each_time = False
    starts_silently = False
    can_inject = True

    def translated(self, payload: Payload) -> Payload:
        """The payload under the usual keys. All else reads this one."""
        return payload

    def client(self, payload: Payload) -> str:
        return self.name

    def subagent(self, payload: Payload) -> str:
        return text_at(payload, "agent_id")

    def prompt(self, payload: Payload) -> str:
        return text_at(payload, "prompt")

    def printed(self, result: str) -> str:
        """A command's output, without the client's report around it."""
        return result

    def prompt_id(self, payload: Payload) -> str:
        """As in `Moment`."""
        return ""

    def tool_call(self, payload: Payload) -> tuple[str, object]:
        """The name of the tool that is about to run, and what it was given."""
        return text_at(payload, "tool_name"), decoded(payload.get("tool_input"))

    def shows_line(self, event: str, payload: Payload) -> bool:
        """Whether the client can show the person a line that the model does not get."""
        return False

    def context(self, event: str, payload: Payload, text: str, line: str) -> str:
        name = text_at(payload, "hook_event_name") or EVENT_NAMES[event]
        return _hook_output({"hookEventName": name, "additionalContext": text}, line)

    def denial(self, payload: Payload, text: str, line: str) -> str:
        """JSON wherever it is understood, since the command that a team commits hides exit codes."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": text}
        return _hook_output({"hookEventName": "PreToolUse", **decision}, line)

    def at_stop(self, line: str) -> str:
        """Only for the person: anything else that Stop can say would prolong the turn."""
        return json.dumps({"systemMessage": line})


def _hook_output(output: Payload, line: str) -> str:
    reply: Payload = {"hookSpecificOutput": output}
    if line:
        reply["systemMessage"] = line
    return json.dumps(reply)


def _transcript(payload: Payload) -> str:
    return text_at(payload, "transcript_path")


def _is_codex(payload: Payload, env: Environment) -> bool:
    return os.path.basename(_transcript(payload)).startswith("rollout-") or "turn_id" in payload


def _is_codebuddy(payload: Payload, env: Environment) -> bool:
    has_variable = bool(env.get("CODEBUDDY_PROJECT_DIR"))
    return bool(payload.get("client")) or (has_variable and ".claude" not in _transcript(payload))


def _is_qwen_code(payload: Payload, env: Environment) -> bool:
    return bool(env.get("QWEN_PROJECT_DIR")) and "timestamp" in payload and "permission_mode" in payload


def _is_devin(payload: Payload, env: Environment) -> bool:
    return bool(env.get("DEVIN_PROJECT_DIR")) and not _transcript(payload)


def _is_codex_without_transcript(payload: Payload, env: Environment) -> bool:
    return "model" in payload and not _transcript(payload) and not env.get("CLAUDE_PROJECT_DIR")


# A module, and how to know its dialect; the first that fits is taken. The payload decides where it can:
# clients run each other's hooks and inherit each other's variables.
SIGNS: tuple[tuple[str, Callable[[Payload, Environment], bool]], ...] = (
    ("plugin", lambda payload, env: "plugin" in payload),
    ("cursor", lambda payload, env: "cursor_version" in payload),
    ("cascade", lambda payload, env: "agent_action_name" in payload),
    ("qwen_code", _is_qwen_code),
    ("copilot", lambda payload, env: "COPILOT_PROJECT_DIR" in env and "timestamp" in payload),
    ("copilot_chat", lambda payload, env: "github.copilot-chat" in _transcript(payload).lower()),
    ("cline", lambda payload, env: "hookName" in payload),
    ("codex", _is_codex),
    ("codebuddy", _is_codebuddy),
    ("devin", _is_devin),
    ("codex", _is_codex_without_transcript),
)


def dialect_of(payload: Payload, env: Environment) -> Dialect:
    module = next((module for module, fits in SIGNS if fits(payload, env)), "claude_code")
    dialect: Dialect = __import__(f"{__name__}.{module}", fromlist=["DIALECT"]).DIALECT
    return dialect


def folders_of(dialect: Dialect, payload: Payload, env: Environment) -> list[str]:
    """Where the conversation may be, the likeliest first. An editor's workspace can have several roots."""
    folders = [text_at(payload, "cwd")]
    roots = payload.get("workspace_roots") or payload.get("workspaceRoots")
    if isinstance(roots, list):
        folders += [_local(root) for root in roots if isinstance(root, str)]
    if dialect.project_variable:
        folders.append(env.get(dialect.project_variable, ""))
    folders.append(text_at(tool_of(payload), "cwd"))
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)] or ["."]


def _local(root: str) -> str:
    return root[1:] if re.match(r"/[A-Za-z]:/", root) else root  # Cursor on Windows writes /c:/…

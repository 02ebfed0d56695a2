"""What a tool is about to do, from each client's payload, and that client's way to refuse it."""

import json

from memory_bank.base.light_typing import NamedTuple
from memory_bank.context.guards import Attempt
from memory_bank.hook.dialects import Payload, read_moment


class Reply(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0


def read_attempt(dialect: str, payload: Payload) -> Attempt:
    moment = read_moment(dialect, payload)
    return Attempt(moment.paths if moment.is_edit else (), moment.command, moment.workdir)


def deny(dialect: str, payload: Payload, text: str) -> Reply:
    if dialect == "plugin":
        return Reply(text)
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text}
    return Reply(json.dumps({"hookSpecificOutput": decision}))

"""The door that clients' hooks come through. Whatever happens, it blocks nothing and prints nothing invalid.

Only a guard that a person wrote ever stops a call.
"""

import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

TYPE_CHECKING = False  # nothing of ours is imported before `main` can catch its faults
if TYPE_CHECKING:
    from memory_bank.bank.workspace import Workspace
    from memory_bank.hook.dialects import Dialect

MAX_PAYLOAD_BYTES = 32_000_000
EVENTS = ("session-start", "prompt", "pre-tool", "tool", "stop", "commit", "subagent-start")
PLUGIN_FLAG = "--plugin"  # follows the event in the hooks that scripts/write_plugin.py writes


def main(arguments: Sequence[str]) -> int:
    event = arguments[0] if arguments else ""
    try:
        if event == "pre-tool":
            return _check_guards(event)
        _send(_answer(event, from_plugin=PLUGIN_FLAG in arguments))
    except BrokenPipeError:
        pass  # the client has stopped listening
    except (Exception, KeyboardInterrupt) as error:
        _record(event, _describe(event, error))
    return 0


def _send(text: str, to_stderr: bool = False) -> None:
    if text:
        stream = (sys.stderr if to_stderr else sys.stdout).buffer
        stream.write(text.encode(errors="replace") + b"\n")
        stream.flush()


def _check_guards(event: str) -> int:
    """This runs before every edit and command, so with no guard in force it stops as soon as it can."""
    from memory_bank.bank.layout import may_have
    from memory_bank.bank.workspace import locate_among
    from memory_bank.base.log import start_logging
    from memory_bank.hook.dialects import dialect_of, folders_of

    start_logging(os.environ)
    payload = _read_payload(event)
    dialect = dialect_of(payload, os.environ)
    payload = dialect.translated(payload)
    ws = locate_among(folders_of(dialect, payload, os.environ), os.environ)
    if not any(may_have(bank, "deny") for bank in ws.banks):
        return 0
    from memory_bank.context.on_pre_tool import answer
    from memory_bank.hook.denials import read_attempt
    from memory_bank.hook.payloads import call_of

    text = answer(ws, read_attempt(dialect, payload), dialect.client(payload), call_of(payload))
    if not text:
        return 0
    is_shown = dialect.shows_line(event, payload) and _is_first_denial(ws, payload)
    line = _activity_line(event, ws, dialect, payload) if is_shown else ""
    _send(dialect.denial(payload, text, line), to_stderr=dialect.denial_exit_code != 0)
    return dialect.denial_exit_code


def _is_first_denial(ws: "Workspace", payload: dict[str, object]) -> bool:
    """The user's hook and the project's both deny a call, and only one should say so."""
    from memory_bank.base.names import derived_id
    from memory_bank.context.conversation import conversation_of
    from memory_bank.hook.payloads import text_at

    call = text_at(payload, "tool_use_id", "call_id")
    conversation = conversation_of(ws, text_at(payload, "session_id"))
    return not call or conversation.mark(f"echo-denial-{derived_id(call)}")


def _activity_line(event: str, ws: "Workspace", dialect: "Dialect", payload: dict[str, object]) -> str:
    """A fault here must not cost the model its context, or let a denied call through."""
    if not ws.activity:
        return ""
    try:
        from memory_bank.context.activity import activity_line
        from memory_bank.context.conversation import conversation_of
        from memory_bank.hook.payloads import text_at

        line = activity_line(ws)
        if line and dialect.shows_lines_at_stop:
            conversation_of(ws, text_at(payload, "session_id")).keep_line(line)
            return ""
        return line
    except Exception as error:
        _record(event, _describe(event, error))
        return ""


def _answer(event: str, from_plugin: bool) -> str:
    # Imported here, where even a half-upgraded package cannot make the hook fail.
    from memory_bank.bank.visits import note_visit
    from memory_bank.bank.workspace import locate_among
    from memory_bank.base.log import debug, start_logging
    from memory_bank.hook.dialects import dialect_of, folders_of
    from memory_bank.hook.moments import read_moment
    from memory_bank.work.pulses import renew

    start_logging(os.environ)
    handle = _handler(event)
    payload = {} if event == "commit" else _read_payload(event)
    dialect = dialect_of(payload, os.environ)
    payload = dialect.translated(payload)
    debug("event %s, dialect %s, payload keys %s", event, dialect.name, sorted(payload))
    ws = locate_among(folders_of(dialect, payload, os.environ), os.environ)
    note_visit(ws)
    moment = read_moment(dialect, payload)
    if from_plugin:
        moment = moment._replace(from_plugin=True)
    renew(ws, moment.session)
    text = handle(ws, moment)
    # A start that delivers nothing new is a plugin asking for its system prompt again.
    if text and moment.can_inject and (ws.delivered or event in ("prompt", "tool")):
        from memory_bank.context.deliveries import log_answer

        log_answer(ws, moment.client, text)
    if event == "session-start":
        _offer_to_claude_shell()
    for notice in ws.notices:
        if notice.code in ("index", "edits-waiting"):
            _record(event, notice)
    shows_line = dialect.shows_line(event, payload)
    answer = ""
    if text:
        line = _activity_line(event, ws, dialect, payload) if shows_line else ""
        answer = dialect.context(event, payload, text, line)
    elif event == "stop" and shows_line and (lines := _closing_lines(ws, moment.session)):
        answer = dialect.at_stop("\n".join(lines))
    debug("answered with %d characters", len(answer))
    return answer


def _closing_lines(ws: "Workspace", session: str) -> list[str]:
    from memory_bank.context.conversation import conversation_of

    lines = conversation_of(ws, session).take_lines()
    if ws.notices:
        lines.append(f"memory-bank: {' '.join(ws.notices)}")
    return lines


def _handler(event: str) -> Callable[..., str]:
    """Only this event's module is loaded."""
    match event:
        case "session-start":
            from memory_bank.context.on_start import answer
        case "subagent-start":
            from memory_bank.context.on_subagent import answer
        case "prompt":
            from memory_bank.context.on_prompt import answer
        case "tool":
            from memory_bank.context.on_tool import answer
        case "stop":
            from memory_bank.context.on_stop import answer
        case "commit":
            from memory_bank.context.on_commit import answer
        case _:
            from memory_bank.base.errors import BadUsage

            raise BadUsage(f"the event must be one of {', '.join(EVENTS)}")
    return answer


def _read_payload(event: str) -> dict[str, object]:
    """A bad payload is a fault, but the working folder may still lead to the bank."""
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES)
    try:
        text = data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8", "replace")
        payload = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload
    _record(event, f"stdin was not a JSON object ({len(data)} bytes)")
    return {}


def _offer_to_claude_shell() -> None:
    """Claude Code sources this file before each command, so `memory-bank` is found even if PATH lacks it."""
    target = os.environ.get("CLAUDE_ENV_FILE")
    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    if target and os.name != "nt" and folder not in os.environ.get("PATH", "").split(os.pathsep):
        import shlex

        with suppress(OSError), open(target, "a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(folder)}\n')


def _describe(event: str, error: BaseException) -> str:
    """The fault as `doctor` will show it. A crash also leaves its report."""
    try:
        from memory_bank.base.errors import Refusal

        if isinstance(error, Refusal | OSError | KeyboardInterrupt):
            return f"{type(error).__name__}: {error}"
        from memory_bank.base.crash import report_crash

        return report_crash(error, f"hook {event}", os.environ).message_to_keep
    except Exception:  # a half-upgraded package must not block a prompt either
        return f"Crashed with {type(error).__name__}, and could not write a report."


def _record(event: str, message: str) -> None:
    with suppress(Exception):  # there is nowhere left to report it
        from memory_bank.bank.faults import record_fault

        record_fault(os.environ, event, message)

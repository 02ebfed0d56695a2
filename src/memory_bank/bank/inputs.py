"""Checking and redacting what a user or a model typed, before anything is written."""

import re

from memory_bank.bank.fields import split_keys, split_tags
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.markdown import one_line, size
from memory_bank.base.redact import ALLOW, REDACTED, printable, redact

MAX_TEXT_BYTES = 1_000_000
MAX_LINE_BYTES = 4_000


def accept_text(ws: Workspace, text: str | None, what: str = "text", limit: int = MAX_TEXT_BYTES) -> str:
    if size(text or "") > limit:
        raise Refusal(f"The {what} is over the limit of {limit:,} bytes. Shorten it.")
    if re.search("[\udc80-\udcff]", text or ""):  # how Python keeps an argument's undecodable bytes
        raise BadUsage(
            f"The {what} is not UTF-8. Set your terminal to UTF-8, or give - and pipe the text in."
        )
    plain = printable(text or "").strip("\n\ufeff").rstrip()
    safe = redact(plain)
    if safe != plain:
        ws.tell(
            f"A secret was redacted: {REDACTED} stands in its place. If it is none, put {ALLOW} on its line."
        )
    return safe


def accept_command(command: str) -> str:
    """A command is stored as it was typed, or not at all: with a part replaced it would do something else."""
    command = command.strip()
    if not command:
        raise Refusal("The command is empty. Give it as a quoted argument.")
    if size(command) > MAX_LINE_BYTES:
        raise Refusal(f"The command is over the limit of {MAX_LINE_BYTES:,} bytes. Put it in a script.")
    if printable(command) != command:
        raise Refusal("The command has a control character. Write it as an escape, or put it in a script.")
    if redact(command) != command:
        raise Refusal(
            "The command seems to hold a secret, so nothing was saved. "
            f"Read it from a variable, or if it is none, end the command with `# {ALLOW}`."
        )
    return command


def accept_line(ws: Workspace, text: str | None, what: str) -> str:
    """One line that must not be empty."""
    line = one_line(accept_text(ws, text, what, MAX_LINE_BYTES))
    if not line:
        raise Refusal(f"The {what} is empty. Give it as a quoted argument.")
    return line


def accept_tags(ws: Workspace, tags: str | None) -> list[str]:
    safe = accept_text(ws, (tags or "").replace(",", " "), "tag list", MAX_LINE_BYTES)
    return list(dict.fromkeys(split_tags(safe.replace(REDACTED, "redacted"))))


def accept_keys(ws: Workspace, keys: str) -> list[str]:
    return split_keys(accept_text(ws, keys, "key list", MAX_LINE_BYTES))

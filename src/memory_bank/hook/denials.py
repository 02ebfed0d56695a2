"""What a tool is about to do, from each client's payload."""

import os
import re

from memory_bank.context.guards import Attempt
from memory_bank.hook.dialects import Dialect
from memory_bank.hook.payloads import (
    PATCH_KEYS,
    WORKDIR_KEYS,
    Payload,
    cleaned,
    decoded,
    named_paths,
    patched_paths,
    text_at,
)

# Tools go by name, in lower case and without underscores: a read takes the same `path` as a deletion.
SHELL_TOOLS = {
    "bash",
    "powershell",
    "shell",
    "monitor",
    "exec",
    "runcommands",
    "runshellcommand",
    "executecommand",
    "preruncommand",
}
PATCH_TOOLS = {"applypatch", "patch"}
FILE_TOOLS = {
    "write",
    "edit",
    "editor",
    "multiedit",
    "notebookedit",
    "delete",
    "writefile",
    "writetofile",
    "replaceinfile",
    "prewritecode",
}


def read_attempt(dialect: Dialect, payload: Payload) -> Attempt:
    name, given = dialect.tool_call(payload)
    tool = name.replace("_", "").lower()
    bare_key = "commands" if tool == "runcommands" else "command"  # Cline takes an argument without its name
    arguments = given if isinstance(given, dict) else {bare_key: given}
    workdir = text_at(arguments, *WORKDIR_KEYS) or text_at(payload, "workdir")
    if tool in FILE_TOOLS:
        paths = tuple(named_paths(arguments))
        if payload.get("plugin") == "pi":  # its tools drop the @ of a mention
            paths = tuple(path.removeprefix("@") for path in paths)
        return Attempt(paths=paths, workdir=workdir)
    if tool in PATCH_TOOLS:
        return Attempt(paths=tuple(patched_paths(text_at(arguments, *PATCH_KEYS))), workdir=workdir)
    if tool in SHELL_TOOLS:
        command = _shell_line(arguments)
        return Attempt(paths=_patched_in_shell(command), command=command, workdir=workdir)
    return Attempt()


def _shell_line(arguments: Payload) -> str:
    commands = decoded(arguments.get("commands"))
    if not commands:
        return _one_command(arguments)
    if not isinstance(commands, list):
        commands = [commands]
    lines = [_one_command(item if isinstance(item, dict) else {"command": item}) for item in commands]
    if len(lines) == 1:
        return lines[0]
    # Each runs in a shell of its own, so a `cd` in one does not move the next.
    return "\n".join(f"(\n{line}\n)" for line in lines)


def _one_command(arguments: Payload) -> str:
    """It is given as a shell line, as a list of words, or as a program and its `args`."""
    line = text_at(arguments, "command", "command_line", "cmd")
    words = arguments.get("command")
    if isinstance(more := arguments.get("args"), list) and more:
        words = [line, *more]
    if not isinstance(words, list):
        return line
    import shlex

    return shlex.join(cleaned(str(word)) for word in words)


def _patched_in_shell(command: str) -> tuple[str, ...]:
    """Codex applies a patch that is given to `apply_patch` as a shell command."""
    if "*** Begin Patch" not in command:
        return ()
    start = re.match(r"""\s*(?:cd\s+["']?(.+?)["']?\s*&&\s*)?apply_?patch\s""", command)
    if not start:
        return ()
    return tuple(os.path.join(start[1] or "", path) for path in patched_paths(command))

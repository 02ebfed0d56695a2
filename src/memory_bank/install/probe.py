"""Running each installed hook as its client would: a bare PATH, the client's payload, a scratch project."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from memory_bank.bank.block import CLOSE
from memory_bank.bank.findings import Finding
from memory_bank.bank.scaffold import bare_bank
from memory_bank.bank.workspace import BANK_FOLDER, Bank
from memory_bank.base.documents import dig
from memory_bank.base.files import save
from memory_bank.base.folders import Environment
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.install.adapter_format import Probe
from memory_bank.install.adapters import all_adapters
from memory_bank.install.launcher import HOOK_TIMEOUT_SECONDS, hook_command
from memory_bank.install.pieces import Piece

MOST_CONTEXT_BYTES = 10_000  # past this, Claude Code, Codex and Cursor cut or drop a hook's text
KEPT_VARIABLES = (
    "HOME",
    "USERPROFILE",
    "LOCALAPPDATA",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
    "MB_HOME",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
)
PLUGIN_PROBE = Probe(
    {"plugin": "{client}", "session_id": "{session}", "cwd": "{folder}"},
    plain=True,
    attempt={"tool_name": "bash", "tool_input": {"command": "{command}"}},
)
GUARDED_RULE = "Leave the scratch project alone"
GUARDED_COMMAND = "scratch-command"
GUARDED_PATH = "scratch.txt"


class Hook(NamedTuple):
    path: str
    client: str
    event: str
    client_event: str
    probe: Probe
    denies_by_exit: bool = False


def hooks_among(pieces: Sequence[Piece]) -> list[Hook]:
    """What a client runs. Of a script written for both kinds of system, one copy."""
    hooks = []
    for piece in pieces:
        part = piece.part
        if part is None or (part.kind == "scripts" and piece.executable == (os.name == "nt")):
            continue
        if part.kind == "plugin":
            hooks += [
                Hook(piece.path, piece.client, event, client_event="", probe=PLUGIN_PROBE)
                for event in ("session-start", "pre-tool")
            ]
        elif part.probe:
            event = part.events[piece.client_event]
            hooks.append(
                Hook(piece.path, piece.client, event, piece.client_event, part.probe, part.denies_by_exit)
            )
    return hooks


def probe_hooks(hooks: Sequence[Hook], launcher: str, env: Environment) -> list[Finding]:
    """The commands run are those that we would write, never text read from a project's config."""
    if not hooks:
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = os.path.realpath(scratch)
        bank = Bank("team", os.path.join(folder, BANK_FOLDER), folder)
        save(bare_bank(bank) | {bank.path("INSTRUCTIONS.md"): _scratch_rules().encode()}, durable=False)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults = list(pool.map(lambda hook: _fault(hook, launcher, folder, env), hooks))
    findings = []
    for hook, fault in zip(hooks, faults, strict=True):
        if fault:
            message = f"{all_adapters()[hook.client].title}'s hook {fault}"
            findings.append(Finding("hook-fails", "error", hook.path, message, client=hook.client))
    return findings


def _scratch_rules() -> str:
    guarded = f"- {GUARDED_RULE}\n  - Deny command: `{GUARDED_COMMAND}`\n  - Deny path: `{GUARDED_PATH}`\n"
    # Enough rules to fill the brief, so that the size measured is the largest there can be.
    return guarded + "".join(f"- Rule {number} of a scratch project.\n" for number in range(400))


def _fault(hook: Hook, launcher: str, folder: str, env: Environment) -> str:
    command = hook_command(launcher, hook.event, denies_by_exit=hook.denies_by_exit)
    try:
        done = _run(command, hook, folder, env)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"did not answer: {error}. Run `{command}` by hand to see why."
    if hook.event == "pre-tool":
        return "" if _is_denial(done, hook) else _failure(done, launcher, "a guard denied nothing")
    text = _context(done.stdout.decode(errors="replace").strip(), hook.probe.context, hook.probe.plain)
    must_brief = hook.event.endswith("-start") and "compact" not in hook.client_event.lower()
    if done.returncode or (must_brief and text is not None and CLOSE not in text):
        return _failure(done, launcher, "no brief came")
    if text is None:
        return "prints something that the client cannot read. Reinstall memory-bank."
    if size(text) > MOST_CONTEXT_BYTES:
        return f"gives {size(text):,} bytes, and the client takes {MOST_CONTEXT_BYTES:,}. Shorten your rules."
    return ""


def _failure(done: subprocess.CompletedProcess[bytes], launcher: str, if_silent: str) -> str:
    said = shorten(one_line(done.stderr.decode(errors="replace")), 200) or if_silent
    cure = "Run `memory-bank doctor --fix`." if launcher else "Put memory-bank in ~/.local/bin."
    return f"fails with a bare PATH ({said}). {cure}"


def _is_denial(done: subprocess.CompletedProcess[bytes], hook: Hook) -> bool:
    if hook.denies_by_exit:
        # PowerShell turns every failure into 1.
        failed = done.returncode != 0 if os.name == "nt" else done.returncode == 2
        return failed and GUARDED_RULE.encode() in done.stderr
    keys = hook.probe.denial
    reason = _context(done.stdout.decode(errors="replace").strip(), keys, plain=not keys)
    return done.returncode == 0 and GUARDED_RULE in (reason or "")


def _run(command: str, hook: Hook, folder: str, env: Environment) -> subprocess.CompletedProcess[bytes]:
    if os.name == "nt":
        shell = ["powershell", "-NoProfile", "-Command"]
        path = env.get("PATH", "")  # Windows has one PATH for every program, so there is no barer one to try
    else:
        shell = ["/bin/sh", "-c"]
        path = "/usr/bin:/bin"
    values = {
        "session": os.urandom(8).hex(),
        "folder": folder,
        "event": hook.client_event,
        "client": hook.client,
        "command": GUARDED_COMMAND,
        "path": os.path.join(folder, GUARDED_PATH),
    }
    payload = dict(hook.probe.payload)
    if hook.event == "pre-tool":
        payload.update(hook.probe.attempt)
    kept = {variable: env[variable] for variable in KEPT_VARIABLES if variable in env}
    return subprocess.run(
        [*shell, command],
        input=json.dumps(_filled(payload, values)).encode(),
        cwd=folder,
        env={"PATH": path, "MB_AUTO_CAPTURE": "off", **kept, **_filled(hook.probe.env, values)},
        capture_output=True,
        timeout=HOOK_TIMEOUT_SECONDS,
        check=False,
    )


def _context(output: str, keys: Sequence[str], plain: bool) -> str | None:
    """The text that the client would pass to the model, or None if the shape is wrong."""
    if not output or (plain and not output.startswith("{")):
        return output
    if not keys:
        return None
    try:
        text = dig(json.loads(output), *keys)
    except ValueError:
        return None
    return text if isinstance(text, str) else None


def _filled(template: Any, values: dict[str, str]) -> Any:
    if isinstance(template, Mapping):
        return {key: _filled(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if isinstance(template, str):
        return template.format(**values)
    return template

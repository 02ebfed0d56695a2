"""Running each installed hook as its client would: a bare PATH, the client's payload, a scratch project."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from memory_bank.bank.block import CLOSE
from memory_bank.bank.findings import Finding
from memory_bank.bank.scaffold import bare_bank
from memory_bank.bank.workspace import BANK_FOLDER, Bank
from memory_bank.base.files import save
from memory_bank.base.folders import Environment
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.install.adapters import all_adapters
from memory_bank.install.launcher import hook_command
from memory_bank.install.pieces import Piece
from memory_bank.install.wanted import HOOK_TIMEOUT_SECONDS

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
PLUGIN_PROBE = {
    "payload": {"plugin": "{client}", "session_id": "{session}", "cwd": "{folder}"},
    "plain": True,
}


def hooks_among(pieces: Sequence[Piece]) -> list[Piece]:
    """What a client runs. Of a script written for both kinds of system, one copy."""
    return [
        piece
        for piece in pieces
        if piece.part.get("kind") in ("hooks", "plugin")
        or (piece.part.get("kind") == "scripts" and piece.executable == (os.name != "nt"))
    ]


def probe_hooks(hooks: Sequence[Piece], launcher: str, env: Environment) -> list[Finding]:
    """The commands run are those that we would write, never text read from a project's config."""
    if not hooks:
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = os.path.realpath(scratch)
        bank = Bank("team", os.path.join(folder, BANK_FOLDER), folder)
        # Enough rules to fill the brief, so that the size measured is the largest there can be.
        rules = "".join(f"- Rule {number} of a scratch project.\n" for number in range(400)).encode()
        save(bare_bank(bank) | {bank.path("INSTRUCTIONS.md"): rules}, durable=False)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults = list(pool.map(lambda piece: _fault(piece, launcher, folder, env), hooks))
    return [
        Finding("hook-fails", "error", piece.path, f"{all_adapters()[piece.client].title}'s hook {fault}")
        for piece, fault in zip(hooks, faults, strict=True)
        if fault
    ]


def _fault(piece: Piece, launcher: str, folder: str, env: Environment) -> str:
    probe, name = piece.part.get("probe", PLUGIN_PROBE), piece.part.get("event", "")
    event = piece.part["events"][name] if name else "session-start"
    values = {"session": os.urandom(8).hex(), "folder": folder, "event": name, "client": piece.client}
    # Windows has one PATH for every program, so there is no barer one to try.
    bare = {"PATH": env.get("PATH", "") if os.name == "nt" else "/usr/bin:/bin", "MB_AUTO_CAPTURE": "off"}
    bare |= {key: env[key] for key in KEPT_VARIABLES if key in env} | _filled(probe.get("env", {}), values)
    command = hook_command(launcher, event)
    try:
        done = subprocess.run(
            ["powershell", "-NoProfile", "-Command", command]
            if os.name == "nt"
            else ["/bin/sh", "-c", command],
            input=json.dumps(_filled(probe["payload"], values)).encode(),
            cwd=folder,
            env=bare,
            capture_output=True,
            timeout=HOOK_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"did not answer: {error}. Run `{command}` by hand to see why."
    text = _context(done.stdout.decode(errors="replace").strip(), probe)
    must_brief = event == "session-start" and "compact" not in name.lower()
    if done.returncode or (must_brief and text is not None and CLOSE not in text):
        said = shorten(one_line(done.stderr.decode(errors="replace")), 200) or "no brief came"
        cure = "Run `memory-bank doctor --fix`." if launcher else "Put memory-bank in ~/.local/bin."
        return f"fails with a bare PATH ({said}). {cure}"
    if text is None:
        return "prints something that the client cannot read. Reinstall memory-bank."
    if size(text) > MOST_CONTEXT_BYTES:
        return f"gives {size(text):,} bytes, and the client takes {MOST_CONTEXT_BYTES:,}. Shorten your rules."
    return ""


def _context(output: str, probe: dict[str, Any]) -> str | None:
    """The text that the client would pass to the model, or None if the shape is wrong."""
    if not output or (probe.get("plain") and not output.startswith("{")):
        return output
    try:
        value = json.loads(output)
        for key in probe["context"]:
            value = value[key]
    except (ValueError, KeyError, TypeError):
        return None
    return value if isinstance(value, str) else None


def _filled(template: Any, values: dict[str, str]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(each, values) for key, each in template.items()}
    return (
        [_filled(each, values) for each in template]
        if isinstance(template, list)
        else template.format(**values)
    )

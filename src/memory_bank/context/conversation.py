"""What one conversation has been told already.

Each fact is an empty file, since creating one is atomic: when a client fires a hook twice at the same
moment, exactly one of the two wins.
"""

import os
import time
from contextlib import suppress

from memory_bank.bank.local import state_path
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.names import derived_id

KEPT_SECONDS = 30 * 86_400
WAITING_LINES = "lines"


class Conversation(NamedTuple):
    folder: str  # empty if there is nowhere to keep it; everything then counts as new

    def marks(self) -> list[str]:
        with suppress(OSError):
            return os.listdir(self.folder) if self.folder else []
        return []

    def has(self, name: str) -> bool:
        """Whether the mark is set and has not lapsed."""
        if not self.folder:
            return False
        try:
            return time.time() - os.stat(os.path.join(self.folder, name)).st_mtime <= KEPT_SECONDS
        except OSError:
            return False

    def mark(self, name: str, lasting: float = KEPT_SECONDS) -> bool:
        """Set the mark, and say whether it was new or had lapsed."""
        if not self.folder:
            return True
        path = os.path.join(self.folder, name)
        try:
            os.makedirs(self.folder, exist_ok=True)
            if os.path.exists(path) and time.time() - os.stat(path).st_mtime > lasting:
                os.unlink(path)
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError:
            return not os.path.exists(path)
        return True

    def began(self) -> float:
        """When it was first told anything, or now."""
        times = [time.time()]
        for mark in self.marks():
            with suppress(OSError):
                times.append(os.stat(os.path.join(self.folder, mark)).st_mtime)
        return min(times)

    def meet(self, agent: str) -> bool:
        """Whether this subagent is new to the conversation. One without an ID always is."""
        return not agent or self.mark(f"subagent-{derived_id(agent)}")

    def keep_line(self, line: str) -> None:
        """For the person, in a client that can show it only when the turn ends."""
        if not self.folder:
            return
        with suppress(OSError):
            os.makedirs(self.folder, exist_ok=True)
            flags = os.O_CREAT | os.O_APPEND | os.O_WRONLY
            with open(os.open(os.path.join(self.folder, WAITING_LINES), flags, 0o600), "ab") as file:
                file.write(f"{line}\n".encode(errors="replace"))

    def take_lines(self) -> list[str]:
        """Each line that was kept, once."""
        if not self.folder:
            return []
        try:
            with open(os.path.join(self.folder, WAITING_LINES), encoding="utf-8", errors="replace") as file:
                lines = file.read().splitlines()
        except OSError:
            return []
        return list(dict.fromkeys(lines)) if self.clear(WAITING_LINES) else []

    def clear(self, *prefixes: str) -> bool:
        """Remove the marks that start so, and say whether this call removed any."""
        removed = False
        for mark in self.marks():
            if mark.startswith(prefixes):
                with suppress(OSError):
                    os.unlink(os.path.join(self.folder, mark))
                    removed = True
        return removed


def conversation_of(ws: Workspace, session_id: str) -> Conversation:
    parent = state_path(ws, "conversations") if session_id else None
    return Conversation(os.path.join(parent, derived_id(session_id)) if parent else "")


def forget_old_conversations(ws: Workspace) -> None:
    with suppress(OSError), os.scandir(state_path(ws, "conversations") or "") as listing:
        for found in listing:
            if time.time() - found.stat().st_mtime > KEPT_SECONDS:
                Conversation(found.path).clear("")
                os.rmdir(found.path)

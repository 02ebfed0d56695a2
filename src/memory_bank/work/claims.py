"""Who holds which task, across the worktrees and chats of a repository.

A claim is never written into a plan, where the mark of a holder that died would conflict with the tick
of whoever finished the task. It is kept in git's own folder, which all worktrees share and no clone gets.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from memory_bank.bank.local import locked_file, read_json
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.dates import age
from memory_bank.base.light_typing import Any, NamedTuple
from memory_bank.work.pulses import claims_folder, pulse_of

QUIET_SECONDS = 3600
# Any chat in its worktree renews a claim that names no conversation, so such a claim needs an end.
LONGEST_UNNAMED_SECONDS = 8 * 3600
KEPT_SECONDS = 30 * 86_400
LEDGER = "ledger.json"


class Claim(NamedTuple):
    author: str = ""
    client: str = ""
    session: str = ""  # the client's own ID for the conversation, where its shell says
    project: str = ""  # the project's folder in the holder's worktree
    branch: str = ""
    since: float = 0.0

    @property
    def holder(self) -> str:
        """Who and where."""
        who = f"{self.author} ({self.client})" if self.client else self.author
        return f"{who} on {self.branch} in {self.project}" if self.branch else f"{who} in {self.project}"


class Ledger(NamedTuple):
    folder: str  # empty if there is nowhere to keep it
    claims: dict[str, Claim]  # by task ID
    # By task ID, the branches whose finish of it was taken back.
    reopened: dict[str, list[str]]
    # When tasks were last worked on in each linked worktree's branch, which may outlive the worktree.
    branches: dict[str, float]
    fault: str = ""  # why it cannot be written


def why_lapsed(ledger: Ledger, claim: Claim) -> str:
    """Nothing while it holds."""
    if not os.path.isdir(claim.project):
        return "its worktree is gone"
    heard = claim.since
    with suppress(OSError):
        heard = max(heard, os.stat(pulse_of(ledger.folder, claim.session or claim.project)).st_mtime)
    if time.time() - heard > QUIET_SECONDS:
        return f"last heard from {age(heard)}"
    if not claim.session and time.time() - claim.since > LONGEST_UNNAMED_SECONDS:
        return f"taken {age(claim.since)}"
    return ""


def read_ledger(ws: Workspace) -> Ledger:
    """Whatever is ruined in it counts as not there."""
    folder = claims_folder(ws)
    saved = read_json(os.path.join(folder, LEDGER) if folder else None)
    usual_types = list(map(type, Claim()))
    claims = {
        task_id: Claim(*fields)
        for task_id, fields in _part(saved, "claims", list).items()
        if list(map(type, fields)) == usual_types
    }
    return Ledger(folder, claims, _part(saved, "reopened", list), _part(saved, "branches", float))


def _part(saved: dict[str, Any], name: str, kind: type) -> dict[str, Any]:
    part = saved.get(name)
    if not isinstance(part, dict):
        return {}
    return {key: value for key, value in part.items() if isinstance(value, kind)}


@contextmanager
def locked_ledger(ws: Workspace) -> Iterator[Ledger]:
    """Take it before the bank's lock, so that the tasks read under both are as the last holder left them."""
    folder = claims_folder(ws)
    with ExitStack() as on_exit:
        fault = ""
        try:
            os.makedirs(folder, exist_ok=True)
            on_exit.enter_context(locked_file(os.path.join(folder, "lock")))
        except OSError as error:
            fault = _fault(folder, error)
        yield read_ledger(ws)._replace(fault=fault)


def save_ledger(ledger: Ledger) -> str:
    """Why it could not be saved, or nothing."""
    if ledger.fault:
        return ledger.fault
    oldest = time.time() - KEPT_SECONDS
    claims = {task_id: claim for task_id, claim in ledger.claims.items() if claim.since > oldest}
    branches = {branch: used for branch, used in ledger.branches.items() if used > oldest}
    saved = {"claims": claims, "reopened": ledger.reopened, "branches": branches}
    pulses = {pulse_of(ledger.folder, claim.session or claim.project) for claim in claims.values()}
    try:
        present = {found.path for found in os.scandir(ledger.folder) if found.name.startswith("pulse-")}
        changes: files.Changes = dict.fromkeys(present - pulses)
        changes |= dict.fromkeys(pulses - present, b"")
        changes[os.path.join(ledger.folder, LEDGER)] = json.dumps(saved).encode()
        files.save(changes, durable=False)
        for pulse in pulses - present:
            os.utime(pulse, (oldest, oldest))  # making the file is no sign of life
    except OSError as error:
        return _fault(ledger.folder, error)
    return ""


def _fault(folder: str, error: OSError) -> str:
    return f"{folder or 'the bank'} cannot be written ({error.strerror or error})"

"""What a project already knows before its bank holds anything."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, TypedDict

from memory_bank.bank.foreign.importers import OtherMemory, sources_in
from memory_bank.bank.foreign.instructions import instruction_files
from memory_bank.bank.layout import decisions_folder, find_adr_folder, is_adr
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, shorten
from memory_bank.codebase.project import describe
from memory_bank.history.capture import count_ours
from memory_bank.history.roots import project_roots
from memory_bank.install.adapters import memory_folders
from memory_bank.review.capture import search_for, transcripts_of
from memory_bank.review.contributor_files import contributor_files
from memory_bank.search.related.doc_files import tracked_docs

Kind = Literal["docs", "history", "adrs", "conversations", "memory", "instructions", "conventions", "tests"]

LOOKING_SECONDS = 3
MOST_NAMED = 4


class Discovery(TypedDict):
    kind: Kind
    count: int
    text: str
    command: str  # the one that puts it to use


def discover(ws: Workspace) -> list[Discovery]:
    """It reads names and counts, and keeps nothing."""
    found: list[Discovery] = []
    for look in (_docs, _history, _adrs, _conversations, _memory, _instructions, _conventions, _tests):
        with suppress(OSError, Refusal):  # the bank is set up all the same, and `doctor` names the cause
            found += look(ws)
    return found


def other_memory(ws: Workspace) -> list[OtherMemory]:
    """In the project's folders, and what clients keep for it in their own."""
    checkout = git.find_checkout(ws.project)
    top = checkout.main_top if checkout else ws.project
    clients = memory_folders(ws.env, top, search_for(ws, [], 0, []).recorded)
    return [*sources_in(ws.project), *(OtherMemory(name, folder, personal=True) for name, folder in clients)]


def _docs(ws: Workspace) -> Iterator[Discovery]:
    if count := len(tracked_docs(ws)):
        command = 'memory-bank search "how to run the tests"'
        yield Discovery(kind="docs", count=count, text=counted(count, "doc"), command=command)


def _history(ws: Workspace) -> Iterator[Discovery]:
    count = int(git.lookup(ws.project, "rev-list", "--count", "HEAD") or 0)
    if count > 1:
        yield Discovery(
            kind="history", count=count, text=f"{count:,} commits", command="memory-bank why PATH"
        )


def _adrs(ws: Workspace) -> Iterator[Discovery]:
    folder = find_adr_folder(ws.project)
    count = sum(is_adr(name) for _, _, names in os.walk(folder) for name in names) if folder else 0
    if count:
        is_in_place = bool(decisions_folder(ws))
        command = "memory-bank list --type decision" if is_in_place else "memory-bank import"
        text = f"{counted(count, 'ADR')} in {ws.shown(folder)}{', read in place' if is_in_place else ''}"
        yield Discovery(kind="adrs", count=count, text=text, command=command)


def _conversations(ws: Workspace) -> Iterator[Discovery]:
    if load_settings(ws).auto_capture == "off":
        return
    deadline = time.monotonic() + LOOKING_SECONDS
    roots = project_roots(ws, {})
    transcripts = transcripts_of(ws, search_for(ws, list(roots), 0, []), deadline)
    if count := count_ours(ws, transcripts, roots, deadline + LOOKING_SECONDS):
        text = counted(count, "earlier conversation")
        if time.monotonic() > deadline:
            text = f"at least {text}"
        yield Discovery(kind="conversations", count=count, text=text, command="memory-bank capture")


def _memory(ws: Workspace) -> Iterator[Discovery]:
    tools = list(dict.fromkeys(source.tool for source in other_memory(ws) if source.tool != "adr"))
    if tools:
        text = f"other tools' memory ({_named(tools)})"
        yield Discovery(kind="memory", count=len(tools), text=text, command="memory-bank import --dry-run")


def _instructions(ws: Workspace) -> Iterator[Discovery]:
    if files := instruction_files(ws.project):
        text = f"instructions that agents always load ({_named(files)})"
        command = f"memory-bank import {shlex.quote(files[0])} --dry-run"
        yield Discovery(kind="instructions", count=len(files), text=text, command=command)


def _conventions(ws: Workspace) -> Iterator[Discovery]:
    if files := contributor_files(ws.project):
        text = f"rules for contributors, to read in {', '.join(shorten(file, 80) for file in files)}"
        yield Discovery(
            kind="conventions", count=len(files), text=text, command='memory-bank remember "RULE"'
        )


def _tests(ws: Workspace) -> Iterator[Discovery]:
    if not load_settings(ws).test_command and (guess := describe(ws.project).test_command):
        text = f"a guess at the test command, `{guess}`; if CI runs another, set test_command"
        yield Discovery(kind="tests", count=1, text=text, command="memory-bank guide settings")


def _named(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(shorten(name, 80) for name in names[:MOST_NAMED]) + more

"""Which file of a bank plays which part."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from memory_bank.bank.workspace import CONFIG, Bank
from memory_bank.base import git
from memory_bank.base.files import is_inside

PAGES = ("checklist.md", "progress.md", "lessons.md", "RESEARCH.md", "INDEX.md")
# People's prose by role: our name, then the names that other tools use.
PROSE = {
    "rules": ("INSTRUCTIONS.md", "RULES.md"),
    "status": ("STATUS.md", "activeContext.md", "project-overview.md", "projectbrief.md"),
    "direction": ("plan.md", "roadmap.md"),
    "backlog": ("BACKLOG.md",),
}
MIGRATED = "-migrated"
PROSE_NAMES = {name.lower() for names in PROSE.values() for name in names}
ADR_FOLDERS = ("adr", "adrs", "decisions", "architecture/decisions", "architecture/adr")
ADR_NAME = r"(?i)(adr[-_]?)?(\d{1,8})[-_](?!.*template).+\.md"
NOT_MEMORY = ("tmp", "node_modules")


class Layout(NamedTuple):
    native: bool
    # A hand-kept checklist already holds the work of the plans beside it.
    has_checklist: bool
    decisions_only: bool = False  # the project's own ADR folder


def layout_of(bank: Bank) -> Layout:
    names = os.listdir(bank.root)
    native = CONFIG in names
    return Layout(native, any(hand_kept_role(name, native) == "checklist" for name in names))


def hand_kept_role(name: str, native: bool) -> str:
    """For a top-level file that people keep under a page's name, that name: checklist, progress, …"""
    stem, migrated, _ = name.lower().removesuffix(".md").partition(MIGRATED)
    is_page_name = any(page.lower() == f"{stem}.md" for page in PAGES)
    return stem if is_page_name and name.lower().endswith(".md") and (migrated or not native) else ""


def is_markdown(name: str) -> bool:
    return name[0] != "." and name.lower().endswith((".md", ".markdown"))


def find_adr_folder(project: str) -> str:
    named = git.first_line(os.path.join(project, ".adr-dir"))
    parents = [each for each in ("docs", "doc") if os.path.isdir(os.path.join(project, each))]
    usual = [f"{parent}/{each}" for parent in parents for each in ADR_FOLDERS]
    for place in filter(None, [named, *usual, "adr"]):
        folder = os.path.normpath(os.path.join(project, place.replace("\0", "")))
        if os.path.isdir(folder) and folder != project and is_inside(folder, project):
            return folder
    return ""


def is_adr(name: str) -> bool:
    return bool(re.fullmatch(ADR_NAME, name))


def files_named(bank: Bank, wanted: Iterable[str]) -> list[str]:
    """Top-level files with these names in any letter case. Two that differ only in case both count."""
    names = sorted(os.listdir(bank.root)) if bank.exists() else []
    found = [bank.path(name) for each in wanted for name in names if name.lower() == each.lower()]
    return [path for path in found if bank.contains(path) and os.path.isfile(path)]


def prose_path(bank: Bank, role: str) -> str:
    """The file to write for a role."""
    name = PROSE[role][0]
    return max(files_named(bank, [name]), key=os.path.getsize, default=bank.path(name))

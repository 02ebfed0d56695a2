"""Which file of a bank plays which part."""

import os
import re
from collections.abc import Iterable, Iterator

from memory_bank.bank.workspace import CONFIG, Bank, Workspace, is_generated
from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside
from memory_bank.base.light_typing import Literal, NamedTuple

ProseRole = Literal["rules", "status", "direction", "backlog"]

PAGES = ("checklist.md", "progress.md", "lessons.md", "RESEARCH.md", "INDEX.md")
PAGE_NAMES = {name.lower() for name in PAGES}
INBOX = "page-inbox.md"  # in the private bank
# People's prose by role: our name, then the names that other tools use.
PROSE: dict[ProseRole, tuple[str, ...]] = {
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
    checklists = [bank.path(name) for name in names if hand_kept_role(name, native) == "checklist"]
    has_checklist = not all(map(is_generated, checklists))
    return Layout(native, has_checklist)


def hand_kept_role(name: str, native: bool) -> str:
    """For a top-level file that people keep under a page's name, that name: checklist, progress, …"""
    stem, migrated, _ = name.lower().removesuffix(".md").partition(MIGRATED)
    is_page_name = f"{stem}.md" in PAGE_NAMES
    is_hand_kept = bool(migrated) or not native
    return stem if is_page_name and is_hand_kept and name.lower().endswith(".md") else ""


def not_records(bank: Bank, layout: Layout) -> tuple[str, ...]:
    """The names of our own files at the top of a bank."""
    if not layout.native:
        return tuple(name for name in PAGES if is_generated(bank.path(name)))
    if bank.scope == "private":
        return (*PAGES, "README.md", INBOX)
    return (*PAGES, "README.md")


def is_markdown(name: str) -> bool:
    return name[0] != "." and name.lower().endswith((".md", ".markdown"))


def find_adr_folder(project: str) -> str:
    named = git.first_line(os.path.join(project, ".adr-dir"))
    parents = [name for name in ("docs", "doc") if os.path.isdir(os.path.join(project, name))]
    usual = [f"{parent}/{name}" for parent in parents for name in ADR_FOLDERS]
    for place in filter(None, [named, *usual, "adr"]):
        folder = os.path.normpath(os.path.join(project, place.replace("\0", "")))
        if os.path.isdir(folder) and folder != project and is_inside(folder, project):
            return folder
    return ""


def decisions_folder(ws: Workspace) -> str:
    """The project's own ADR folder, which is read and written as part of the team's bank."""
    if ws.team is None:
        return ""
    folder = find_adr_folder(ws.project)
    if folder and ws.team.contains(folder) and not folder.startswith(ws.team.root):
        return folder
    return ""


def is_adr(name: str) -> bool:
    return bool(re.fullmatch(ADR_NAME, name))


def files_named(bank: Bank, wanted: Iterable[str]) -> list[str]:
    """Top-level files with these names in any letter case. Two that differ only in case both count."""
    if not bank.exists():
        return []
    present = sorted(os.listdir(bank.root))
    found = [bank.path(actual) for name in wanted for actual in present if actual.lower() == name.lower()]
    return [path for path in found if bank.contains(path) and os.path.isfile(path)]


def prose_files_of(bank: Bank, role: ProseRole) -> list[str]:
    paths = files_named(bank, PROSE[role])
    if role == "status" and files_named(bank, ["brief.md"]):  # only in Kilo's layout is this the status
        paths += files_named(bank, ["context.md"])
    return paths


def prose_names(word: str) -> tuple[str, ...]:
    """The file names of the role that someone typed, or none if the word is no role."""
    return next((names for role, names in PROSE.items() if role == word), ())


def prose_path(bank: Bank, role: ProseRole) -> str:
    """The file to write for a role."""
    name = PROSE[role][0]
    return max(files_named(bank, [name]), key=os.path.getsize, default=bank.path(name))


def rule_files(bank: Bank) -> Iterator[tuple[str, str]]:
    """Each file's path and its text as written."""
    for path in files_named(bank, PROSE["rules"]):
        try:
            yield path, files.read_text(path)
        except (OSError, Refusal):
            continue  # the index names unreadable files


def may_have(bank: Bank, word: str) -> bool:
    """Whether the lower-case word is anywhere in its rules. It spares most hooks the parsing."""
    return any(word in text.lower() for _, text in rule_files(bank))

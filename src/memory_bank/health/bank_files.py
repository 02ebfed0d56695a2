"""`doctor`, for the banks' folders and files, each by itself."""

import os
from collections import Counter
from collections.abc import Iterator

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PAGES
from memory_bank.bank.page_files import edited_pages
from memory_bank.bank.prose import RULES_BYTES, own_opening_rules
from memory_bank.bank.settings import FORMAT, Settings, bank_format
from memory_bank.bank.workspace import CONFIG, Bank, Workspace
from memory_bank.base import git
from memory_bank.base.encoding import decode
from memory_bank.base.files import read_optional
from memory_bank.base.markdown import conflict_line, shorten, size
from memory_bank.base.redact import ALLOW, clean, redact
from memory_bank.health.file_lines import file_text
from memory_bank.health.findings import FIX
from memory_bank.health.merges import resolutions, tool_file_faults
from memory_bank.search import audit, catalog
from memory_bank.search.store import Index


def bank_faults(bank: Bank) -> Iterator[Finding]:
    version = bank_format(bank)
    if version > FORMAT:
        message = (
            f"Its format is {version} and this memory-bank knows {FORMAT}, so it is read-only. "
            "Upgrade memory-bank."
        )
        yield Finding("newer-format", "error", bank.path(CONFIG), message)
    if bank.scope == "team" and not bank.is_native():
        message = "Another tool made it. It works as it is; `memory-bank migrate` converts it."
        yield Finding("other-tool", "info", bank.root, message)
    yield from tool_file_faults(bank)
    for folder, subfolders, _ in os.walk(bank.root):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from _folder_faults(bank, folder)


def _folder_faults(bank: Bank, folder: str) -> Iterator[Finding]:
    if not os.access(folder, os.W_OK):
        yield Finding("unwritable", "warning", folder, "Nothing can be saved here. Make the folder writable.")
    with os.scandir(folder) as listing:
        links = [child.path for child in listing if child.is_symlink()]
    for link in links:
        if not (os.path.isfile(link) and bank.contains(link)):
            message = "This link is not followed. Replace it with what it leads to."
            yield Finding("unsafe-link", "warning", link, message)


def page_faults(ws: Workspace, settings: Settings) -> Iterator[Finding]:
    for path, page in edited_pages(ws).items():
        if line := conflict_line(decode(page).text):
            message = f"It has a merge conflict, which rendering it again cures. {FIX}"
            yield Finding("conflict", "error", path, message, line)
        else:
            yield Finding("page-edited", "warning", path, f"It has edits that are not in the bank yet. {FIX}")
    if ws.team and ws.team.is_native() and not settings.commit_pages:
        message = "It is generated, and in git every branch changes it. Untrack it with `git rm --cached`."
        for name in git.paths(ws.team.root, "ls-files", "--", *PAGES):
            yield Finding("page-tracked", "warning", ws.team.path(name), message)


def unreadable_files(ws: Workspace, db: Index) -> Iterator[Finding]:
    for path, problem in catalog.problems(db):
        message = problem.text[0].upper() + problem.text[1:] + "."
        match problem.code:
            case "conflict":
                if any(path in resolutions(bank) for bank in ws.banks):
                    message = f"It has a merge conflict in which both sides can be kept. {FIX}"
                yield Finding(problem.code, "error", path, message, conflict_line(file_text(path)))
            case "front-matter":
                yield Finding(problem.code, "warning", path, message, line=1)
            case "encoding":
                yield _guessed_encoding(path)
            case "unreadable":
                yield Finding(problem.code, "warning", path, message)


def _guessed_encoding(path: str) -> Finding:
    """With a line as it was read, since only a person can tell whether the guess is right."""
    file = decode(read_optional(path) or b"")
    sample = next((line.strip() for line in clean(file.text).split("\n") if not line.isascii()), "")
    shown = f': "{shorten(sample, 60)}"' if sample else ""
    message = (
        f"I{file.problem[1:]}{shown}. `memory-bank doctor --convert FILE` saves it as UTF-8; "
        "add `--encoding NAME` if the guess is wrong."
    )
    return Finding("encoding", "warning", path, message)


def secrets(db: Index) -> Iterator[Finding]:
    message = (
        "This looks like a secret. Remove it, and replace it if it was ever committed. "
        f"If it is none, add <!-- {ALLOW} --> to the line."
    )
    for path in audit.indexed_paths(db):
        text = file_text(path)
        redacted = redact(text)
        if redacted == text:
            continue
        line_pairs = zip(text.split("\n"), redacted.split("\n"), strict=False)
        for number, (line, redacted_line) in enumerate(line_pairs, 1):
            # A secret of several lines is reported once: its later lines come back empty.
            if redacted_line and redacted_line != line:
                yield Finding("secret", "error", path, message, number)


def overlong_rules(ws: Workspace) -> Iterator[Finding]:
    opening = own_opening_rules(ws._replace(cwd=ws.project))
    total = size("\n".join(opening.lines))
    if total <= RULES_BYTES:
        return
    bytes_by_file: Counter[str] = Counter()
    for rule in opening.carried:
        bytes_by_file[rule.path] += size("\n".join(rule.text.lines))
    [(largest, _)] = bytes_by_file.most_common(1)
    message = (
        f"The hard rules take {total:,} bytes, and the brief has room for {RULES_BYTES:,}. "
        "Under a rule that is only for some files, indent `- About: GLOB`. Move detail into notes."
    )
    yield Finding("rules-too-long", "warning", largest, message)

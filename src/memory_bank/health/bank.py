"""`doctor`, for the banks."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PAGES, prose_path
from memory_bank.bank.links import links_in, wiki_name
from memory_bank.bank.local import locked
from memory_bank.bank.model import UNFINISHED
from memory_bank.bank.page_edits import RENDERED
from memory_bank.bank.prose import RULES_BYTES, rule_lines
from memory_bank.bank.settings import FORMAT, Settings, bank_format, load_settings
from memory_bank.bank.workspace import CONFIG, Bank, Workspace
from memory_bank.base import files, git
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line, plain_newlines, size
from memory_bank.base.redact import redact
from memory_bank.health.code import outdated_map, stale_records
from memory_bank.records.pages import edited_pages, refresh_pages
from memory_bank.records.settling import settle_pages
from memory_bank.search import audit, catalog
from memory_bank.search.catalog import open_plans
from memory_bank.search.reading import UNHURRIED, open_index, recovering
from memory_bank.search.store import Index

FIX = "Run `memory-bank doctor --fix`."


@recovering
def check_bank(ws: Workspace, since: str | None = None) -> list[Finding]:
    if not ws.banks:
        return [Finding("no-bank", "info", "", "This project has no bank. `memory-bank init` creates one.")]
    findings = []
    try:
        settings = load_settings(ws)
        findings += [each for bank in ws.banks for each in _folders(bank)]
        findings += _pages(ws, settings)
    except Refusal as refusal:
        findings.append(
            Finding("config", "error", ws.project_bank.path(CONFIG) if ws.project_bank else "", str(refusal))
        )
    with closing(open_index(ws)) as db:
        for check in (
            _unreadable,
            _secrets,
            _links,
            _references,
            _duplicates,
            _plans,
            _checklist,
            _rules,
            outdated_map,
        ):
            findings += check(ws, db)
        findings += stale_records(ws, db, since)
    theirs = tuple(bank.root + os.sep for bank in ws.mounted if bank.root != (ws.team and ws.team.root))
    return [each for each in findings if not each.path.startswith(theirs)]


def quick_checks(ws: Workspace, db: Index) -> list[Finding]:
    """Those that read no file unless something is wrong with it."""
    checks = (_unreadable, _references, _duplicates, _plans, _rules)
    return [*(each for check in checks for each in check(ws, db)), *stale_records(ws, db, None)]


@recovering
def fix_bank(ws: Workspace) -> list[str]:
    """Take page edits in, render the pages again and clear what killed writers left. No one's words
    change."""
    pages = list(map(ws.project_bank.path, PAGES)) if ws.project_bank else []
    with suppress(Refusal, OSError):  # the check that follows names it
        before = list(map(files.read_optional, pages))
        settle_pages(ws, UNHURRIED.lock_seconds)
        removed = [path for bank in ws.banks if bank not in ws.mounted for path in _remove_staged_files(bank)]
        with closing(open_index(ws)) as db:
            refresh_pages(ws, db, load_settings(ws), {})
        return removed + [
            path for path, old in zip(pages, before, strict=True) if files.read_optional(path) != old
        ]
    return []


def _remove_staged_files(bank: Bank) -> list[str]:
    staged = [
        os.path.join(parent, name)
        for parent, _, names in os.walk(bank.root)
        for name in names
        if name.endswith(files.TEMPORARY_SUFFIX) and bank.contains(parent)
    ]
    if staged:
        with locked(bank):  # a live writer finishes with its own first
            files.save(dict.fromkeys(staged))
    return staged


def _folders(bank: Bank) -> Iterator[Finding]:
    if (version := bank_format(bank)) > FORMAT:
        message = (
            f"Its format is {version} and this memory-bank knows {FORMAT}, so it is read-only. Upgrade "
            "memory-bank."
        )
        yield Finding("newer-format", "error", bank.path(CONFIG), message)
    if bank.scope == "team" and not bank.is_native():
        yield Finding(
            "other-tool",
            "info",
            bank.root,
            "Another tool made it. It works as it is; `memory-bank migrate` converts it.",
        )
    for parent, below, _ in os.walk(bank.root):
        below[:] = [name for name in below if name[0] != "."]
        if not os.access(parent, os.W_OK):
            yield Finding(
                "unwritable", "warning", parent, "Nothing can be saved here. Make the folder writable."
            )
        with os.scandir(parent) as listing:
            for link in (each.path for each in listing if each.is_symlink()):
                if not (os.path.isfile(link) and bank.contains(link)):
                    message = "This link is not followed. Replace it with what it leads to."
                    yield Finding("unsafe-link", "warning", link, message)


def _pages(ws: Workspace, settings: Settings) -> Iterator[Finding]:
    for path, page in edited_pages(ws).items():
        if line := conflict_line(decode(page).text):
            yield Finding(
                "conflict",
                "error",
                path,
                f"It has a merge conflict, which rendering it again cures. {FIX}",
                line,
            )
        else:
            yield Finding("page-edited", "warning", path, f"It has edits that are not in the bank yet. {FIX}")
    if ws.team and ws.team.is_native() and not settings.commit_pages:
        for name in git.paths(ws.team.root, "ls-files", "--", *PAGES):
            message = (
                "It is generated, and in git every branch changes it. Untrack it with `git rm --cached`."
            )
            yield Finding("page-tracked", "warning", ws.team.path(name), message)


def _text(path: str) -> str:
    with suppress(OSError, Refusal):
        return plain_newlines(files.read_text(path))
    return ""


def _unreadable(ws: Workspace, db: Index) -> Iterator[Finding]:
    for path, problem in catalog.problems(db):
        message = problem.text[0].upper() + problem.text[1:] + "."
        match problem.code:
            case "conflict":
                yield Finding(problem.code, "error", path, message, conflict_line(_text(path)))
            case "front-matter":
                yield Finding(problem.code, "warning", path, message, line=1)
            case "unreadable":
                yield Finding(problem.code, "warning", path, message)


def _secrets(ws: Workspace, db: Index) -> Iterator[Finding]:
    for path in audit.indexed_paths(db):
        if (safe := redact(text := _text(path))) != text:
            message = "This looks like a secret. Remove it, and replace it if it was ever committed."
            pairs = enumerate(zip(text.split("\n"), safe.split("\n"), strict=False), 1)
            yield from (
                Finding("secret", "error", path, message, n) for n, (old, new) in pairs if old != new and new
            )


def _line_with(path: str, text: str) -> int:
    return next((n for n, line in enumerate(_text(path).split("\n"), 1) if text in line), 0)


def _links(ws: Workspace, db: Index) -> Iterator[Finding]:
    pages = (
        {ws.project_bank.path(name) for name in PAGES}
        if ws.project_bank and ws.project_bank.is_native()
        else set()
    )
    names = catalog.wiki_names(db).keys() | set(map(wiki_name, (*PAGES, "README.md")))
    for path, rows in groupby(audit.links_in_prose(db), lambda link: link.path):
        broken = {
            (kind, target)
            for _, kind, target in rows
            if (
                target not in names and not re.search(r"\.\w{2,6}$", target)
                if kind == "wiki"
                else target not in pages and not os.path.lexists(target)
            )
        }
        for number, line in enumerate(_text(path).split("\n"), 1) if broken else ():
            for kind, target in broken.intersection(links_in(line, path)):
                shown = ws.shown(target) if kind == "link" else f"[[{target}]]"
                yield Finding(
                    "broken-link", "warning", path, f"{shown} does not exist. Correct the link.", number
                )


def _references(ws: Workspace, db: Index) -> Iterator[Finding]:
    for path, kind, target in audit.references_to_no_id(db):
        if not catalog.matching(db, ws, target):
            message = f"{kind} names {target}, which does not exist. Correct or remove the field."
            yield Finding("broken-reference", "warning", path, message, _line_with(path, target))


def _duplicates(ws: Workspace, db: Index) -> Iterator[Finding]:
    for earlier, entry in audit.repeated_ids(db):
        if line := _line_with(
            entry.path, entry.id
        ):  # one that is not written in the file is ours to worry about
            message = f"{ws.shown(earlier.path)} has the ID {entry.id} too. Delete the copy, or its id line."
            yield Finding("duplicate-id", "error", entry.path, message, line)
    for earlier, entry in audit.repeated_labels(db):
        cure = (
            f"`memory-bank set {entry.id} --label NEW` renames this one."
            if entry.is_whole_file
            else "Renumber one."
        )
        message = f"{entry.label} is also the label of {earlier.id} in {ws.shown(earlier.path)}. {cure}"
        yield Finding("duplicate-label", "warning", entry.path, message, entry.line)
    for task in audit.tasks_sharing_an_id(db):
        message = f"Another task has the ID {task.id} too. Remove the id comment from the copy."
        yield Finding("duplicate-id", "error", task.path, message, task.line)


def _plans(ws: Workspace, db: Index) -> Iterator[Finding]:
    for plan in open_plans(db):
        states = {task.state for task in catalog.tasks_of_plan(db, plan.path)}
        if states and states.isdisjoint(UNFINISHED) and not plan.details.role:
            message = f"Every task is finished. Verify it, then `memory-bank plan close {plan.id}`."
            yield Finding("plan-finished", "warning", plan.path, message)


def _checklist(ws: Workspace, db: Index) -> Iterator[Finding]:
    """A generated checklist that is behind its plans, or a hand-kept one with open work for a closed plan."""
    if (
        ws.project_bank
        and ws.project_bank.is_native()
        and not os.path.islink(page := ws.project_bank.path("checklist.md"))
    ):
        states = {task.id: task.state for task in catalog.live_tasks(db)}
        for number, line in enumerate(_text(page).split("\n"), 1):
            if (shown := re.search(RENDERED, line)) and states.get(shown[2], shown[3]) != shown[3]:
                message = (
                    f"It shows task {shown[2]} as {shown[3]}, and its plan says {states[shown[2]]}. {FIX}"
                )
                yield Finding("checklist-disagrees", "warning", page, message, number)
    for checklist in (each for each in open_plans(db) if each.details.role):
        unfinished = {
            task.line for task in catalog.tasks_of_plan(db, checklist.path) if task.state in UNFINISHED
        }
        owner, headings, still_open = "", 0, True
        for number, line in enumerate(_text(checklist.path).split("\n"), 1):
            headings += line.startswith("## ")
            if marker := re.fullmatch(r"<!-- mb-plan:(.+) -->\s*", line):
                owner, headings = marker[1], 0
                still_open = any(each.status == "open" for each in catalog.matching(db, ws, owner))
            elif owner and headings < 2 and number in unfinished and not still_open:
                message = f"This task is open, but its plan {owner} is closed or gone. Tick or skip it."
                yield Finding("checklist-disagrees", "warning", checklist.path, message, number)


def _rules(ws: Workspace, db: Index) -> Iterator[Finding]:
    if (total := size("\n".join(rule_lines(ws)))) > RULES_BYTES:
        paths = [path for bank in ws.banks if os.path.exists(path := prose_path(bank, "rules"))]
        message = (
            f"The hard rules take {total:,} bytes, and the brief has room for {RULES_BYTES:,}. Move "
            "detail into notes."
        )
        yield Finding("rules-too-long", "warning", max(paths, key=os.path.getsize, default=""), message)

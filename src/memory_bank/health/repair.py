"""`doctor --fix` and `--convert`, for the banks."""

import os
from contextlib import suppress

from memory_bank.bank.layout import PAGES, is_markdown
from memory_bank.bank.local import locked
from memory_bank.bank.scaffold import tool_files
from memory_bank.bank.settings import require_known_format
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files
from memory_bank.base.encoding import decode
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.health.copies import retire_copies
from memory_bank.health.merges import resolutions
from memory_bank.records.pages import render_pages_now
from memory_bank.records.settling import settle_pages
from memory_bank.search.reading import UNHURRIED, recovering
from memory_bank.search.refresh import sources


@recovering
def fix_bank(ws: Workspace) -> list[str]:
    """Resolve plain conflicts, add missing files, take page edits in, retire copies, render the pages
    again and clear what killed writers left. No one's words change."""
    pages = [ws.project_bank.path(name) for name in PAGES] if ws.project_bank else []
    mended = []
    for bank in ws.banks:
        if bank not in ws.mounted:
            with suppress(Refusal, OSError):  # the check that follows names what is left
                mended += _mend_for_git(ws, bank)
    with suppress(Refusal, OSError):  # the check that follows names it
        before = {path: files.read_optional(path) for path in pages}
        settle_pages(ws, UNHURRIED.lock_seconds)
        mended += retire_copies(ws)
        removed = []
        for bank in ws.banks:
            if bank not in ws.mounted:
                removed += _remove_staged_files(bank)
        render_pages_now(ws)
        rewritten = [path for path in pages if files.read_optional(path) != before[path]]
        return mended + removed + rewritten
    return mended


def _mend_for_git(ws: Workspace, bank: Bank) -> list[str]:
    require_known_format(bank)
    with locked(bank):
        resolved = resolutions(bank)
        changes = {**resolved, **tool_files(bank)}
        files.save(changes)
    for path in resolved:
        ws.tell(f"Kept both sides in {ws.shown(path)}. Read it, then `git add` it.")
    return list(changes)


def convert_to_utf8(ws: Workspace, typed: str, encoding: str | None) -> list[str]:
    """Not part of `--fix`: a wrong guess, once saved, looks like what its author wrote."""
    places = [os.path.join(folder, typed) for folder in (ws.cwd, ws.project)]
    path = os.path.abspath(next(filter(os.path.isfile, places), places[0]))
    roots = [source.bank.root for source in sources(ws) if source.bank not in ws.mounted]
    if not is_markdown(os.path.basename(path) or ".") or not any(
        files.is_inside(path, root) for root in roots
    ):
        raise Refusal(f"{typed} is not a Markdown file of a bank. Give a path that `doctor` names.")
    owner = next((bank for bank in ws.banks if files.is_inside(path, bank.root)), None)
    with locked(owner or ws.bank("team")):
        data = files.read_bytes(path)
        file = decode(data)
        if file.codec == "utf-8" and not file.problem:
            return []
        if encoding:
            text = _read_as(data, encoding, typed)
        elif file.problem and not file.is_guess:
            raise files.Undecodable(typed, file.problem)
        else:
            text = file.text
        files.save({path: text.encode()})
    return [path]


def _read_as(data: bytes, encoding: str, name: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise BadUsage(
            f"--encoding takes a name such as gbk, shift_jis or cp1251, not {encoding!r}."
        ) from None
    except UnicodeError:
        raise Refusal(f"{name} is not {encoding}. Name another --encoding.") from None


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

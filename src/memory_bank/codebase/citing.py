"""Turning a typed PATH[::SYMBOL] into a citation."""

import os
from difflib import get_close_matches

from memory_bank.bank.citations import Citation
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_text, relative
from memory_bank.base.markdown import plain_newlines
from memory_bank.codebase import symbols, tree
from memory_bank.codebase.fingerprints import CURRENT, FORMAT_1
from memory_bank.codebase.freshness import Checker, check, checksum
from memory_bank.codebase.tokens import language_of


def cite(ws: Workspace, typed: str) -> Citation:
    written, _, symbol = typed.strip().replace("\\", "/").partition("::")
    places = [os.path.realpath(os.path.join(base, written)) for base in (ws.cwd, ws.project)]
    whole = next(filter(os.path.exists, places), places[-1])
    if not written or not is_inside(whole, ws.project) or whole == ws.project:
        raise Refusal(f"--code {typed} is not inside the project. Name one of its files or folders.")
    return cite_at(ws.project, relative(whole, ws.project), symbol)


def cite_at(project: str, path: str, symbol: str) -> Citation:
    commit = git.head_commit(project)[:10]
    untagged = checksum(Checker(project), path, symbol, FORMAT_1)
    if tagged := checksum(Checker(project), path, symbol, CURRENT):
        return Citation(path, symbol, tagged, commit, untagged_checksum=untagged)
    if untagged:  # what no grammar sees, such as a function within a Rust macro
        return Citation(path, symbol, untagged, commit)
    raise Refusal(_why_not_citable(project, path, symbol))


def _why_not_citable(project: str, path: str, symbol: str) -> str:
    whole = os.path.join(project, path)
    if symbol and os.path.isfile(whole) and is_inside(whole, project):
        definitions = symbols.definitions(plain_newlines(read_text(whole)), language_of(path))
        names = [definition.name for definition in definitions]
        advice = _did_you_mean(symbol, names, ".") or "Cite the whole file."
        return f"{path} does not define {symbol}. {advice}"
    if os.path.isdir(whole):
        lacking = "definitions" if symbol else "files"
        return f"{path} is a folder, and has no {lacking}. Cite a file."
    return f"{path} does not exist. {similar_paths(path, tree.project_files(project))}"


def similar_paths(path: str, files: list[str]) -> str:
    folders = {os.path.dirname(file) for file in files}
    return _did_you_mean(path, [*files, *folders], "/") or "Give a path from the top of the project."


def cite_again(project: str, old: Citation) -> Citation:
    """The same code as it is now, wherever it has moved."""
    return cite_at(project, check(Checker(project), old).path, old.symbol)


def _did_you_mean(wanted: str, names: list[str], separator: str) -> str:
    by_end: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        by_end.setdefault(name.rpartition(separator)[2].lower(), []).append(name)
    ends = get_close_matches(wanted.rpartition(separator)[2].lower(), by_end, n=3, cutoff=0.5)
    close = [name for end in ends for name in by_end[end]][:4]
    return f"Did you mean {' or '.join(close)}?" if close else ""

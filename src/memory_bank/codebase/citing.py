"""Turning a typed PATH[::SYMBOL] into a citation."""

import os
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from memory_bank.bank.citations import Citation
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_text, relative
from memory_bank.base.markdown import plain_newlines
from memory_bank.codebase import symbols, tree
from memory_bank.codebase.checking import check_all
from memory_bank.codebase.fingerprints import CURRENT, FORMAT_1
from memory_bank.codebase.freshness import Checker, checksums_at
from memory_bank.codebase.tokens import language_of


def cite(ws: Workspace, typed: str) -> Citation:
    written, _, symbol = typed.strip().replace("\\", "/").partition("::")
    places = [os.path.realpath(os.path.join(base, written)) for base in (ws.cwd, ws.project)]
    whole = next(filter(os.path.exists, places), places[-1])
    if not written or not is_inside(whole, ws.project) or whole == ws.project:
        raise Refusal(f"--code {typed} is not inside the project. Name one of its files or folders.")
    return cite_at(ws.project, relative(whole, ws.project), symbol)


def cite_at(project: str, path: str, symbol: str) -> Citation:
    if found := _stamped(Checker(project), path, [symbol], git.head_commit(project)):
        return found[symbol]
    raise Refusal(why_not_citable(project, path, symbol))


def _stamped(checker: Checker, path: str, names: Collection[str], commit: str) -> dict[str, Citation]:
    """By symbol, without those that are not there."""
    untagged = checksums_at(checker, path, names, FORMAT_1)
    tagged = checksums_at(checker, path, names, CURRENT)
    citations = {}
    for name in names:
        if tagged[name]:
            citations[name] = Citation(
                path, name, tagged[name], commit[:10], untagged_checksum=untagged[name]
            )
        elif untagged[name]:  # what no grammar sees, such as a function within a Rust macro
            citations[name] = Citation(path, name, untagged[name], commit[:10])
    return citations


def why_not_citable(project: str, path: str, symbol: str) -> str:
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
    """The same code as it is now, wherever it has moved and whatever it is called."""
    return cite_all_again(Checker(project), [old]).get(old) or cite_at(project, old.path, old.symbol)


def cite_all_again(checker: Checker, old: Sequence[Citation]) -> dict[Citation, Citation]:
    """Without those whose code is gone."""
    places = check_all(checker, old)
    symbols_by_path: dict[str, set[str]] = {}
    for place in places.values():
        symbols_by_path.setdefault(place.path, set()).add(place.symbol)
    commit = git.head_commit(checker.project)
    new = {path: _stamped(checker, path, names, commit) for path, names in symbols_by_path.items()}
    return {
        citation: new[place.path][place.symbol]
        for citation, place in places.items()
        if place.symbol in new[place.path]
    }


def _did_you_mean(wanted: str, names: list[str], separator: str) -> str:
    by_end: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        by_end.setdefault(name.rpartition(separator)[2].lower(), []).append(name)
    ends = get_close_matches(wanted.rpartition(separator)[2].lower(), by_end, n=3, cutoff=0.5)
    close = [name for end in ends for name in by_end[end]][:4]
    return f"Did you mean {' or '.join(close)}?" if close else ""

"""Turning a typed PATH, PATH:LINE or PATH::SYMBOL into a spot in the project."""

import os
import re

from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_text, relative
from memory_bank.base.markdown import counted, plain_newlines, split_lines
from memory_bank.codebase import symbols
from memory_bank.codebase.citing import why_not_citable
from memory_bank.codebase.lineage import Spot
from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.tokens import language_of

# As compilers and hosts write it: `cart.py:12`, `cart.py:12:5` and `cart.py#L12`.
LINE_SUFFIX = r"(?s)(.+?)(?::|#L)(\d{1,9})(?::\d+)?:?"


def spot_of(ws: Workspace, typed: str) -> Spot:
    """A deleted file is a spot too, if git remembers it."""
    written, _, symbol = typed.strip().replace("\\", "/").partition("::")
    line = None
    numbered = re.fullmatch(LINE_SUFFIX, written)
    if numbered and not symbol and not os.path.exists(os.path.join(ws.cwd, written)):
        written = numbered[1]
        line = int(numbered[2])
    places = [os.path.realpath(os.path.join(base, written)) for base in (ws.cwd, ws.project)]
    inside = [place for place in places if is_inside(place, ws.project) and place != ws.project]
    if not written or not inside:
        raise Refusal(f"{typed} is not inside the project. Name one of its files or folders.")
    whole = next(filter(os.path.exists, inside), None)
    if whole is None:
        return _deleted(ws, [relative(place, ws.project) for place in inside])
    path = relative(whole, ws.project)
    if line is not None:
        _require_line(whole, path, line)
    if symbol and not definitions_at(ws, Spot(path, symbol=symbol)):
        raise Refusal(why_not_citable(ws.project, path, symbol).replace("Cite", "Name"))
    return Spot(path, line or 0, symbol)


def _deleted(ws: Workspace, paths: list[str]) -> Spot:
    for path in paths:
        if git.lookup(ws.project, "rev-list", "-1", "HEAD", "--", f":(literal){path}"):
            return Spot(path)
    raise Refusal(why_not_citable(ws.project, paths[0], ""))


def _require_line(whole: str, path: str, line: int) -> None:
    count = len(split_lines(read_text(whole))) if os.path.isfile(whole) else 0
    if not 1 <= line <= count:
        raise Refusal(f"{path} has {counted(count, 'line')}. Name one of them, or the whole file.")


def definitions_at(ws: Workspace, spot: Spot) -> list[Definition]:
    """What the spot's symbol names, in the file as it is now."""
    whole = os.path.join(ws.project, spot.path)
    if not os.path.isfile(whole):
        return []
    return symbols.locate(plain_newlines(read_text(whole)), language_of(spot.path), spot.symbol)

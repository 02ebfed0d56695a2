"""The few records that bear on a prompt, a file or an error, within the hooks' budgets."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank import block
from memory_bank.bank.citations import citations_of
from memory_bank.bank.model import PROJECT_SCOPES, Entry, LinkKind
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import relative
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.codebase.freshness import Checker, OutOfTime, check
from memory_bank.records.hits import Hit, hit_heading, to_hit
from memory_bank.search import catalog, memos
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.refresh import refresh_files
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

PROMPT_BYTES = 1500
TOOL_BYTES = 600
MOST_RECORDS = 3
MOST_CITING = 30  # records looked at for each file or folder
LEAST_TEXT_BYTES = 60
MOST_TEXT_BYTES = 600
MAX_PROMPT_CHARACTERS = 6000


class Cue(NamedTuple):
    prompt: str = ""
    paths: Sequence[str] = ()
    error: str = ""


class Recall(NamedTuple):
    hits: list[Hit]
    text: str
    verdicts: list[Verdict]


def recall(
    ws: Workspace, db: Index, cue: Cue, checker: Checker, is_new: Callable[[str], bool] = lambda _: True
) -> Recall:
    """`is_new` is asked once for each record that would be given, by its ID."""
    verdicts = _judge(ws, db, cue, checker)
    # A hook looks only at folders, so a file that was edited in place is noticed here.
    if refresh_files(db, ws, {verdict.entry.path for verdict in verdicts}):
        verdicts = _judge(ws, db, cue, checker)
    budget = PROMPT_BYTES if cue.prompt else TOOL_BYTES
    room = budget - size(block.wrap("")) - 1
    hits: list[Hit] = []
    for index, verdict in enumerate(verdicts):
        if not verdict.chosen:
            continue
        hit = to_hit(ws, verdict.entry, verdict.entry.line, verdict.entry.summary, checker)
        if _fits(hit, len(hits), room) and is_new(hit["id"]):
            hits.append(hit)
            room -= _heading_bytes(hit)
        else:
            verdicts[index] = verdict._replace(chosen=False, why=f"{verdict.why}; no room, or given before")
    if not hits:
        return Recall(hits, "", verdicts)
    texts = [catalog.text_of(db, verdict.entry) for verdict in verdicts if verdict.chosen]
    return Recall(hits, block.wrap("\n".join(_lines(hits, texts, room))), verdicts)


def _heading_bytes(hit: Hit) -> int:
    return size(f"- {hit_heading(hit)}\n")


def _fits(hit: Hit, taken: int, room: int) -> bool:
    """The first always does. Another has to leave room for a little of every record's text."""
    if not taken:
        return True
    return taken < MOST_RECORDS and _heading_bytes(hit) + LEAST_TEXT_BYTES * (taken + 1) <= room


def _lines(hits: list[Hit], texts: list[str], room: int) -> Iterator[str]:
    """The texts share the room equally, and what a short one leaves goes to those after it."""
    for position, (hit, text) in enumerate(zip(hits, texts, strict=True)):
        share = min(room // (len(hits) - position), MOST_TEXT_BYTES)
        body = one_line(text[:3000].replace("\n## ", "\n"))
        said = f": {shorten(body, share - len(': '))}" if body else ""
        yield f"- {hit_heading(hit)}{said}"
        room -= size(said)


def _judge(ws: Workspace, db: Index, cue: Cue, checker: Checker) -> list[Verdict]:
    """One verdict for each record, the chosen ones first. A cue of files alone loads no ranking."""
    prompt = block.without_blocks(cue.prompt)[:MAX_PROMPT_CHARACTERS]
    verdicts = []
    if cue.error:
        from memory_bank.search.errors import judge_failure

        verdicts += judge_failure(db, block.without_blocks(cue.error))
    verdicts += _citing(ws, db, [*cue.paths, *files_named_in(ws, prompt)], checker)
    if prompt:
        from memory_bank.search.relevance import judge_prompt

        verdicts += judge_prompt(db, prompt)
    first: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: not verdict.chosen):
        first.setdefault(verdict.entry.id, verdict)
    return list(first.values())


def files_named_in(ws: Workspace, text: str) -> list[str]:
    """The words of a prompt or a shell command that are files."""
    words = (word.strip("\"'`@,;()<>?!").rstrip(".").partition("::")[0] for word in text.split()[:300])
    paths = (word for word in dict.fromkeys(words) if "." in word or "/" in word)
    return [
        path
        for path in paths
        if any(os.path.isfile(os.path.join(base, path)) for base in (ws.cwd, ws.project))
    ]


def _citing(ws: Workspace, db: Index, paths: Sequence[str], checker: Checker) -> Iterator[Verdict]:
    """Records that cite one of the files, and then those that cite a folder above it, nearest first."""
    own = KNOWLEDGE._replace(scopes=PROJECT_SCOPES)

    def linked(kind: LinkKind, target: str) -> list[Entry]:
        return catalog.linking_to(db, kind, target, own, MOST_CITING)

    for given in paths[:20]:
        places = [os.path.realpath(os.path.join(base, given)) for base in (ws.cwd, ws.project)]
        path = relative(next(filter(os.path.exists, places), places[0]), ws.project)
        if os.path.isabs(path):
            continue
        for entry in linked("code", path):
            yield Verdict(entry, chosen=True, why=f"cites {path}")
        folder, _, name = path.rpartition("/")
        perhaps_moved_here = linked("code-name", name)
        for former in memos.former_paths(db, path):
            perhaps_moved_here += linked("code", former)
        for entry in perhaps_moved_here:
            with suppress(OutOfTime):
                if any(check(checker, citation).path == path for citation in citations_of(entry)):
                    yield Verdict(entry, chosen=True, why=f"cites {path}")
        while folder:
            for entry in linked("code", folder):
                yield Verdict(entry, chosen=True, why=f"cites {folder}")
            folder = folder.rpartition("/")[0]

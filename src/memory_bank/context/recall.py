"""The few records that bear on a prompt, a file or an error, within the hooks' budgets."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memory_bank.bank import block
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.codebase.freshness import Checker
from memory_bank.context.by_file import citing, files_named_in
from memory_bank.records.hits import Hit, hit_heading, to_hit
from memory_bank.search import catalog
from memory_bank.search.refresh import refresh_files
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

PROMPT_BYTES = 1500
TOOL_BYTES = 600
MOST_RECORDS = 3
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
    if not hits and cue.error:
        from memory_bank.context.cures import known_cure

        return Recall(hits, known_cure(ws, db, cue.error, TOOL_BYTES, is_new), verdicts)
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
        from memory_bank.history.verdicts import is_bookkeeping
        from memory_bank.search.errors import judge_failure

        verdicts += judge_failure(db, block.without_blocks(cue.error), is_bookkeeping)
    verdicts += citing(ws, db, [*cue.paths, *files_named_in(ws, prompt)], checker)
    if prompt:
        from memory_bank.search.relevance import judge_prompt

        verdicts += judge_prompt(db, prompt)
    first: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: not verdict.chosen):
        first.setdefault(verdict.entry.id, verdict)
    return list(first.values())

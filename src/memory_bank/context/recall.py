"""The few records that bear on a prompt, a file or an error, within the hooks' budgets."""

from collections.abc import Callable, Iterator

from memory_bank.bank import block
from memory_bank.bank.model import VERDICTS, Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import sent_size, shorten, shorten_sent
from memory_bank.codebase.freshness import Checker
from memory_bank.context.by_file import citing
from memory_bank.context.cue import TOOL_BYTES, Cue
from memory_bank.records.hits import TITLE_BYTES, Hit, hit_heading, hit_of
from memory_bank.records.staleness import standings
from memory_bank.search import catalog
from memory_bank.search.passages import passage
from memory_bank.search.refresh import refresh_files
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

MOST_RECORDS = 3
LEAST_TEXT_BYTES = 60
LEAST_CURE_BYTES = 300
MOST_TEXT_BYTES = 600


class Recall(NamedTuple):
    hits: list[Hit]
    text: str
    verdicts: list[Verdict]


def recall(
    ws: Workspace,
    db: Index,
    cue: Cue,
    checker: Checker,
    is_new: Callable[[str], bool] = lambda _: True,
    taken: int = 0,
    was_given: Callable[[str], bool] = lambda _: False,
) -> Recall:
    """Rules have `taken` bytes.

    Both questions take a record's ID. `was_given` only looks. `is_new` is asked once for each record that
    would be given, and settles which of two hooks gives it.
    """
    verdicts = _judge(ws, db, cue, checker)
    # A hook looks only at folders, so a file that was edited in place is noticed here.
    if refresh_files(db, ws, {verdict.entry.path for verdict in verdicts}, hurried=True):
        verdicts = _judge(ws, db, cue, checker)
    room = cue.budget - taken - sent_size(block.wrap("")) - 1
    unseen = [verdict for verdict in verdicts if verdict.chosen and not was_given(verdict.entry.id)]
    # Checking code is the slow part, so the likeliest records share each file's parse.
    likeliest = standings(checker, [verdict.entry for verdict in unseen[:MOST_RECORDS]])
    hits: list[Hit] = []
    given: list[Verdict] = []
    for position, verdict in enumerate(unseen):
        entry = verdict.entry
        is_first = not hits and not taken
        least_heading = f"- {entry.id} {shorten(entry.title, TITLE_BYTES)}"
        if not is_first and not _fits(least_heading, len(hits), room):
            continue
        standing = likeliest[position] if position < MOST_RECORDS else standings(checker, [entry])[0]
        hit = hit_of(ws, standing, entry.line, entry.summary)
        if (is_first or _fits(_heading(hit, verdict), len(hits), room)) and is_new(entry.id):
            hits.append(hit)
            given.append(verdict)
            room -= sent_size(f"{_heading(hit, verdict)}\n")
    verdicts = [verdict if verdict in given else _left_out(verdict) for verdict in verdicts]
    if not hits:
        return Recall(hits, cure_for(ws, db, cue, is_new, taken), verdicts)
    return Recall(hits, block.wrap("\n".join(_lines(db, hits, given, room))), verdicts)


def _left_out(verdict: Verdict) -> Verdict:
    if not verdict.chosen:
        return verdict
    return verdict._replace(chosen=False, why=f"{verdict.why}; no room, or given before")


def cure_for(ws: Workspace, db: Index, cue: Cue, is_new: Callable[[str], bool], taken: int) -> str:
    if not cue.error or TOOL_BYTES - taken < LEAST_CURE_BYTES:
        return ""
    from memory_bank.context.cures import known_cure

    return known_cure(ws, db, cue.error, TOOL_BYTES - taken, is_new)


def _heading(hit: Hit, verdict: Verdict) -> str:
    warning = f" (may conflict with {verdict.rival_of})" if verdict.rival_of else ""
    return f"- {hit_heading(hit)}{warning}"


def _fits(heading: str, earlier: int, room: int) -> bool:
    """It has to leave room for a little of every record's text."""
    return earlier < MOST_RECORDS and sent_size(heading) + 1 + LEAST_TEXT_BYTES * (earlier + 1) <= room


def _lines(db: Index, hits: list[Hit], verdicts: list[Verdict], room: int) -> Iterator[str]:
    """The texts share the room equally, and what a short one leaves goes to those after it."""
    for position, (hit, verdict) in enumerate(zip(hits, verdicts, strict=True)):
        most_bytes = min(room // (len(hits) - position), MOST_TEXT_BYTES) - len(": ")
        body = shorten_sent(_body(db, verdict, most_bytes), most_bytes)
        said = f": {body}" if body else ""
        yield f"{_heading(hit, verdict)}{said}"
        room -= sent_size(said)


def _body(db: Index, verdict: Verdict, most_bytes: int) -> str:
    if verdict.entry.type == "plan" and verdict.entry.details.outcome:
        return shorten(f"Dropped because: {verdict.entry.details.outcome}", most_bytes)
    # The case that a hypothesis makes for itself would mislead without what came of it.
    if outcome := _outcome(db, verdict.entry):
        return shorten(f"Result: {outcome}", most_bytes)
    return passage(catalog.text_of(db, verdict.entry), verdict.weights, most_bytes)


def _outcome(db: Index, entry: Entry) -> str:
    """Of a hypothesis: its own, and those of the experiments that tested it."""
    if entry.type != "hypothesis":
        return ""
    outcomes = [entry.details.outcome] if entry.status in VERDICTS and entry.details.outcome else []
    for name in filter(None, (entry.id, entry.label)):
        for experiment in catalog.linking_to(db, "hypothesis", name):
            if experiment.type == "experiment" and experiment.status in VERDICTS:
                if experiment.details.outcome in outcomes:  # the hypothesis took it over
                    outcomes.remove(experiment.details.outcome)
                found = f"{experiment.label} {experiment.status}. {experiment.details.outcome}"
                outcomes.append(found.strip())
    return " ".join(outcomes)


def _judge(ws: Workspace, db: Index, cue: Cue, checker: Checker) -> list[Verdict]:
    """One verdict for each record, the chosen ones first. A cue of files alone loads no ranking."""
    verdicts = []
    if cue.error:
        from memory_bank.history.verdicts import is_bookkeeping
        from memory_bank.search.errors import judge_failure

        verdicts += judge_failure(db, block.without_blocks(cue.error), is_bookkeeping)
    verdicts += citing(ws, db, cue.paths, checker)
    if cue.prompt:
        from memory_bank.context.by_prompt import for_prompt

        verdicts += for_prompt(ws, db, cue.prompt, checker)
    first: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: not verdict.chosen):
        first.setdefault(verdict.entry.id, verdict)
    return list(first.values())

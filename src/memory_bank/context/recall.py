"""The few records that bear on a prompt, a file or an error, within the hooks' budgets."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memory_bank.bank import block
from memory_bank.bank.citations import citations_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import relative
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.codebase.freshness import Checker, OutOfTime, check
from memory_bank.records.hits import Hit, hit_heading, to_hit
from memory_bank.search import catalog
from memory_bank.search.refresh import refresh_files
from memory_bank.search.relevance import Verdict, judge_failure, judge_prompt
from memory_bank.search.store import Index

PROMPT_BYTES = 1500
TOOL_BYTES = 600
MOST_RECORDS = 3
LEAST_TEXT_BYTES = 60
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
    if refresh_files(db, ws, {each.entry.path for each in verdicts}):
        verdicts = _judge(ws, db, cue, checker)
    budget = PROMPT_BYTES if cue.prompt else TOOL_BYTES
    room = budget - size(block.wrap("")) - 1
    hits: list[Hit] = []
    for index, verdict in enumerate(verdicts):
        if verdict.chosen:
            hit = to_hit(ws, verdict.entry, verdict.entry.line, verdict.entry.summary, checker)
            fits = not hits or (
                len(hits) < MOST_RECORDS
                and size(hit_heading(hit)) + 3 + LEAST_TEXT_BYTES * (len(hits) + 1) <= room
            )
            if fits and is_new(hit["id"]):
                hits.append(hit)
                room -= size(hit_heading(hit)) + 3
            else:
                verdicts[index] = verdict._replace(
                    chosen=False, why=f"{verdict.why}; no room, or given before"
                )
    lines = []
    for left, verdict, hit in zip(
        range(len(hits), 0, -1), (each for each in verdicts if each.chosen), hits, strict=True
    ):
        body = one_line(catalog.text_of(db, verdict.entry)[1][:3000].replace("\n## ", "\n"))
        said = f": {shorten(body, min(room // left, 600) - 2)}" if body else ""
        lines.append(f"- {hit_heading(hit)}{said}")
        room -= size(said)
    return Recall(hits, block.wrap("\n".join(lines)) if lines else "", verdicts)


def _judge(ws: Workspace, db: Index, cue: Cue, checker: Checker) -> list[Verdict]:
    prompt = block.without_blocks(cue.prompt)[:MAX_PROMPT_CHARACTERS]
    verdicts = [*judge_failure(db, block.without_blocks(cue.error))] if cue.error else []
    verdicts += _citing(ws, db, [*cue.paths, *files_named_in(ws, prompt)], checker)
    verdicts += judge_prompt(db, prompt) if prompt else []
    first: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda each: not each.chosen):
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
    for given in paths[:20]:
        places = [os.path.realpath(os.path.join(base, given)) for base in (ws.cwd, ws.project)]
        path = relative(next(filter(os.path.exists, places), places[0]), ws.project)
        if os.path.isabs(path):
            continue
        clause, values = catalog.conditions(catalog.KNOWLEDGE._replace(scopes=("team", "private")))
        parts = path.split("/")
        query = "SELECT key FROM memos WHERE value = ? AND key LIKE 'moved %'"
        former = [key.split(" ", 2)[2].partition("::")[0] for (key,) in db.execute(query, (path,))]
        targets = [("code", "/".join(parts[:depth])) for depth in range(len(parts), 0, -1)]
        targets[1:1] = [("code-name", parts[-1]), *(("code", each) for each in former)]
        for kind, target in targets:
            linked = f"{clause} AND n IN (SELECT n FROM links WHERE kind = ? AND target = ?)"
            for entry in catalog.select(db, linked, [*values, kind, target], 30):
                with suppress(OutOfTime):
                    direct = kind == "code" and target not in former
                    if direct or any(check(checker, each).path == path for each in citations_of(entry)):
                        yield Verdict(entry, True, f"cites {target if direct else path}")

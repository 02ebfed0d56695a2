"""The hand-over of a captured conversation, built from its end and fitted to the room that there is."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from memory_bank.bank.model import Entry
from memory_bank.base.markdown import shorten, size
from memory_bank.history import excerpts
from memory_bank.history.record_lines import TODO_MARKS, Lines, Part, read_lines, texts_of
from memory_bank.review.users_words import earlier_words
from memory_bank.search import catalog
from memory_bank.search.store import Index

LEAST_BYTES = 60  # a line with less says nothing
MOST_FINDINGS = 4
FINDING_BYTES = 420
LEAST_FINDING_BYTES = 70
MOST_FAILURES = 2

Excerpter = Callable[[str, int], str]


class _Block(NamedTuple):
    write: Callable[[int], list[str]]  # its lines, within so many bytes
    share: int  # what it gets before any block gets more
    most: int


def hand_over(db: Index, entry: Entry, room: int) -> list[str]:
    return fitted(read_lines(catalog.text_of(db, entry)), entry.id, room)


def fitted(lines: Lines, record_id: str, room: int) -> list[str]:
    def line(part: Part, excerpt: Excerpter, share: int, most: int) -> _Block:
        return _Block(partial(_labelled, part, texts_of(lines, part), excerpt), share, most)

    whole = f"`memory-bank show {record_id}`"
    request = line(Part.REQUEST, excerpts.request_excerpt, 700, 1600)
    proposal = line(Part.REPLIES_TO, excerpts.proposal_excerpt, 450, 900)
    before = line(Part.BEFORE, excerpts.statement_excerpt, 200, 520)
    chosen = line(Part.CHOSE_SINCE, excerpts.request_excerpt, 300, 600)
    findings = _Block(partial(_findings, texts_of(lines, Part.FOUND)), 440, 1000)
    last_words = Part.LAST_SAID if texts_of(lines, Part.LAST_SAID) else Part.STOPPED_AT
    stopped = line(last_words, excerpts.statement_excerpt, 400, 750)
    steps = line(Part.STEPS, _last_steps, 350, 600)
    todos = line(Part.TODOS, _todos, 400, 900)
    plan = line(Part.PLAN, excerpts.plan_excerpt, 300, 700)
    files = line(Part.FILES, _files, 220, 450)
    test = line(Part.TEST, shorten, 420, 420)
    failures = texts_of(lines, Part.FAILING)[:MOST_FAILURES]
    failing = _Block(partial(_labelled, Part.FAILING, failures[::-1], shorten), 420, 840)
    link = line(Part.PULL_REQUEST, shorten, 160, 160)
    unread = line(Part.UNREAD, shorten, 100, 100)
    words = _Block(partial(earlier_words, lines, whole), 1100, room)

    shown = [
        request,
        proposal,
        before,
        chosen,
        findings,
        stopped,
        steps,
        todos,
        plan,
        files,
        test,
        failing,
        link,
    ]
    shown += [unread, words]
    first_needs = [
        request,
        proposal,
        stopped,
        steps,
        unread,
        words,
        todos,
        test,
        files,
        chosen,
        failing,
        plan,
    ]
    first_needs += [findings, before, link]
    then = [request, proposal, stopped, steps, todos, chosen, failing, words, findings, before, plan, files]
    pointer = f"Uncut: {whole}"
    room -= _bytes([pointer])
    written: dict[_Block, list[str]] = {block: [] for block in shown}
    for block, allowed in [*((b, b.share) for b in first_needs), *((b, b.most) for b in then)]:
        others = sum(_bytes(written[other]) for other in shown if other is not block)
        written[block] = block.write(min(allowed, room - others))
    result = [text for block in shown for text in written[block]]
    is_cut = any(excerpts.GAP in text for text in result)
    return [*result, pointer] if is_cut and whole not in result[-1] else result


def is_small_talk(db: Index, entry: Entry) -> bool:
    """Nothing was done in it, and nothing that the user said names a topic."""
    from memory_bank.search.relevance import telling_terms
    from memory_bank.search.terms import query_terms

    lines = read_lines(catalog.text_of(db, entry))
    if texts_of(lines, Part.FILES, Part.TEST, Part.FAILING, Part.CURED, Part.TODOS, Part.PLAN):
        return False
    said = " ".join(texts_of(lines, Part.REQUEST, Part.SAID))
    return not telling_terms(query_terms(said[:2000], keep_empty_words=False))


def _bytes(lines: list[str]) -> int:
    return sum(size(line) + 1 for line in lines)


def _labelled(part: Part, texts: list[str], excerpt: Excerpter, room: int) -> list[str]:
    """The last of the texts that fit, each on a line."""
    lines: list[str] = []
    for text in reversed(texts):
        left = room - _bytes([f"{part}: ", *lines])
        if left < min(LEAST_BYTES, size(text)) or (lines and size(text) > left):
            break
        lines.insert(0, f"{part}: {excerpt(text, left)}")
    return lines


def _findings(said: list[str], room: int) -> list[str]:
    found = [excerpts.without_announcements(text) for text in said]
    telling = [
        excerpts.statement_excerpt(text, FINDING_BYTES) for text in found if size(text) >= LEAST_FINDING_BYTES
    ]
    return _labelled(Part.FOUND, telling[-MOST_FINDINGS:], excerpts.statement_excerpt, room)


def _todos(text: str, room: int) -> str:
    """Where the list is too long, the finished items are only counted."""
    if size(text) <= room:
        return text
    age, *items = re.split(r"(?=\[[x~ ]\] )", text)
    left = [item for item in items if not item.startswith(TODO_MARKS["done"])]
    return shorten(f"{age}{len(items) - len(left)} done. {''.join(left)}".strip(), room)


def _last_steps(text: str, room: int) -> str:
    steps = re.split(r"; (?=ran |edited |committed )", text)
    while len(steps) > 1 and size("; ".join(steps)) > room:
        del steps[0]
    return shorten("; ".join(steps), room)


def _files(text: str, room: int) -> str:
    if size(text) <= room:
        return text
    paths = text.split(", ")
    kept = paths[:]
    while len(kept) > 1 and size(f"{', '.join(kept)} and {len(paths)} more") > room:
        kept.pop()
    return shorten(f"{', '.join(kept)} and {len(paths) - len(kept)} more", room)

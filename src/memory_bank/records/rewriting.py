"""A record's file with another title or another text. Its fields and its private parts stay."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory_bank.bank.links import inline_tags
from memory_bank.bank.model import Entry, record_type
from memory_bank.bank.plans import GOAL, parse_plan
from memory_bank.bank.tasks import item_text
from memory_bank.base import frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import heading, newline_of, plain_newlines, prose_lines, split_lines
from memory_bank.base.redact import private_spans
from memory_bank.records.rewording import reworded


class _Section(NamedTuple):
    title: str
    start: int
    text_start: int


def rewritten(entry: Entry, old: str, *, title: str, text: str, goal_heading: str) -> str:
    """A plan's text is its goal. An empty title or text leaves that as it is."""
    new = old
    if text and entry.type == "plan":
        new = _with_goal(entry, new, text, goal_heading)
    elif text:
        new = _with_text(entry, new, text)
    if title:
        new = _with_title(entry, new, title)
    return new


def head_and_body(entry: Entry, text: str) -> tuple[str, str]:
    """The file as far as its title, and the rest."""
    start = _end_of_title(entry, text)
    return text[:start], text[start:]


def with_body(entry: Entry, old: str, *, title: str, body: str) -> str:
    """What the old body decided becomes a field, so that the new one cannot be taken for a header."""
    old_body = head_and_body(entry, old)[1]
    head = (_with_title(entry, old, title) if title else old).removesuffix(old_body)
    pinned: dict[str, str | list[str]] = {}
    if not _has_heading(entry, old):
        pinned |= {"title": title or entry.title, "type": entry.type}
    if set(inline_tags(old_body)) != set(inline_tags(body)):
        pinned["tags"] = entry.tags.split()
    newline = newline_of(old)
    if pinned:
        head = frontmatter.update(head or newline, pinned)
    parts = [head.rstrip("\r\n"), body.replace("\n", newline)]
    return (newline * 2).join(filter(None, parts)) + newline


def below_title(entry: Entry, old: str, paragraph: str) -> str:
    """The file with this as its first paragraph, which lists show as its summary."""
    start = _end_of_title(entry, old)
    return _spliced(old, start, start, paragraph)


def _with_title(entry: Entry, old: str, title: str) -> str:
    if entry.label:
        title = re.sub(rf"^{re.escape(entry.label)}[:：]? (?=\S)", "", title)
    if entry.type == "task":
        title = item_text(title)
    if title == entry.title:
        return old
    if not _has_heading(entry, old):
        return frontmatter.update(old, {"title": title})
    return reworded(old, entry, {entry.title: title})


def _with_text(entry: Entry, old: str, text: str) -> str:
    if entry.details.own_style:
        raise Refusal(
            f"{entry.id} keeps its status and date in its text. Use --append, "
            f"or `memory-bank adr TITLE --supersedes {entry.id}`."
        )
    if not (record_type(entry.type) or entry.type in ("experiment", "report")):
        raise Refusal(f"{entry.id} is a {entry.type}, whose text cannot be replaced. Use --append.")
    return _spliced(old, _end_of_title(entry, old), len(old), text)


def _with_goal(plan: Entry, old: str, goal: str, goal_heading: str) -> str:
    sections = _sections(old, _end_of_title(plan, old))
    new = _replaced(old, sections, lambda title: bool(re.match(GOAL, title)), goal)
    if new is None:
        start = sections[0].start if sections else len(old)
        new = _spliced(old, start, start, f"## {goal_heading}\n\n{goal}")
    if _items(plan, new) != _items(plan, old):
        raise Refusal(
            "On a plan, --text replaces the goal, and here that would change its tasks or criteria. "
            f"Use `memory-bank plan add {plan.id}` or `task edit` for those."
        )
    return new


def with_section(plan: Entry, old: str, titles: Sequence[str], text: str) -> str:
    """The plan with this text under the heading that has one of the titles, or else under the first."""
    sections = _sections(old, _end_of_title(plan, old))
    wanted = {title.casefold() for title in titles}
    new = _replaced(old, sections, lambda title: title.strip().casefold() in wanted, text)
    if new is None:
        new = _spliced(old, len(old), len(old), f"## {titles[0]}\n\n{text}")
    if _items(plan, new) != _items(plan, old):
        raise Refusal(
            f"That would change the tasks or criteria under “{titles[0]}”. "
            f"Use `memory-bank plan add {plan.id}` or `task edit` for those."
        )
    return new


def _replaced(old: str, sections: list[_Section], is_wanted: Callable[[str], bool], text: str) -> str | None:
    """With this text in the first section whose title is wanted. None if there is no such section."""
    starts = [section.start for section in sections] + [len(old)]
    for section, end in zip(sections, starts[1:], strict=True):
        if is_wanted(section.title):
            return _spliced(old, section.text_start, end, text)
    return None


def _sections(text: str, start: int) -> list[_Section]:
    lines = dict(prose_lines(plain_newlines(text)))
    sections = []
    for number, line in lines.items():
        if found := heading(line):
            sections.append(_Section(found[1], _offset(text, number - 1), _offset(text, number)))
        elif line[:1].isalnum() and re.fullmatch(r"(=+|-{2,})\s*", lines.get(number + 1, "")):
            sections.append(_Section(line, _offset(text, number - 1), _offset(text, number + 1)))
    return [section for section in sections if section.start >= start]


def _items(plan: Entry, text: str) -> list[tuple[str, str]]:
    body = parse_plan(frontmatter.parse(text), plan.id, plan.path)
    tasks = [(task.id, task.text) for task in body.tasks]
    return tasks + [(criterion.id, criterion.text) for criterion in body.criteria]


def _has_heading(entry: Entry, text: str) -> bool:
    """Otherwise its title is a field, or comes from the file's name."""
    line = "".join(split_lines(text)[entry.line - 1 : entry.line])
    found = heading(line.rstrip())
    return found is not None and bool(found[1])


def _end_of_title(entry: Entry, text: str) -> int:
    if _has_heading(entry, text):
        return _offset(text, entry.line)
    return _offset(text, frontmatter.parse(text).body_line - 1)


def _offset(text: str, line_count: int) -> int:
    return sum(map(len, split_lines(text)[:line_count]))


def _spliced(text: str, start: int, end: int, words: str) -> str:
    """Whoever wrote the new words was never shown the private parts, so those follow them."""
    newline = newline_of(text)
    paragraphs = [words.replace("\n", newline)]
    for opens, closes in private_spans(text):
        if opens < start < closes:
            start = closes
            end = max(end, closes)
        elif opens < end < closes:
            end = opens
        elif start <= opens < end and text[opens:closes] not in paragraphs[0]:
            paragraphs.append(text[opens:closes].rstrip())
    parts = [text[:start].rstrip("\r\n"), *paragraphs, text[end:].strip("\r\n")]
    return (newline * 2).join(filter(None, parts)) + newline

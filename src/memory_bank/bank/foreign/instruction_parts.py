"""An instruction file as parts, each of which makes sense as a record of its own."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.foreign import instructions
from memory_bank.bank.foreign.cues import errors_in, paths_in
from memory_bank.bank.foreign.instructions import NAMES, PERSONAL_NAMES
from memory_bank.bank.foreign.passages import BULLET, Passage, Section, sections_of, sentences_in
from memory_bank.bank.foreign.proposals import Proposal, is_firm, orders_in, proposal_of
from memory_bank.bank.symptoms import QUOTED
from memory_bank.base import frontmatter
from memory_bank.base.markdown import one_line, prose_lines, shorten, size, strip_comments
from memory_bank.base.redact import clean

TITLE_BYTES = 120
LEAST_BULLET_BYTES = 40  # a shorter one stays with its list
LEAST_EXAMPLE_BYTES = 400
LEAST_MANUAL_BYTES = 30_000
MOST_PATHS = 8  # more make a map of the project, which is about none of them
FILE_HEADING = r"(?i)\S+\.mdc?\b.*|\.\w+rules|(?:\w+ )?(?:instructions|guidelines)"
BOILERPLATE = r"This file provides guidance to .{,60} when working with code in this repository\."
CURE = r"(?i)[,.;:] (?:re)?(?:run|start|use|set|install|delete|stop|add|check)\b|\bmeans\b|\bbecause\b"
PART_OF_A_CURE = r"(?i)\W*(?:symptom|cause|fix|solution|workaround|原因|解决)\W*[:：]"


class Part(NamedTuple):
    title: str
    name: str  # its headings, and a bullet's first words
    heading: str
    text: str
    about: list[str]
    errors: list[str]
    movable: list[Passage]  # those that do not read as rules


class InstructionFile(NamedTuple):
    parts: list[Part]
    proposals: list[tuple[int, Proposal]]  # each with its line
    includes: list[str]  # as written after the @
    managed: list[str]  # the names of tools' blocks
    is_always_loaded: bool


class _Setting(NamedTuple):
    project: str
    folder: str
    scope: list[str]  # what the whole file applies to
    subject: str  # what a title says where there is no heading
    is_manual: bool  # the file is long, and mostly examples
    implied_heading: str  # above the first one that is written


def read_instructions(path: str, text: str, project: str) -> InstructionFile:
    """The text has plain newlines."""
    document = frontmatter.parse(text)
    lines = text.split("\n")
    lines[: document.body_line - 1] = [""] * (document.body_line - 1)
    own_lines, managed = instructions.without_managed_blocks(lines)
    left_out = {number for number, line in enumerate(lines, 1) if line != own_lines[number - 1]}
    folder = instructions.folder_of(path, project)
    scope = _scope(instructions.globs_of(document), folder)
    subject = clean(document.text("description")) or _subject(path, folder)
    setting = _Setting(
        project,
        folder,
        scope,
        subject,
        is_manual=_is_mostly_code(text, LEAST_MANUAL_BYTES),
        implied_heading="" if os.path.basename(path) in (*NAMES, *PERSONAL_NAMES) else "Rules",
    )
    is_always_loaded = not folder and not instructions.is_on_request(path, document)
    file = InstructionFile([], [], [], managed, is_always_loaded)
    for section in sections_of(own_lines, left_out):
        for passage in list(section.passages):
            if include := re.fullmatch(instructions.INCLUDE, passage.text.strip()):
                file.includes.append(include[1])
            if include or re.fullmatch(f"{BOILERPLATE}|", strip_comments(passage.text).strip()):
                section.passages.remove(passage)
        if section.passages:
            _read_section(file, section, setting)
    return file


def _scope(globs: list[str], folder: str) -> list[str]:
    if not folder:
        return globs
    inside = [glob if glob.startswith(f"{folder}/") else _below(folder, glob) for glob in globs]
    return inside or [folder]


def _below(folder: str, glob: str) -> str:
    return f"{folder}/{glob}" if "/" in glob else f"{folder}/**/{glob}"


def _subject(path: str, folder: str) -> str:
    """A file in a folder of rules is named for its subject."""
    name = os.path.basename(path).partition(".")[0]
    is_usual_name = name.isupper() or name in ("", "copilot-instructions")
    return folder if is_usual_name else re.sub(r"[-_]", " ", name).lstrip("0123456789 ").capitalize()


def _read_section(file: InstructionFile, section: Section, setting: _Setting) -> None:
    heading = "".join(section.headings[-1:])
    is_example = setting.is_manual or _is_mostly_code(_joined(section.passages), LEAST_EXAMPLE_BYTES)
    staying = set()
    for passage in section.passages:
        orders = orders_in(passage, heading or setting.implied_heading, is_example)
        is_cure = errors_in(clean(passage.text)) and not any(map(is_firm, orders))
        if is_cure:  # "If you see X, run Y" is needed only when X comes
            continue
        if orders or is_firm(passage.prose):
            staying |= {passage.first, passage.lead.first if passage.lead else 0}
        for order in orders:
            if not order.endswith((":", "：")):  # what it announces is code, or a list with its own orders
                paths = paths_in(order, setting.folder, setting.project)
                file.proposals.append((passage.first, proposal_of(order, paths, setting.scope)))
    for passages, is_alone in _groups(section, setting):
        movable = [passage for passage in passages if passage.first not in staying]
        file.parts.append(_part(section, passages, is_alone, setting)._replace(movable=movable))


def _is_mostly_code(text: str, least_bytes: int) -> bool:
    prose_bytes = sum(size(line) + 1 for _, line in prose_lines(text))
    return size(text) - prose_bytes > max(prose_bytes, least_bytes)


def _groups(section: Section, setting: _Setting) -> Iterator[tuple[list[Passage], bool]]:
    """What stays together under the heading, and then each bullet that can stand alone."""
    passages = section.passages
    bound = [passage.text for passage in passages if not passage.is_bullet and not _is_whole_cure(passage)]
    is_one_cure = errors_in(clean("\n".join([*section.headings[-1:], *bound]))) or any(
        re.match(PART_OF_A_CURE, passage.text) for passage in passages
    )
    alone = [] if is_one_cure else [passage for passage in passages if _stands_alone(passage, setting)]
    lines_alone = {passage.first for passage in alone}
    rest = [passage for passage in passages if passage.first not in lines_alone]
    # A lead-in goes with each of its bullets, so it needs no record once they all have their own.
    spent = {passage.lead.first for passage in alone if passage.lead}
    spent -= {passage.lead.first for passage in rest if passage.lead}
    if rest := [passage for passage in rest if passage.first not in spent]:
        yield rest, False
    for passage in alone:
        yield [passage], True


def _is_whole_cure(passage: Passage) -> bool:
    """Whether a paragraph has both an error and what to do, and so needs none of its neighbours."""
    unquoted = re.sub(QUOTED, "", passage.prose)
    return not passage.leads_in and bool(re.search(CURE, unquoted) and errors_in(passage.prose))


def _stands_alone(passage: Passage, setting: _Setting) -> bool:
    if not passage.is_bullet:
        return _is_whole_cure(passage)
    if paths_in(passage.prose, setting.folder, setting.project) or errors_in(clean(passage.text)):
        return True
    is_list_of_commands = re.match(r"\W*`[^`]+` *[-—–:#]", passage.text) and size(passage.text) < TITLE_BYTES
    return not passage.lead and not is_list_of_commands and size(passage.text) >= LEAST_BULLET_BYTES


def _part(section: Section, passages: list[Passage], is_alone: bool, setting: _Setting) -> Part:
    first = passages[0]
    text = _joined([first.lead, first] if is_alone and first.lead else passages)
    headings = [name for name in section.headings if not re.fullmatch(FILE_HEADING, name)]
    heading = "".join(headings[-1:])
    opening = "".join(sentences_in(first.prose)[:1])
    named = paths_in("\n".join(passage.prose for passage in passages), setting.folder, setting.project)
    above = "\n".join([*headings, first.lead.prose if first.lead else ""])
    about = [*setting.scope, *paths_in(above, setting.folder, setting.project)]
    if len(named) <= MOST_PATHS:
        about += named
    trail = [setting.subject, *headings]
    says_too_little = not headings or len(" ".join(trail).split()) < 2
    title = _title(trail, opening if is_alone or says_too_little else "")
    words = re.sub(f"^{BULLET}", "", one_line(text)).replace("**", "").rstrip(".")
    is_all_in_title = is_alone and title.endswith(words)
    return Part(
        title=title,
        name="/".join([*section.headings, shorten(opening, 40)] if is_alone else section.headings),
        heading=heading,
        text="" if is_all_in_title else text,  # or recall would spend its few bytes on saying it twice
        about=list(dict.fromkeys(about)),
        errors=errors_in(clean(f"{heading}\n{text}")),
        movable=[],
    )


def _joined(passages: list[Passage]) -> str:
    return "\n".join("\n".join(passage.lines) for passage in passages).rstrip()


def _title(trail: list[str], opening: str) -> str:
    """A heading of a word or two, such as "Notes", needs the one above it."""
    names = [name.rstrip(":.") for name in dict.fromkeys(trail) if name]
    is_vague = bool(names) and len(names[-1].split()) <= (1 if opening else 2)
    context = ": ".join(names[-2:] if is_vague else names[-1:])
    words = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", opening).rstrip(":.")
    if not words:
        return shorten(context, TITLE_BYTES) or "Instructions for agents"
    return shorten(f"{shorten(context, 50)}: {words}" if context else words, TITLE_BYTES)

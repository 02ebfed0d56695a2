"""Cutting an instruction file into sections, and those into paragraphs and bullets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memory_bank.base.markdown import heading, one_line, prose_lines, strip_comments
from memory_bank.base.redact import clean, private_spans

BULLET = r" ?[-*+•][ \t]+(?:\[[ xX]\] )?"
STEP = r" ?\d+[.)][ \t]"
DIVIDER = r"[-*_= ]{3,}"


@dataclass
class Passage:
    """A paragraph or a bullet, with the code and the nested lines that follow it."""

    first: int  # its line in the file
    lines: list[str]
    lead: "Passage | None" = None  # the paragraph that ends with a colon, above a bullet's list

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip()

    @property
    def last(self) -> int:
        """With the blank lines after it."""
        return self.first + len(self.lines) - 1

    @property
    def is_bullet(self) -> bool:
        return bool(re.match(BULLET, self.lines[0]))

    @property
    def prose(self) -> str:
        """As it may be shown: without code blocks, comments, secrets and private parts."""
        lines = (line for _, line in prose_lines(strip_comments(clean(self.text))))
        return "\n".join(lines).strip()

    @property
    def leads_in(self) -> bool:
        return not self.is_bullet and self.text.rstrip("*_").endswith((":", "："))


@dataclass
class Section:
    headings: list[str]  # from the outermost to its own
    line: int = 0  # of its heading
    passages: list[Passage] = field(default_factory=list)


def sections_of(lines: list[str], left_out: set[int]) -> list[Section]:
    """No passage reaches over a line that is left out. A heading with nothing under it is a passage."""
    sections = [Section([])]
    trail: dict[int, str] = {}
    for number, line, is_prose in _marked(lines):
        found = (heading(line) or _underlined(lines, number)) if is_prose else None
        if number in left_out:
            sections.append(Section(list(trail.values())))
        elif found:
            level, words = found
            if trail and level <= max(trail):
                _fill_if_empty(sections[-1], lines)
            trail = {above: name for above, name in trail.items() if above < level} | {level: clean(words)}
            sections.append(Section(list(trail.values()), number))
        else:
            _add(sections[-1].passages, number, line, is_prose)
    _fill_if_empty(sections[-1], lines)
    return [section for section in sections if section.passages]


def _underlined(lines: list[str], number: int) -> tuple[int, str] | None:
    """The level and the text of a heading in Markdown's other form."""
    line = lines[number - 1]
    below = "".join(lines[number : number + 1]).strip()
    is_after_gap = number == 1 or not lines[number - 2].strip()
    if is_after_gap and line[:1].isalpha() and len(line) < 60 and re.fullmatch("={3,}|-{4,}", below):
        return (1 if below[0] == "=" else 2), line.strip()
    return None


def _fill_if_empty(section: Section, lines: list[str]) -> None:
    # A word or two is a label that was left over, such as the one above a tool's block.
    if section.line and not section.passages and len(section.headings[-1].split()) > 2:
        section.headings.pop()
        section.passages.append(Passage(section.line, [lines[section.line - 1].lstrip("# ")]))


def _marked(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """Whether a passage may start at each line. None may inside a private part, which would show its rest."""
    text = "\n".join(lines)
    prose = {number for number, _ in prose_lines(text)}
    for start, end in private_spans(text):
        prose -= set(range(text.count("\n", 0, start) + 2, text.count("\n", 0, end) + 2))
    for number, line in enumerate(lines, 1):
        yield number, line, number in prose


def _add(passages: list[Passage], number: int, line: str, is_prose: bool) -> None:
    if is_prose and re.fullmatch(DIVIDER, line):
        line = ""
    if not passages:
        if line.strip():
            passages.append(Passage(number, [line]))
        return
    above = passages[-1]
    if not is_prose or not line.strip() or not _starts_passage(above, line):
        above.lines.append(line)
    elif re.match(BULLET, line):
        passages.append(Passage(number, [line], above if above.leads_in else above.lead))
    else:
        passages.append(Passage(number, [line]))


def _starts_passage(above: Passage, line: str) -> bool:
    if re.match(BULLET, line):
        return True
    if line.startswith(("  ", "\t")) or (above.leads_in and re.match(rf"{STEP}|[|>]", line)):
        return False
    if re.match(STEP, line):  # steps make sense only together
        return not re.match(STEP, above.lines[0])
    return not above.lines[-1].strip() or line.startswith("@") or above.lines[-1].startswith("@")


def sentences_in(prose: str) -> list[str]:
    """Without list markers and emphasis. A line that starts with a capital starts a sentence."""
    marked = re.sub(rf"(?m)^[\s>]*(?:{BULLET}|{STEP})|\n(?=[A-Z][a-z]+ |\||\s*\n)", "\0", prose)
    ends = r"\0|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)\s+(?=[A-Z`])|(?<=[。！])"
    pieces = re.split(r"(`[^`\0]*`)", marked)
    pieces[::2] = [re.sub(ends, "\0", _unmarked(piece)) for piece in pieces[::2]]
    return [sentence for piece in "".join(pieces).split("\0") if (sentence := one_line(piece))]


def _unmarked(text: str) -> str:
    """The stars of a glob stay."""
    return re.sub(r"(?<![/*])\*\*(?![/*])", "", text)

"""A document cut into sections by its headings, in Markdown, reStructuredText, AsciiDoc or plain text."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.base import markdown
from memory_bank.base.markdown import one_line, shorten, size
from memory_bank.search.related.model import TITLE_JOINT

MOST_SECTION_BYTES = 2000
MOST_TITLE_BYTES = 120
MOST_HEADING_CHARACTERS = 200
MOST_LINE_CHARACTERS = 10_000  # a longer line is data, such as an embedded image
GENERATED = (
    r"(?im)^\W{0,6}(?:(?:code |this \w+ (?:is|was) )?(?:auto-?|automatically )generated\b"
    r"|.{0,40}generated (?:by|from|with).{0,200}do not (?:edit|modify)|@generated"
    r"|do not (?:edit|modify).{0,80}generated)"
)
FRONT_MATTER = r"(?s)\A(---|\+\+\+)[ \t]*\n(?=[\w#\"'-])(.*?)\n\1[ \t]*(?:\n|\Z)"
OUR_BLOCK = r"(?s)<!-- memory-bank[\w-]*:(?:start|begin)\b.*?(?:<!-- memory-bank[\w-]*:end -->|\Z)"
CONTENTS = r"(?i)(?:table of )?contents?:?|toc|目录|目錄"
UNDERLINE = r"([=\-~^\"'`#*+_])\1{2,}\s*"
IMAGE = r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])"
LINK = r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
ASCIIDOC_LINK = r"\b(?:https?|xref|link):[^\s\[]{1,300}\[([^\[\]]+)\]"
LAYOUT_TAG = (
    r"</?(?:a|b|i|p|br|hr|em|strong|div|span|img|picture|source|h[1-6]|center|details|summary|sup|sub"
    r"|table|thead|tbody|tr|td|th|ul|ol|li|kbd|code|pre|tabs|tabitem)(?:\s[^<>]*)?/?>"
)
# Lines that hold layout and no words of the author's.
MARKDOWN_NOISE = (
    r"\s*(?:(?:[-*+]|\d+\.)\s+\[[^\[\]]*\]\(#[^()]*\)"  # an entry of a table of contents
    r"|\[[^\[\]]+\]:\s+\S+(?:\s+[\"'(].*)?|\[\[?_?(?i:toc)_?\]\]?|[-=*_|: ]{3,}"
    r"|import .* from ['\"].*)\s*"
)
RST_LAYOUT = r"\s*\.\. (?:(?:\|[^|]+\| )?(?:image|figure|toctree|contents|raw|meta|index|\w*include)::|_)"
OTHER_NOISE = (
    r"\s*(?:\.\. (?:code-block|code|sourcecode|highlight|currentmodule|module)::.*|(?:\|[\w -]+\|\s*)+"
    r"|[-=~^*_+|. ]{3,}|::|(?:image|toc|include|ifn?def|endif)::?\S*\[.*|\[(?:source|\[).*\])\s*"
    r"|:[\w-]+:(?: .*)?"
)


class Section(NamedTuple):
    title: str  # with as many of the headings above it as fit
    line: int  # of its heading, from 1; for a later piece of a long section, of that piece
    text: str


class _Heading(NamedTuple):
    line: int
    level: int
    words: str


def sections_of(path: str, text: str) -> list[Section]:
    """None for a generated document, and none for a heading with nothing under it."""
    text = "\n".join(line[:MOST_LINE_CHARACTERS] for line in markdown.plain_newlines(text).split("\n"))
    if re.search(GENERATED, text[:500]):
        return []
    given_title, text = _without_front_matter(text)
    headings, lines = _parsed(path, re.sub(OUR_BLOCK, _blank, text))
    name = os.path.splitext(os.path.basename(path))[0]
    headings.insert(0, _Heading(0, 0, given_title))
    ends = [heading.line - 1 for heading in headings[1:]] + [len(lines)]
    sections = []
    trail: list[_Heading] = []
    for heading, end in zip(headings, ends, strict=True):
        trail = [*(above for above in trail if above.level < heading.level), heading]
        if re.fullmatch(CONTENTS, heading.words):
            trail.pop()  # what follows the list is not part of it
            if all(re.match(r"\s*(?:[-*+]|\d+\.|$)", line) for line in lines[heading.line : end]):
                continue
        title = _title([above.words for above in trail if above.words] or [name])
        for number, (offset, piece) in enumerate(_pieces(lines[heading.line : end])):
            is_under_heading = number == 0 and heading.line > 0
            line = heading.line if is_under_heading else heading.line + offset + 1
            sections.append(Section(title, line, piece))
    return sections


def _blank(match: re.Match[str]) -> str:
    """What follows keeps its line numbers."""
    return "\n" * match[0].count("\n")


def _without_front_matter(text: str) -> tuple[str, str]:
    """The title that it gives, and the rest."""
    match = re.match(FRONT_MATTER, text)
    if not match:
        return "", text
    found = re.search(r"(?m)^title *[:=] *(.+)", match[2])
    title = found[1].strip("\"' ") if found else ""
    return title, _blank(match) + text[match.end() :]


def _parsed(path: str, text: str) -> tuple[list[_Heading], list[str]]:
    """Its headings, and all its lines without their layout."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".md", ".markdown", ".mdx"):
        return _parsed_markdown(text)
    lines = text.split("\n")
    if suffix in (".adoc", ".asciidoc"):
        return _parsed_asciidoc(lines)
    headings = list(_underlined_headings(lines))
    if not headings and suffix != ".rst" and re.search(r"(?m)^## \w", text):
        return _parsed_markdown(text)
    return headings, list(_plain_lines(lines))


def _parsed_markdown(text: str) -> tuple[list[_Heading], list[str]]:
    # A template's comments are its instructions, but elsewhere the reader is not meant to see them.
    text = markdown.strip_comments(text) if _has_more_than_comments(text) else re.sub("<!--|-->", "", text)
    lines = text.split("\n")
    prose = dict(markdown.prose_lines(text))
    headings = []
    for number, line in prose.items():
        if found := _markdown_heading(line, prose.get(number - 1, ""), prose.get(number + 1, "")):
            level, words = found
            headings.append(_Heading(number, level, _heading_words(words)))
        lines[number - 1] = "" if re.fullmatch(MARKDOWN_NOISE, line) else _without_markup(line)
    return headings, lines


def _has_more_than_comments(text: str) -> bool:
    return len(markdown.strip_comments(text)) * 2 > len(text)


def _markdown_heading(line: str, above: str, below: str) -> tuple[int, str] | None:
    if found := markdown.heading(line):
        return found
    if tagged := re.match(r"\s*<h([1-6])[^<>]*>(.+)</h\1>", line):
        return int(tagged[1]), tagged[2]
    if re.fullmatch(r"(={3,}|-{3,})\s*", below) and re.match(r"[^\s>|*-]", line) and not above.strip():
        return (1 if below[0] == "=" else 2), line
    return None


def _parsed_asciidoc(lines: list[str]) -> tuple[list[_Heading], list[str]]:
    """Its code is fenced as in Markdown, and its links keep their words."""
    headings = list(_asciidoc_headings(lines))
    heading_lines = {heading.line for heading in headings}
    plain = [re.sub(ASCIIDOC_LINK, r"\1", line) for line in _plain_lines(lines)]
    for index, line in enumerate(lines):
        if re.fullmatch(r"-{4,}\s*", line) and index not in heading_lines:
            plain[index] = "```"
    return headings, plain


def _asciidoc_headings(lines: list[str]) -> Iterator[_Heading]:
    fence = ""
    for number, line in enumerate(lines, 1):
        above = lines[number - 2] if number > 1 else ""
        if fence:
            if line.rstrip() == fence:
                fence = ""
        elif re.fullmatch(UNDERLINE, line) and above[:1].isalnum() and abs(len(above) - len(line)) < 2:
            yield _Heading(number - 1, "=-~^+".find(line[0]) + 1 or 6, _heading_words(above))
        elif re.fullmatch(r"(-{4,}|\.{4,}|/{4,}|```)\s*", line):
            fence = line.rstrip()
        elif found := re.match(r"(={1,6}) +(\S.*)", line):
            yield _Heading(number, len(found[1]), _heading_words(found[2].rstrip("= ")))


def _underlined_headings(lines: list[str]) -> Iterator[_Heading]:
    """Each style of underline has the level at which it first appears."""
    styles: list[tuple[str, bool]] = []
    padded = ["", *lines, ""]
    for number, line in enumerate(lines, 1):
        above = padded[number - 1]
        below = padded[number + 1]
        if not re.fullmatch(UNDERLINE, below) or not re.search(r"[^\W_]", line):
            continue
        has_overline = above.rstrip() == below.rstrip()
        if has_overline or not (above.strip() or line[0].isspace()):
            style = (below[0], has_overline)
            if style not in styles:
                styles.append(style)
            yield _Heading(number, styles.index(style) + 1, _heading_words(line))


def _plain_lines(lines: list[str]) -> Iterator[str]:
    layout_indent = None  # of the directive whose body is being left out
    for line in lines:
        indent = markdown.indent_of(line)
        if layout_indent is not None and line.strip() and indent <= layout_indent:
            layout_indent = None
        if re.match(RST_LAYOUT, line):
            layout_indent = indent
        is_layout = layout_indent is not None or re.fullmatch(OTHER_NOISE, line)
        yield "" if is_layout else _without_roles(line)


def _without_roles(line: str) -> str:
    if "`" not in line:
        return line
    line = re.sub(r"`([^`<]+) <[^`<>]+>`_{0,2}", r"`\1`", line)
    return re.sub(r"(?::\w{1,20}){1,2}:(?=`)", "", line).replace("``", "`")


def _without_markup(line: str) -> str:
    """Links keep their words. Code spans stay as they are."""
    if "[" not in line and "<" not in line:
        return line

    def kept(match: re.Match[str]) -> str:
        return match[1] or match[2] or ""

    line = re.sub(IMAGE, "", line)
    line = re.sub(rf"(`[^`]*`)|{LINK}", kept, line)
    return re.sub(rf"(?i)(`[^`]*`)|(){LAYOUT_TAG}", kept, line)


def _heading_words(written: str) -> str:
    words = _without_roles(_without_markup(written[:MOST_HEADING_CHARACTERS]))
    return one_line(re.sub(r"\{ ?#[^{}]*\}|\*\*|`", "", words))


def _title(trail: list[str]) -> str:
    trail = list(dict.fromkeys(trail))
    while len(trail) > 1 and size(TITLE_JOINT.join(trail)) > MOST_TITLE_BYTES:
        trail.pop(0)
    return shorten(TITLE_JOINT.join(trail), MOST_TITLE_BYTES)


def _pieces(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each with the index of its first line. A cut falls between paragraphs where there are any."""
    start = 0
    used = 0
    for index, line in enumerate(lines):
        opens_paragraph = index > 0 and not lines[index - 1].strip() and line[:1] not in " \t`~"
        if used > MOST_SECTION_BYTES or (opens_paragraph and used > MOST_SECTION_BYTES * 0.6):
            yield from _piece(lines, start, index)
            start = index
            used = 0
        used += size(line) + 1
    yield from _piece(lines, start, len(lines))


def _piece(lines: list[str], start: int, end: int) -> Iterator[tuple[int, str]]:
    text = "\n".join(line.rstrip() for line in lines[start:end])
    if re.search(r"[^\W_]", text):
        blank_lines = len(text) - len(text.lstrip("\n"))
        yield start + blank_lines, text.strip("\n")

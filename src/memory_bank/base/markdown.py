"""The little that the bank needs to know about Markdown, line by line."""

import re
from collections.abc import Iterator

HEADING = r" {0,3}(#{1,6})[ \t\u00a0\u3000]+(\S.*)"
NEXT = r"(?:next(?: steps?)?|follow-up|下一步|дальше|следующий шаг|siguiente(?: paso)?)"
ESCAPE_PADDING = "\0\0\0"  # as many bytes as escaping adds to a bracket


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike str.splitlines, it counts lines as an editor does."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def append_paragraph(text: str, paragraph: str) -> str:
    """The text and then the paragraph, a blank line apart, in the text's own line endings."""
    ending = plain_newlines(text[-4:])
    if not text or ending.endswith("\n\n"):
        gap = ""
    elif ending.endswith("\n"):
        gap = "\n"
    else:
        gap = "\n\n"
    return text + f"{gap}{plain_newlines(paragraph)}\n".replace("\n", newline_of(text))


def prose_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines outside code fences and block comments, each with its number from 1."""
    fence = ""
    in_comment = False
    for number, line in enumerate(plain_newlines(text).split("\n"), 1):
        bare = line.strip()
        if fence:
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
        elif in_comment or (bare.startswith("<!--") and "-->" not in bare):
            in_comment = "-->" not in bare
        elif bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`~"):
            fence = bare[: len(bare) - len(bare.lstrip(bare[0]))]
        else:
            yield number, line


def heading(line: str) -> tuple[int, str] | None:
    """Its level and its text, if the line is a heading."""
    if "#" not in line[:4]:  # spares most lines the pattern
        return None
    match = re.match(HEADING, line)
    if not match:
        return None
    marks, text = match.groups()
    return len(marks), one_line(strip_comments(text)).removesuffix(f" {marks}")


def strip_comments(text: str) -> str:
    """The text without HTML comments, on the same lines as before. One in a code span stays."""
    pieces: list[str] = []
    position = 0
    while (start := text.find("<!--", position)) >= 0 and (close := text.find("-->", start)) >= 0:
        end = close + len("-->")
        if text[start - 1 : start] == "`":
            pieces.append(text[position:end])
        else:
            pieces += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end
    return "".join(pieces) + text[position:]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def one_line(text: str) -> str:
    return " ".join(text.split())


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def shorten(text: str, limit: int) -> str:
    """At most `limit` UTF-8 bytes, cut between words where there are words."""
    if size(text) <= limit:
        return text
    cut = text.encode(errors="replace")[: max(limit - 3, 0)].decode(errors="ignore")
    space = cut.rfind(" ")
    if space > len(cut) * 0.8:
        cut = cut[:space]
    return cut.rstrip() + "…"


def sent_size(text: str) -> int:
    """The most that text takes once it reaches a model: a client may send < and > as &lt; and &gt;."""
    return size(text) + len(ESCAPE_PADDING) * (text.count("<") + text.count(">"))


def shorten_sent(text: str, limit: int) -> str:
    """As `shorten`, by `sent_size`."""
    padded = text.replace("<", f"{ESCAPE_PADDING}<").replace(">", f"{ESCAPE_PADDING}>")
    return shorten(padded, limit).replace("\0", "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def code_span(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def conflict_line(text: str) -> int:
    """The line of the first unresolved merge conflict, or 0. One quoted in a code fence is an example."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return 0
    for number, line in prose_lines(text):
        if re.match(r"(<{7}|>{7})( |$)", line):
            return number
    return 0


def content_lines(text: str) -> list[str]:
    """What a page says: no comments, rules, blank lines, or headings with nothing under them."""
    kept: list[str] = []
    deepest_filled = 0  # a heading above this level has content below it
    for line in reversed(strip_comments(text).split("\n")):
        if found := heading(line):
            level, _ = found
            if level < deepest_filled:
                kept.append(line.rstrip())
                deepest_filled = level
        elif line.strip(" \t-*_="):
            kept.append(line.rstrip())
            deepest_filled = 7
    return kept[::-1]


def summary_of(text: str) -> str:
    """The first paragraph that says something."""
    for paragraph in re.split(r"\n\s*\n", strip_comments(text[:3000])):
        lines = [line for line in paragraph.split("\n") if not re.match(r"\s*(#+ |```|---|Date:|$)", line)]
        if lines:
            return shorten(one_line(" ".join(lines)).removeprefix("- "), 300)
    return ""


def next_step_in(text: str) -> str:
    """What a session's text gives as its next step, under a heading or after a label."""
    under_heading = rf"(?ims)^#+ {NEXT}[:：]?$(.*?)(?=^#+ |\Z)"
    after_label = rf"(?im)^(?:[-*] )?\**{NEXT}\**[:：]\**(.+)"
    found = re.search(under_heading, text) or re.search(after_label, text)
    if not found:
        return ""
    return one_line(strip_comments(found[1])).removeprefix("- ")

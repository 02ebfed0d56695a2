"""Our marked block in someone else's Markdown file."""

from collections.abc import Callable

from memory_bank.base import frontmatter
from memory_bank.base.markdown import newline_of, plain_newlines, prose_lines, size, split_lines
from memory_bank.install.edit_json import Layout
from memory_bank.install.jsonc import Unreadable
from memory_bank.install.line_breaks import blank_line_after, rejoined, spellings

# memory-bank-skill owns "memory-bank:start" and would replace a block that used it.
BEGIN = "<!-- memory-bank-cli:begin -->"
END = "<!-- memory-bank-cli:end -->"
# Clients cut long files short (Devin near 16 KB, Codex at 32 KiB), so in those the block goes first.
LONG_FILE_BYTES = 12_000


def span(text: str) -> tuple[int, int] | None:
    """Where the block stands, from its first marker to the end of its second."""
    lines = split_lines(text)
    markers = [number - 1 for number, line in prose_lines(text) if line.strip() in (BEGIN, END)]
    if not markers:
        return None
    if [lines[index].strip() for index in markers[:2]] != [BEGIN, END]:
        raise Unreadable(f"line {markers[0] + 1}: one of memory-bank's two markers is missing")
    first, last = markers[:2]
    start = len("".join(lines[:first]))
    end = len("".join(lines[:last])) + len(lines[last].rstrip("\r\n"))
    return start, end


def read(text: str) -> str | None:
    found = span(text)
    if found is None:
        return None
    start, end = found
    lines = plain_newlines(text[start:end]).split("\n")
    return "\n".join(lines[1:-1])


def write(text: str, content: str, layout: Layout) -> str:
    newline = newline_of(text)
    block = f"{BEGIN}\n{content}\n{END}".replace("\n", newline)
    if found := span(text):
        start, end = found
        return text[:start] + block + text[end:]
    position = len(text)
    before = blank_line_after(text)
    after = newline
    # After an unclosed code fence or comment, the block would be part of it.
    if size(text) > LONG_FILE_BYTES or not _can_follow(text + before):
        header = "".join(split_lines(text)[: frontmatter.parse(text).body_line - 1])
        position = len(header) if header.endswith("\n") and _can_follow(header) else 0
        before = ""
        after = newline * 2
    layout["before block"] = before
    layout["after block"] = after
    return text[:position] + before + block + after + text[position:]


def _can_follow(text: str) -> bool:
    return any(line == BEGIN for _, line in prose_lines(text + BEGIN))


def remove(text: str, layout: Layout) -> str:
    start, end = span(text) or (0, 0)
    before = layout.pop("before block", None) or ""
    after = layout.pop("after block", None) or ""
    head, tail = text[:start], text[end:]
    head = head.removesuffix(_as_found(before, head.endswith))
    tail = tail.removeprefix(_as_found(after, tail.startswith))
    return rejoined(head, tail, newline_of(text))


def _as_found(padding: str, stands: Callable[[str], bool]) -> str:
    return next(filter(stands, spellings(padding)), "")

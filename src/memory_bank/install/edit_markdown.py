"""Our marked block in someone else's Markdown file."""

from collections.abc import Callable

from memory_bank.base import frontmatter
from memory_bank.base.markdown import newline_of, plain_newlines, prose_lines, size, split_lines
from memory_bank.install.edit_json import Layout
from memory_bank.install.jsonc import Unreadable

# memory-bank-skill owns "memory-bank:start" and would replace a block that used it.
BEGIN = "<!-- memory-bank-cli:begin -->"
END = "<!-- memory-bank-cli:end -->"
# Clients cut long files short (Devin near 16 KB, Codex at 32 KiB), so in those the block goes first.
LONG_FILE_BYTES = 12_000


def span(text: str) -> tuple[int, int] | None:
    """Where the block stands, from its first marker to the end of its second."""
    lines = split_lines(text)
    numbers = [n - 1 for n, line in prose_lines(text) if line.strip() in (BEGIN, END)]
    if not numbers:
        return None
    if [lines[n].strip() for n in numbers[:2]] != [BEGIN, END]:
        raise Unreadable(f"line {numbers[0] + 1}: one of memory-bank's two markers is missing")
    first, last = numbers[:2]
    return len("".join(lines[:first])), len("".join(lines[:last])) + len(lines[last].rstrip("\r\n"))


def read(text: str) -> str | None:
    found = span(text)
    return "\n".join(plain_newlines(text[found[0] : found[1]]).split("\n")[1:-1]) if found else None


def write(text: str, content: str, layout: Layout) -> str:
    newline = newline_of(text)
    block = f"{BEGIN}\n{content}\n{END}".replace("\n", newline)
    if found := span(text):
        return text[: found[0]] + block + text[found[1] :]
    before, after = newline * (0 if not text else 1 if text.endswith("\n") else 2), newline
    position = len(text)
    # After an unclosed code fence or comment, the block would be part of it.
    if size(text) > LONG_FILE_BYTES or not _can_follow(text + before):
        header = "".join(split_lines(text)[: frontmatter.parse(text).body_line - 1])
        position = len(header) if header.endswith("\n") and _can_follow(header) else 0
        before, after = "", newline * 2
    layout["before block"], layout["after block"] = before, after
    return text[:position] + before + block + after + text[position:]


def _can_follow(text: str) -> bool:
    return any(line == BEGIN for _, line in prose_lines(text + BEGIN))


def remove(text: str, layout: Layout) -> str:
    start, end = span(text) or (0, 0)
    before, after = layout.pop("before block", "") or "", layout.pop("after block", "") or ""
    head, tail = text[:start], text[end:]
    tail = tail[len(_as_found(after, tail.startswith)) :]
    joined = head.removesuffix(_as_found(before, head.endswith))
    # What the user added below the block must not run into the line above it.
    return (joined + newline_of(text) if tail and joined and not joined.endswith("\n") else joined) + tail


def _as_found(padding: str, stands: Callable[[str], bool]) -> str:
    """Our line breaks, as they are now: git or an editor may have converted them."""
    plain = plain_newlines(padding)
    return next((each for each in (padding, plain.replace("\n", "\r\n"), plain) if stands(each)), "")

"""The line breaks around text that we add to someone else's file."""

from memory_bank.base.markdown import newline_of, plain_newlines


def blank_line_after(text: str) -> str:
    """The line breaks that leave an empty line between the text, if there is any, and what is added."""
    if not text:
        return ""
    newline = newline_of(text)
    return newline if text.endswith("\n") else newline * 2


def spellings(written: str) -> list[str]:
    """What we wrote, as it may be now: git or an editor may have converted its line breaks."""
    plain = plain_newlines(written)
    return [written, plain.replace("\n", "\r\n"), plain]


def rejoined(head: str, tail: str, newline: str) -> str:
    """What the user added below our text must not run into the line above it."""
    if head and tail and not head.endswith("\n"):
        return head + newline + tail
    return head + tail

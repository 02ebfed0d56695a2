"""Links between files: Markdown's, and the [[wikilinks]] of Obsidian."""

import os
import re
from collections.abc import Callable, Iterator, Mapping

from memory_bank.bank.model import Link
from memory_bank.base.markdown import prose_lines, split_lines
from memory_bank.base.names import folded

# A code span comes first so that a link quoted in one is passed over.
LINK = r"`[^`\n]*`|(?:\]\(|^ {0,3}\[[^\]^]{1,200}\]: )(<[^>#\n]{1,500}(?=[>#])|[^\s()<>#]{1,500}(?=[)#\s]|$))"
WIKILINK = r"`[^`\n]*`|\[\[([^\[\]|#\n ][^\[\]|#\n]{0,200})(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]"
# \w lacks the combining marks: accents, Hebrew and Arabic points, and the vowels of Indic scripts and Thai.
MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0ece"
TAG = rf"`[^`]*`|(?<!\S)#(?![0-9a-fA-F]{{3,8}}\b)([^\W\d][\w{MARKS}/-]{{0,60}})"


def links_in(text: str, path: str) -> Iterator[Link]:
    """("link", the file that it leads to) or ("wiki", the name)."""
    if "](" not in text and "[[" not in text and "]: " not in text:
        return
    for _, line in prose_lines(text):
        targets = (link_target(match[1], path) for match in re.finditer(LINK, line) if match[1])
        yield from (("link", target) for target in targets if target)
        yield from (("wiki", wiki_name(match[1])) for match in re.finditer(WIKILINK, line) if match[1])


def wiki_name(written: str) -> str:
    return folded(written.strip().rpartition("/")[2].removesuffix(".md"))


def link_target(written: str, path: str) -> str:
    """The file that a link in `path` leads to, or nothing for an address."""
    written = written.removeprefix("<")
    if re.match(r"[A-Za-z][\w+.-]*:|/", written):
        return ""
    if "%" in written:
        from urllib.parse import unquote

        written = unquote(written).replace("\0", "")
    return os.path.normpath(os.path.join(os.path.dirname(path), written))


def link_to(target: str, folder: str) -> str:
    """The target as a link in a file of the folder."""
    prefix = folder + os.sep
    path = target[len(prefix) :] if target.startswith(prefix) else os.path.relpath(target, folder)
    return path.replace(os.sep, "/").replace(" ", "%20").replace("(", "%28").replace(")", "%29")


def relink(text: str, path: str, moves: Mapping[str, str]) -> str:
    """The text of a file with its links right again after files, perhaps this one too, have moved."""
    new_path = moves.get(path, path)

    def corrected(match: re.Match[str]) -> str:
        written = match[1]
        if not written:  # a code span
            return match[0]
        target = link_target(written, path)
        new_target = moves.get(target, target)
        if not target or link_target(written, new_path) == new_target:
            return match[0]
        opening = match[0].removesuffix(written.removeprefix("<"))
        return opening + link_to(new_target, os.path.dirname(new_path))

    return in_prose(text, lambda line: re.sub(LINK, corrected, line))


def in_prose(text: str, change: Callable[[str], str]) -> str:
    numbers = {number for number, _ in prose_lines(text)}
    return "".join(
        change(line) if number in numbers else line for number, line in enumerate(split_lines(text), 1)
    )


def inline_tags(text: str) -> Iterator[str]:
    """Obsidian's #tags. A number or a colour is not one."""
    if not re.search(r"(?<!\S)#[^\W\d]", text):
        return
    for _, line in prose_lines(text):
        yield from filter(None, re.findall(TAG, line))

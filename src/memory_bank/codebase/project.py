"""What the files at the top of a project say about it: name, stack and test command. Nothing is run."""

import os
import re
from typing import NamedTuple

from memory_bank.base.documents import project_text
from memory_bank.base.markdown import heading, one_line, prose_lines, shorten
from memory_bank.base.redact import clean
from memory_bank.codebase.manifests import go
from memory_bank.codebase.manifests.commands import find_commands
from memory_bank.codebase.manifests.detect import rank, read_manifests
from memory_bank.codebase.manifests.model import Manifest

LINK = r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])"


class Project(NamedTuple):
    name: str
    about: str
    stack: list[str]
    test_command: str


def describe(root: str) -> Project:
    file_names = sorted(os.listdir(root))
    manifests = sorted(read_manifests(root, file_names), key=rank)
    name = _declared_name(manifests) or os.path.basename(root)
    descriptions = [manifest.about for manifest in manifests if manifest.about]
    about = descriptions[0] if descriptions else _readme_opening(root, file_names)
    tests = [command.line for command in find_commands(root, "", manifests) if command.purpose == "test"]
    return Project(
        name=one_line(clean(name)),
        about=shorten(one_line(clean(about)), 300),
        stack=_stack(manifests),
        test_command=tests[0] if tests else "",
    )


def _declared_name(manifests: list[Manifest]) -> str:
    for manifest in manifests:
        if manifest.name:
            return go.short_name(manifest.name) if manifest.stack == "Go" else manifest.name
    return ""


def _stack(manifests: list[Manifest]) -> list[str]:
    stack = list(dict.fromkeys(manifest.stack for manifest in manifests))
    if "TypeScript" in stack and "JavaScript" in stack:
        stack.remove("JavaScript")
    return stack


def _readme_opening(root: str, file_names: list[str]) -> str:
    readmes = [name for name in file_names if name.lower() in ("readme.md", "readme")]
    if not readmes:
        return ""
    paragraphs: list[list[str]] = [[]]
    for _, line in prose_lines(project_text(root, readmes[0])[:5000]):
        if line.strip() and not heading(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([])
    prose = (lines for lines in paragraphs if _is_prose(lines))
    return re.sub(LINK, r"\1", " ".join(next(prose, [])))


def _is_prose(lines: list[str]) -> bool:
    """Not badges, a row of links, a quotation, a list, HTML or an underlined heading."""
    if not lines or re.fullmatch(r"[=-]+\s*", lines[-1]):
        return False
    opens_with_word = re.match(r"[*_`\[]{0,3}[^\W_]", lines[0]) and not re.match(r"\[.*\]: ", lines[0])
    return bool(opens_with_word and re.search(r"[^\W_]", re.sub(LINK, "", " ".join(lines))))

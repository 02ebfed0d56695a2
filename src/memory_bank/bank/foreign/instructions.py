"""Which files are clients' instruction files, and what each applies to."""

import os
import re
from collections.abc import Iterator

from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes, relative
from memory_bank.base.frontmatter import Document

# In a folder below the top, these apply to that folder.
NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md", "CODEBUDDY.md", "AGENTS.override.md")
PERSONAL_NAMES = ("CLAUDE.local.md", "AGENTS.local.md", "CODEBUDDY.local.md")
RULE_PLACES = (
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".roorules",
    ".clinerules",
    ".claude/rules",
    ".cline/rules",
    ".codebuddy/rules",
    ".cursor/rules",
    ".github/instructions",
    ".kilo/rules",
    ".kilocode/rules",
    ".qwen/rules",
    ".roo/rules",
    ".windsurf/rules",
)
IN_RULE_PLACE = rf"(?:^|/)(?:{'|'.join(map(re.escape, RULE_PLACES))})(?:/|$)"
OUR_FILES = ("memory-bank.md", "memory-bank.mdc")
# In a folder of rules, these hold a Kilo bank, and Cline's scripts and commands.
NOT_RULES = ("memory-bank", "hooks", "workflows", "skills")
BLOCK_START = r"(?i)<!--\s*(?:(?:begin|start)\b[\s:_-]*(.+?)|(.+?)[\s:_-]+(?:begin|start)\b.*?)\s*-->"
BLOCK_END = r"(?i)<!--\s*(?:(?:end\b|/)[\s:_-]*(.+?)|(.+?)[\s:_-]+end)\s*-->"
INCLUDE = r"(?:[-*] +)?@(\S*[./]\S+)"
EVERY_FILE = ("*", "**", "**/*", "**/*.*", "*.*")


def instruction_files(project: str) -> list[str]:
    """What `import` takes when it is named: files and folders of rules, as paths from the project's top.

    Left out are second names for one file, and files that say nothing of their own.
    """
    by_real_path: dict[str, str] = {}
    names = [*NAMES, *PERSONAL_NAMES, *RULE_PLACES, *_nested(project)]
    for name in sorted(names, key=lambda name: os.path.islink(os.path.join(project, name))):
        path = os.path.join(project, name)
        if any(is_inside(file, project) and _says_something(file) for file in files_at(path)):
            by_real_path.setdefault(os.path.realpath(path), name)
    return list(by_real_path.values())


def _nested(project: str) -> list[str]:
    if git.find_checkout(project) is None:
        return []
    _, listed = git.run(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = (os.fsdecode(path) for path in listed.split(b"\0") if path.endswith(b".md"))
    endings = tuple(f"/{name}" for name in NAMES)
    not_the_projects = r"(?:^|/)(?:\.|(?:node_modules|vendor|fixtures|testdata)/)"
    return [path for path in paths if path.endswith(endings) and not re.search(not_the_projects, path)]


def _says_something(path: str) -> bool:
    try:
        lines = read_bytes(path).decode("utf-8-sig", errors="replace").splitlines()
    except (OSError, Refusal):
        return False
    own = without_managed_blocks(lines)[0]
    return any(line.strip() and not re.fullmatch(f"{INCLUDE}|#.*", line.strip()) for line in own)


def holds_instructions(path: str) -> bool:
    """By its name alone: an instruction file, a folder of rules, or a file in one."""
    name = os.path.basename(path)
    if name in NAMES or name in PERSONAL_NAMES or name.endswith((".mdc", ".instructions.md")):
        return True
    written = path.replace(os.sep, "/")
    place = re.search(IN_RULE_PLACE, written)
    return place is not None and written[place.end() :].partition("/")[0] != "memory-bank"


def files_at(path: str) -> Iterator[str]:
    """The file itself, or those in a folder of rules, without the ones that we installed."""
    if os.path.isfile(path) and os.path.basename(path) not in OUR_FILES:
        yield path
    for parent, below, names in os.walk(path):
        below[:] = sorted(name for name in below if parent != path or name not in NOT_RULES)
        for name in sorted(names):
            if name.endswith((".md", ".mdc", ".txt")) and name not in OUR_FILES:
                yield os.path.join(parent, name)


def without_managed_blocks(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines with those that a tool keeps between its markers made blank, and the blocks' names."""
    kept = list(lines)
    names = []
    starts: dict[str, int] = {}
    for index, line in enumerate(lines):
        if len(line) > 300 or "<!--" not in line:
            continue
        if end := re.fullmatch(BLOCK_END, line.strip()):
            name = (end[1] or end[2]).lower()
            # A start marker may go on with a version or a checksum.
            opened = next((start for start in starts if f"{start} ".startswith(f"{name} ")), None)
            if opened is not None and not name.startswith("prettier"):
                first = starts.pop(opened)
                kept[first : index + 1] = [""] * (index + 1 - first)
                names.append(name)
        elif start := re.fullmatch(rf"{BLOCK_START}|<!--\s*(.+?)\s*-->", line.strip()):
            starts[(start[1] or start[2] or start[3]).lower()] = index
    return kept, names


def folder_of(path: str, project: str) -> str:
    """The folder that a file speaks for, from the project's top; nothing for the top itself."""
    if not is_inside(os.path.dirname(path), project):
        return ""
    name = relative(path, project)
    place = re.search(IN_RULE_PLACE, name)
    return name[: place.start()] if place else name.rpartition("/")[0]


def globs_of(document: Document) -> list[str]:
    """The files that its front matter limits it to."""
    written = ",".join(document.text(key) for key in ("globs", "applyTo", "applyto", "paths"))
    items = (item.strip(" \"'") for item in re.findall(r"(?:\{[^{}]*\}|[^,])+", _unbracketed(written)))
    globs = [glob for item in items if item and item[0] != "!" for glob in expanded(item)]
    return [] if any(glob in EVERY_FILE for glob in globs) else globs


def _unbracketed(written: str) -> str:
    """A list that is not valid YAML, such as `[*.ts]`, reaches us as text."""
    bare = written.strip(", ")
    return bare[1:-1] if bare.startswith("[") and bare.endswith("]") else bare


def expanded(glob: str, most: int = 20) -> list[str]:
    """Our globs have no `{a,b}`."""
    globs = [glob]
    while len(globs) <= most and (group := re.search(r"\{([^{}]*)\}", globs[0])):
        first = globs.pop(0)
        globs += [
            first[: group.start()] + word.strip() + first[group.end() :] for word in group[1].split(",")
        ]
    return globs


def is_on_request(path: str, document: Document) -> bool:
    """Whether its client loads it only at times."""
    if document.text("alwaysApply").lower() == "true" or document.text("trigger") == "always_on":
        return False
    return bool(globs_of(document) or document.text("trigger")) or path.endswith(".mdc")

"""Which of the project's tracked files are its own documentation."""

import os
import re

from memory_bank.bank.layout import decisions_folder, is_adr
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files, git
from memory_bank.base.errors import Refusal

MOST_BYTES = 1_000_000
MARKUP = r"(?i)\.(?:md|markdown|mdx|rst|adoc|asciidoc)$"
PLAIN_GUIDE = (
    r"(?i)(?:^|/)(?:readme|contributing|hacking|install|building|testing|releasing|developing|faq"
    r"|changelog|changes|news|pull_request_template)(?:\.txt)?$"
    r"|(?-i:(?:^|/)(?:README|INSTALL|HACKING)[-.](?!(?:in|html|pdf|sh|py|js|png)$)[\w-]+$)"
    r"|(?:^|/)doc(?:s|umentation)?/(?:.+/)?[^/]+\.txt$"  # Sphinx and AsciiDoc sources, in older projects
)
NOT_PROSE = (
    r"(?i)(?:^|/)(?:[\w-]*requirements[^/]*\.txt|requirements/[^/]+\.txt"
    r"|(?:constraints|cmakelists|robots|llms|spelling|[\w-]*wordlist)[^/]*\.txt"
    r"|(?:(?:un)?licen[cs]es?|copying|copyright|notices?|patents|authors|contributors|thanks"
    r"|third[-_]party[-_](?:notices|licen[cs]es))(?:[-.][^/]*)?)$"
)
NOT_OWN_FOLDER = (
    r"(?i)(?:^|/)(?:_?vendor(?:ed)?|(?:third|3rd)[_-]?party|node_modules|bower_components|pods|site-packages"
    r"|dist|_build|_site|_*generated_*|_*fixtures?_*|test[_-]?data|_*snapshots_*|licen[cs]es|issue_template"
    r"|[^/]+\.egg-info)/|^(?:deps|external|target)/"
)
# Below a folder of tests, a document is a test's input, unless it is a guide near the top.
TEST_INPUT = r"(?i)(?:^|/)(?:tests?|__tests__)/(?!(?:[^/]+/)?(?:readme|contributing|testing)[^/]*$)"
# Other hidden folders hold tools' settings, and with them most of what our installer writes.
HIDDEN_FOLDER = r"(?:^|/)\.(?!(?:github|gitlab|gitea|forgejo)/)[^/]+/"
INSTALLED = r"(?:^|/)skills/(?:mb|memory-bank)/|^\.[^/]+/[^/]+/(?:mb|memory-bank)\."
LEFT_OUT = (NOT_PROSE, NOT_OWN_FOLDER, TEST_INPUT, HIDDEN_FOLDER, INSTALLED)


def tracked_docs(ws: Workspace) -> list[str]:
    """Sorted paths from the project's folder, with forward slashes. Outside git there are none.

    The list may be cached on the stamp of git's index file together with `read_elsewhere(ws)`.
    A listed file can change or go while those stay the same, so read it with `read_doc`.
    """
    named = {path for path in git.paths(ws.project, "ls-files") if is_doc_name(path)}
    own = named - _marked_as_carried(ws.project, named)
    banks, decisions = read_elsewhere(ws)
    return sorted(
        path
        for path in own
        if not path.startswith(banks) and not _is_decision(path, decisions) and not _is_refused(ws, path)
    )


def is_doc_name(path: str) -> bool:
    if not (re.search(MARKUP, path) or re.search(PLAIN_GUIDE, path)):
        return False
    return path.isprintable() and not any(re.search(pattern, path) for pattern in LEFT_OUT)


def read_elsewhere(ws: Workspace) -> tuple[tuple[str, ...], str]:
    """The banks' folders and the ADR folder, if any, each with its last slash: their files are hits."""
    decisions = decisions_folder(ws)
    banks = tuple(f"{ws.shown(os.path.realpath(bank.root))}/" for bank in ws.banks)
    return banks, f"{ws.shown(decisions)}/" if decisions else ""


def read_doc(ws: Workspace, path: str) -> str:
    """Its text, or nothing if it is gone, unreadable, huge or a link."""
    if _is_refused(ws, path):
        return ""
    try:
        return files.read_text(os.path.join(ws.project, path))
    except (OSError, Refusal):
        return ""


def _is_decision(path: str, folder: str) -> bool:
    return bool(folder) and path.startswith(folder) and is_adr(os.path.basename(path))


def _is_refused(ws: Workspace, path: str) -> bool:
    """A link that stays in the project leads to a doc that is listed anyway, or to what is no doc."""
    whole = os.path.normpath(os.path.join(ws.project, path))
    if os.path.normcase(os.path.realpath(whole)) != os.path.normcase(whole):
        return True
    return os.path.isfile(whole) and os.path.getsize(whole) > MOST_BYTES


def _marked_as_carried(project: str, paths: set[str]) -> set[str]:
    """Those that .gitattributes calls vendored or generated."""
    if not paths:
        return set()
    asked = b"\0".join(map(os.fsencode, paths))
    attributes = ("linguist-vendored", "linguist-generated")
    answer = git.ask(project, "check-attr", "-z", "--stdin", *attributes, stdin=asked)
    return {os.fsdecode(path) for path in re.findall(rb"([^\0]+)\0linguist-\w+\0(?:set|true)\0", answer)}

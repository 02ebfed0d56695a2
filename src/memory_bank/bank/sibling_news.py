"""Asking git what another worktree's bank has gained since its branch and ours parted.

Git runs only in our own checkout. A file is known by its name, which closing and archiving keep.
"""

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.layout import is_markdown
from memory_bank.bank.workspace import Bank
from memory_bank.base import files, frontmatter, git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line, content_lines, heading, indent_of, shorten

MOST_FILES = 200  # from one worktree
MOST_RULES = 10
RECENT_SECONDS = 30 * 86400  # what a branch committed before that, and has not merged, is no news


class News(NamedTuple):
    branch: str  # or, on a detached HEAD, the name of the worktree's folder
    files: list[str]
    rules: list[str]


class _Change(NamedTuple):
    """Of one file, by a commit that only one of the two branches has."""

    is_ours: bool
    commit: str
    time: int
    name: str


def news_in(own: git.Checkout, top: str, head: str, rules_path: str, folders: Sequence[str]) -> News:
    """`head` is git's name for the other worktree's HEAD. Paths are from the top of a checkout."""
    nothing = News("", [], [])
    other = git.checkout_at(top)
    if other is None or other.common_dir != own.common_dir:
        return nothing
    reach = Bank("team", top, limit=os.path.realpath(top))
    here = {name for folder in folders for name in _names_in(own.top, folder)}
    paths = [
        os.path.join(folder, name)
        for folder in folders
        for name in _names_in(top, folder)
        if name not in here and is_markdown(name) and name.isprintable()
    ]
    rules = _without(_rules_in(reach, rules_path), _rules_in(Bank("team", own.top, own.top), rules_path))
    if not paths and not rules:
        return nothing
    is_related, answer = git.run(own.top, "merge-base", "HEAD", head)
    if not is_related:
        return nothing
    base = answer.decode().strip()
    places = [place.replace(os.sep, "/") for place in (rules_path, *folders)]
    changes = _changes(own.top, head, places)
    recent = time.time() - RECENT_SECONDS
    lately_theirs = {change.name for change in changes if not change.is_ours and change.time >= recent}
    # Whatever our branch has had and no longer has, it put away on purpose.
    old = {change.name for change in changes if change.is_ours or change.name not in lately_theirs}
    if paths:
        at_base = git.paths(own.top, "ls-tree", "-r", "--name-only", base, "--", *places)
        old.update(map(os.path.basename, at_base))
        new = [path for path in paths if os.path.basename(path) not in old]
        newest = sorted(new, key=os.path.basename, reverse=True)[:MOST_FILES]
        paths = [path for path in newest if reach.contains(reach.path(path))]
    if rules:
        name = os.path.basename(rules_path)
        versions = [base, *(change.commit for change in changes if change.is_ours and change.name == name)]
        if name not in lately_theirs:
            versions.append(head)
        rules = _without(rules, _rules_at(own.top, versions, places[0]))
    return News(_name_of(top), paths, rules[:MOST_RULES])


def _name_of(top: str) -> str:
    name = git.branch(top) or os.path.basename(top)
    return shorten("".join(filter(str.isprintable, name)), 100)


def _names_in(top: str, folder: str) -> list[str]:
    try:
        return os.listdir(os.path.join(top, folder))
    except OSError:
        return []


def _changes(top: str, head: str, places: Sequence[str]) -> list[_Change]:
    options = ("--left-right", "--full-history", "--no-renames", "--name-only", "--format=%x01%m %H %ct")
    changes = []
    for logged in git.output(top, "log", "-z", *options, f"HEAD...{head}", "--", *places).split("\x01")[1:]:
        header, *paths = logged.split("\0")
        side, commit, when = header.split()
        names = [os.path.basename(path.strip("\n")) for path in paths if path]
        changes += [_Change(side == "<", commit, int(when), name) for name in names]
    return changes


def _rules_in(bank: Bank, path: str) -> list[str]:
    try:
        text = files.read_text(bank.path(path)) if bank.contains(bank.path(path)) else ""
    except (OSError, Refusal):
        return []
    # In the middle of a merge there, nobody has said which side holds.
    return [] if conflict_line(text) else _written_rules(text)


def _rules_at(top: str, commits: Sequence[str], path: str) -> list[str]:
    """The rules of all these versions, among git's own lines about them."""
    wanted = "".join(f"{commit}:{path}\n" for commit in commits)
    versions = git.ask(top, "cat-file", "--batch", stdin=os.fsencode(wanted))
    return _written_rules(versions.decode(errors="replace"))


def _written_rules(text: str) -> list[str]:
    """Each with the lines that are indented under it."""
    from memory_bank.base.redact import clean

    rules: list[str] = []
    is_open = False
    for line in content_lines(frontmatter.parse(clean(text)).body):
        if heading(line):
            is_open = False
        elif is_open and indent_of(line) > indent_of(rules[-1]):
            rules[-1] += f"\n{line}"
        else:
            rules.append(line)
            is_open = True
    return rules


def _without(rules: Sequence[str], known: Sequence[str]) -> list[str]:
    """A known rule that has gained a line, such as a guard, is news."""
    known_lines = {line for rule in known for line in _placed_lines(rule)}
    return [rule for rule in rules if not known_lines.issuperset(_placed_lines(rule))]


def _placed_lines(rule: str) -> list[tuple[str, str]]:
    """The words of each line, after those of the first: two rules may have the same guard."""
    lines = [" ".join(line.lstrip(" \t-*+").split()) for line in rule.split("\n")]
    return [(lines[0], line) for line in lines]

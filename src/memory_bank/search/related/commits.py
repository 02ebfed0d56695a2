"""Reading commits from git, and telling which of them say something."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.base import git
from memory_bank.base.markdown import one_line
from memory_bank.base.redact import clean
from memory_bank.search.terms import STOP_WORDS, words

MOST_CHARACTERS = 8000
# With this option, a partial clone fails where it lacks an object, and does not fetch it.
REV_LIST = ("rev-list", "--missing=allow-any")
FORMAT = "%x00%H%x00%h%x00%P%x00%at%x00%an <%ae>%x00%B%x00"
FIELDS = FORMAT.count("%x00")

BOT = re.compile(
    r"(?i)\[bot\]|(?:^|[\s<_.+-])(?:ro)?bot(?: <|@)|dependabot|renovate(?:bot)?\b|greenkeeper|github.actions"
    r"|semantic-release|pre-commit-ci|^weblate <"
)
MERGE = re.compile(
    r"Merged? (?:(?:remote-tracking )?branch(?:es)? |pull request #|tag '|commit '|[0-9a-f]{40})"
)
BUMP = re.compile(r"(?i)(?:[\w()-]+: )?bump \S+ from \S+ to \S+")
TRAILER = re.compile(
    r"(?im)^(?:(?:[a-z]+-)+(?:by|id|to|on)|cc|git-svn-id|differential revision): .*\n?"
    r"|^\(cherry picked from commit \w+\)\n?|^\W*Generated with \[.*\n?"
)
# A message of these words and numbers alone says nothing.
FILLER_WORDS = """
add added again amend bug bugfix bugs build bump bumped change changed changelog changes checkpoint chore ci
clean cleanup code comment comments commit deps doc docs edit feat feedback file files first fix fixed fixes
fixing fixup fmt format formatting init initial lint md merge minor misc more new next oops pr prep prepare
progress readme refactor release released review save skip small stuff style temp test tests tmp tweak tweaks
typo typos up update updated updates version wip work 修改 更新 修复 提交
"""
FILLER = STOP_WORDS.union(FILLER_WORDS.split())
VERSION_OR_NUMBER = re.compile(r"(?i)\bv?\d[\w.+-]*")


class Commit(NamedTuple):
    """Its text is redacted, and without trailers."""

    hash: str
    short_hash: str
    time: int
    author: str  # Name <address>
    subject: str
    body: str
    is_merge: bool = False


def read_commits(folder: str, hashes: Sequence[str]) -> list[Commit]:
    """In the order given. Only commit objects are read."""
    if not hashes:
        return []
    listing = git.ask(
        folder, *REV_LIST, "--no-walk=unsorted", f"--format={FORMAT}", "--stdin", stdin=_lines(hashes)
    )
    fields = listing.decode(errors="replace").split("\0")
    return [_commit(fields[start : start + FIELDS - 1]) for start in range(1, len(fields), FIELDS)]


def _commit(fields: list[str]) -> Commit:
    full_hash, short_hash, parents, time, author, message = fields
    # Cut only after cleaning: half a secret would no longer be recognised.
    text = TRAILER.sub("", clean(message)[:MOST_CHARACTERS])
    subject, _, body = text.strip().partition("\n")
    return Commit(
        hash=full_hash,
        short_hash=short_hash,
        time=int(time) if time.isdecimal() and len(time) < 12 else 0,
        author=author,
        subject=one_line(subject),
        body=body.strip(),
        is_merge=" " in parents,
    )


def touching(folder: str, hashes: Sequence[str], *pathspecs: str) -> set[str]:
    """Those of the commits that change the paths. Raises GitFailed in a clone that lacks their trees."""
    if not hashes:
        return set()
    options = ("--no-walk=unsorted", "--stdin", "--", *pathspecs)
    return set(git.ask(folder, *REV_LIST, *options, stdin=_lines(hashes)).decode().split())


def _lines(hashes: Sequence[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in hashes).encode()


def is_worthless(commit: Commit) -> bool:
    """A bot's, a merge, or one whose message says nothing, such as "wip" or a version number."""
    if commit.is_merge or BOT.search(commit.author):
        return True
    if MERGE.match(commit.subject) or BUMP.match(commit.subject):
        return True
    return _says_nothing(commit.subject) and _says_nothing(commit.body)


def _says_nothing(text: str) -> bool:
    return all(len(word) < 2 or word in FILLER for word in words(VERSION_OR_NUMBER.sub(" ", text)))

"""A record's references to code, as its front matter holds them.

    code: ["src/cart.py::total"]
    fingerprints: ["v2:9c1185a5c5e9 1a2b3c4d5e src/cart.py::total", "3f786850e387 1a2b3c4d5e …"]

A fingerprint line is the checksum, the commit at that time (or -), and the reference that it is for.
A checksum is tagged with its algorithm. The first release knows no tags and reads a reference's last line,
so an untagged checksum follows for teammates who run it.
"""

from collections.abc import Sequence

from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import CITING_SCOPES
from memory_bank.base.globs import is_glob, matches
from memory_bank.base.light_typing import NamedTuple


class Citation(NamedTuple):
    path: str  # from the top of the project, with forward slashes
    symbol: str = ""
    checksum: str = ""  # none if someone typed the reference in by hand
    commit: str = ""
    untagged_checksum: str = ""  # written after a tagged one, and never compared

    @property
    def name(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


def parse_citations(code: Sequence[str], fingerprints: Sequence[str]) -> list[Citation]:
    tagged: dict[str, tuple[str, str]] = {}
    untagged: dict[str, tuple[str, str]] = {}
    for line in fingerprints:
        if line.count(" ") >= 2:
            checksum, commit, name = line.split(" ", 2)
            prints = tagged if ":" in checksum else untagged
            prints[name] = checksum, commit
    citations = []
    for name in code[:50]:
        path, _, symbol = name.replace("\\", "/").partition("::")
        checksum, commit = tagged.get(name) or untagged.get(name, ("", ""))
        second = untagged[name][0] if name in tagged and name in untagged else ""
        path = path.removeprefix("./").rstrip("/")
        citations.append(
            Citation(
                path, symbol, checksum, commit=commit if commit.isalnum() else "", untagged_checksum=second
            )
        )
    return citations


def citation_fields(citations: Sequence[Citation]) -> dict[str, list[str]]:
    if not citations:
        return {}
    lines = []
    for citation in citations:
        place = f"{citation.commit or '-'} {citation.name}"
        lines.append(f"{citation.checksum} {place}")
        if citation.untagged_checksum:
            lines.append(f"{citation.untagged_checksum} {place}")
    return {"code": [citation.name for citation in citations], "fingerprints": lines}


def citations_of(entry: Entry) -> list[Citation]:
    """Only a project's own banks can cite its code."""
    if entry.scope not in CITING_SCOPES:
        return []
    if '"code"' not in entry.extra:  # spares decoding the details of most entries
        return []
    return [Citation(*fields) for fields in entry.details.code]


def parse_about(items: Sequence[str]) -> list[str]:
    """The `about` list: files, folders and globs that bring a record up, and whose content may change."""
    subjects = []
    for item in items[:50]:
        subject = item.strip().replace("\\", "/")
        if is_glob(subject):
            subjects.append(subject.removeprefix(".") if subject.startswith("./") else subject)
        elif path := subject.removeprefix("./").strip("/"):
            subjects.append(path)
    return subjects


def about_of(entry: Entry) -> list[str]:
    if entry.scope not in CITING_SCOPES or '"about"' not in entry.extra:
        return []
    return list(entry.details.about)


def covers(subject: str, path: str) -> bool:
    """Whether an item of `about` takes in the path. Without a wildcard it is one path, from the top."""
    return matches(subject if is_glob(subject) else f"/{subject}", path)

"""A record's references to code, as its front matter holds them.

    code: ["src/cart.py::total"]
    fingerprints: ["3f786850e387 1a2b3c4d5e src/cart.py::total"]

A fingerprint line is the checksum, the commit at that time (or -), and the reference that it is for.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.model import Entry


class Citation(NamedTuple):
    path: str  # from the top of the project, with forward slashes
    symbol: str = ""
    checksum: str = ""  # none if someone typed the reference in by hand
    commit: str = ""

    @property
    def name(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


def parse_citations(code: Sequence[str], fingerprints: Sequence[str]) -> list[Citation]:
    prints = {parts[2]: parts[:2] for line in fingerprints if len(parts := line.split(" ", 2)) == 3}
    citations = []
    for name in code[:50]:
        path, _, symbol = name.replace("\\", "/").partition("::")
        checksum, commit = prints.get(name, ("", ""))
        citations.append(
            Citation(path.removeprefix("./").rstrip("/"), symbol, checksum, commit * commit.isalnum())
        )
    return citations


def citation_fields(citations: Sequence[Citation]) -> dict[str, list[str]]:
    if not citations:
        return {}
    return {
        "code": [each.name for each in citations],
        "fingerprints": [f"{each.checksum} {each.commit or '-'} {each.name}" for each in citations],
    }


def citations_of(entry: Entry) -> list[Citation]:
    """Only a project's own banks can cite its code."""
    cites = entry.scope in ("team", "private") and '"code"' in entry.extra
    return [Citation(*each) for each in entry.details.code] if cites else []

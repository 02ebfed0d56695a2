"""What a commit's message says of why it was made, and whether it takes another back."""

import re

from memory_bank.base.markdown import one_line
from memory_bank.history.excerpts import sentences

GIVES_A_REASON = (
    r"(?i)\b(?:because|since|otherwise|caus(?:e[sd]?|ing)|due to|(?:leads?|led|leading) to"
    r"|result(?:s|ed|ing) in|turns out|the reason|which (?:made|makes|broke|breaks|meant|means))\b"
    r"|, so\b|因为|由于|导致|原因|否则"
)
GIVES_A_PURPOSE = (
    r"(?i)\b(?:so that|in order to|to (?:avoid|prevent|allow|keep|work around)|broke|regress\w+)\b"
    r"|为了|避免|以免"
)
REVERTS = (
    r"(?i)^(?:[\w/.-]+: )?(?:(?:partial(?:ly)? )?revert|back(?:ed)? ?out|roll(?:ed)? ?back)"
    r"|^(?:回滚|撤销|回退)"
)
REVERTED = r"(?i)(?:this )?reverts? commit ([0-9a-f]{7,64})\b\.?"


def is_revert(subject: str, body: str) -> bool:
    return bool(re.match(REVERTS, subject) or reverted_by(body))


def reverted_by(body: str) -> list[str]:
    """The hashes, whole or cut short, that it names as reverted."""
    return [found.lower() for found in re.findall(REVERTED, body)]


def explains(text: str) -> bool:
    return bool(re.search(GIVES_A_REASON, text) or re.search(GIVES_A_PURPOSE, text))


def from_its_reason(body: str) -> str:
    """A long message often opens with history or a log, and would be cut before its reason."""
    parts = sentences(one_line(re.sub(REVERTED, "", body)))
    first_reason = next((number for number, part in enumerate(parts) if re.search(GIVES_A_REASON, part)), 0)
    return " ".join(parts[max(first_reason - 1, 0) :])

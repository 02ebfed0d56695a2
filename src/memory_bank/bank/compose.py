"""Writing a new record."""

from collections.abc import Mapping, Sequence

from memory_bank.bank.model import RecordType, first_status
from memory_bank.bank.workspace import Bank
from memory_bank.base import dates, frontmatter
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import one_line
from memory_bank.base.names import random_id, slug
from memory_bank.base.redact import hide_private

NewFields = Mapping[str, str | Sequence[str]]


class NewFile(NamedTuple):
    id: str
    path: str
    data: bytes


def new_record(
    bank: Bank, kind: RecordType, title: str, text: str = "", fields: NewFields | None = None
) -> NewFile:
    record_id = random_id()
    status = first_status(kind)
    header = {
        "id": record_id,
        "type": kind,
        "status": status,
        "tags": [],
        "created": dates.now(),
        **(fields or {}),
    }
    name = f"{header['created'][:10]}_{slug(hide_private(title))}_{record_id}.md"
    return NewFile(record_id, bank.path("notes", name), compose(header, title, text))


def compose(header: NewFields, title: str, text: str) -> bytes:
    body = "\n" + text.strip("\n") + "\n" if text.strip() else ""
    return f"{frontmatter.render(header)}\n# {one_line(title)}\n{body}".encode()

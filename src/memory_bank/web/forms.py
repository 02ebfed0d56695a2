"""What the macro `parts.form` adds to a form, and reading that back.

On Back or a reload, a browser puts typed text into whichever form looks like the one that it was typed in.
So each form has a stamp of what it is about, where browsers look: Firefox at the form's name, Chromium at the
names of its first fields. Text can then return only to the same record at the same version.
The names also count how often that form was sent, so that saved words do not return to be saved again.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl

from memory_bank.web.screens.screen import Fields

STAMP_PREFIX = "_form-"
# A choice is quickly made again. The rest are hidden fields, which a script's post does not mark as such.
NOT_WORDS = r"type|status|scope|stage|private|mode|drop|record-\d+|id|version|action|page"


class Submission(NamedTuple):
    """A posted form. A script's has only `fields` and `words`."""

    fields: Fields
    words: Fields  # the fields that a person typed in
    stamp: str
    origin: str  # the view that held the form, with its query
    key: str  # the same when one form is sent twice with the same values


def stamp_of(action: str, fixed: Mapping[str, object]) -> str:
    return STAMP_PREFIX + _digest(action, fixed)


def stamp_in(name: str) -> str:
    return name.partition(".")[0]


def read_fields(encoded: str) -> Fields:
    """Of a query or a form, without the empty ones and the macro's own."""
    return {name: value for name, value in _decoded(encoded).items() if not name.startswith("_")}


def read_submission(action: str, encoded: str) -> Submission:
    sent = _decoded(encoded)
    fields = read_fields(encoded)
    first_field = next((name for name in sent if name.startswith(STAMP_PREFIX)), "")
    hidden = sent.get(first_field, "").split()
    words = {
        name: value
        for name, value in fields.items()
        if name not in hidden and not re.fullmatch(NOT_WORDS, name)
    }
    key = _digest(sent["_once"], action, fields) if "_once" in sent else ""
    return Submission(fields, words, stamp_in(first_field), sent.get("_from", ""), key)


def _decoded(encoded: str) -> Fields:
    return {name: value.replace("\0", "") for name, value in parse_qsl(encoded)}


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:16]

"""Editing a record by fields or a file whole, without showing hidden parts or overwriting anyone's change."""

import os
from typing import NamedTuple

from memory_bank.bank.inputs import accept_keys, accept_line, accept_tags, accept_text
from memory_bank.bank.local import local_folder
from memory_bank.bank.model import PLAIN_TYPES, STATUSES, USUAL_STATUSES, Entry, record_type
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import newline_of, plain_newlines
from memory_bank.base.names import derived_id, random_id
from memory_bank.base.redact import clean, redact
from memory_bank.records.amending import Amendment, Fields, amend
from memory_bank.records.changing import about_paths
from memory_bank.records.rewriting import head_and_body
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.web import masking
from memory_bank.web.language import translator_for
from memory_bank.work.experiment import pass_result_on

FIELD_NAMES = ("title", "type", "status", "tags", "keys", "about")
BY_FIELDS = "fields-"  # starts the version of a text that is only the record's body


class Words(NamedTuple):
    """What the editor holds. A file that is edited whole has no fields."""

    text: str
    fields: dict[str, str]

    @property
    def lines(self) -> list[str]:
        return [f"{name}: {value}" for name, value in self.fields.items()] + self.text.split("\n")

    @property
    def marks(self) -> str:
        """The form carries these, so that a conflict can tell who changed which line."""
        return " ".join(dict.fromkeys(map(derived_id, self.lines)))


class Editable(NamedTuple):
    path: str
    version: str
    words: Words
    types: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()


class Edit(NamedTuple):
    """What the editor sent."""

    words: Words
    version: str
    marks: str = ""  # of the words that it first showed
    is_merge: bool = False  # it follows a conflict
    may_drop: bool = False  # the user agreed to lose the other's lines


class Conflict(Exception):
    """Nothing was saved: the file has changed, or the merged text lacks lines of that change."""

    def __init__(self, theirs: Editable, mine: Words, dropped: list[str], kept_at: str) -> None:
        super().__init__(theirs.path)
        self.theirs = theirs
        self.mine = mine
        self.dropped = dropped
        self.kept_at = kept_at


def listed(typed: str) -> list[str]:
    return [item.strip() for item in typed.replace("，", ",").split(",") if item.strip()]


@recovering
def open_draft(ws: Workspace, name: str, *, whole: bool = False) -> Editable:
    with reading(ws) as db:
        return _draft(ws, catalog.find(db, ws, name), whole=whole)[0]


def _draft(ws: Workspace, entry: Entry, *, whole: bool) -> tuple[Editable, dict[str, str]]:
    """With the lines that it hides."""
    path = ws.shown(entry.path)
    text = plain_newlines(files.read_for_edit(entry.path).text)
    head, body = head_and_body(entry, text)
    # A private part that starts above the text may run on into it.
    if whole or not _has_fields(entry) or clean(head) != head:
        shown, hidden = masking.masked(text)
        return Editable(path, derived_id(text), Words(shown, {})), hidden
    shown, hidden = masking.masked(body.strip("\n"))
    fields = {
        "title": entry.title,
        "type": entry.type,
        "status": entry.status,
        "tags": ", ".join(entry.tags.split()),
        "keys": ", ".join(entry.details.keys),
        "about": ", ".join(entry.details.about),
    }
    usual = [status for status in STATUSES.get(entry.type, USUAL_STATUSES) if status != "superseded"]
    draft = Editable(
        path,
        BY_FIELDS + derived_id(text),
        Words(shown, fields),
        types=PLAIN_TYPES if entry.type in PLAIN_TYPES else (entry.type,),
        statuses=tuple(dict.fromkeys([*usual, entry.status])),
    )
    return draft, hidden


def _has_fields(entry: Entry) -> bool:
    is_record = bool(record_type(entry.type)) or entry.type in ("experiment", "report")
    is_in_own_form = entry.is_whole_file and not entry.details.own_style and not entry.details.role
    return is_record and is_in_own_form and entry.status != "conflicted"


@recovering
def save_draft(ws: Workspace, name: str, edit: Edit) -> None:
    _ = translator_for(ws)
    mine = edit.words._replace(text=accept_text(ws, plain_newlines(edit.words.text)))
    with writing(ws) as writer:
        entry = catalog.find(writer.db, ws, name)
        bank = writer.lock(entry.scope)
        if not mine.text and not mine.fields:
            raise Refusal(_("The text is empty. To delete a record, use Delete on its page."))
        # A script that sends the record's own file back, with no fields, means the whole file.
        is_own_file = not mine.fields and frontmatter.parse(mine.text).text("id") == entry.id
        whole = is_own_file or not edit.version.startswith(BY_FIELDS)
        current, hidden = _draft(ws, entry, whole=whole)
        version = edit.version.removeprefix(BY_FIELDS) if whole else edit.version
        mine = _with_their_fields(mine, current.words, edit.marks)
        if mine == current.words._replace(text=current.words.text.rstrip()):
            return
        dropped = _dropped(current.words, mine, edit.marks)
        if version != current.version or (edit.is_merge and dropped and not edit.may_drop):
            kept_at = _keep(ws, bank, edit.words._replace(text=mine.text))
            mine = mine._replace(text=masking.without_outdated(mine.text, current.words.text))
            raise Conflict(current, mine, dropped, kept_at)
        if edit.is_merge and dropped:
            ws.tell(_("The other text is kept in `{path}`.", path=_keep(ws, bank, current.words)))
        text = _with_hidden_lines(ws, mine.text, current.words.text, hidden)
        if current.words.fields:
            _save_fields(writer, entry, current.words, mine, text)
        else:
            file = files.read_for_edit(entry.path)
            writer.save({entry.path: file.encode(f"{text}\n".replace("\n", newline_of(file.text)))})


def _with_their_fields(mine: Words, theirs: Words, marks: str) -> Words:
    """A field that the user left alone has the value that is in the file now."""
    first_shown = set(marks.split())
    fields = dict(theirs.fields)
    for name, value in mine.fields.items():
        if name in fields and derived_id(f"{name}: {value}") not in first_shown:
            fields[name] = value
    return mine._replace(fields=fields)


def _dropped(theirs: Words, mine: Words, marks: str) -> list[str]:
    """The lines that someone else wrote since the editor opened, and that saving would remove."""
    first_shown = set(marks.split())
    kept = {line.strip() for line in mine.lines}
    added = [line for line in theirs.lines if derived_id(line) not in first_shown]
    return [
        line
        for line in added
        if line.strip() and line.strip() not in kept and not masking.is_placeholder(line)
    ]


def _keep(ws: Workspace, bank: Bank, words: Words) -> str:
    path = os.path.join(local_folder(bank), f"unsaved-{random_id()}.md")
    files.save({path: redact("\n".join(words.lines)).encode()})
    return ws.shown(path)


def _with_hidden_lines(ws: Workspace, text: str, current: str, hidden: dict[str, str]) -> str:
    _ = translator_for(ws)
    if masking.without_outdated(text, current) != text:
        raise Refusal(_("A “hidden lines” comment stands for nothing in this file. Remove it."))
    if missing := masking.left_out(text, hidden):
        ws.tell(_("The hidden lines were kept, at the end."))
        text = "\n\n".join(filter(None, [text, *missing]))
    if masking.would_show(text, hidden):
        raise Refusal(_("That would reveal hidden lines. Keep each of their comments on a line of its own."))
    return masking.unmasked(text, hidden)


def _save_fields(writer: Writer, entry: Entry, old: Words, new: Words, body: str) -> None:
    ws = writer.ws
    changed = {name: value for name, value in new.fields.items() if value != old.fields[name]}
    if changed.get("type", "note") not in PLAIN_TYPES:
        _ = translator_for(ws)
        raise Refusal(_("A record cannot change to that type. Supersede it with a new one."))
    fields: Fields = {}
    if "tags" in changed:
        fields["tags"] = accept_tags(ws, changed["tags"])
    if "keys" in changed:
        fields["keys"] = accept_keys(ws, changed["keys"])
    if "about" in changed:
        fields["about"] = about_paths(from_top(ws), listed(changed["about"]), entry.scope)
    amendment = Amendment(
        fields,
        addition="",
        status=changed.get("status"),
        type=changed.get("type"),
        title=accept_line(ws, changed["title"], "title") if "title" in changed else "",
        body=None if new.text == old.text else body,
    )
    amend(writer, entry, amendment)
    if "status" in changed and entry.type in ("experiment", "hypothesis"):
        for line in pass_result_on(writer, entry):
            ws.tell(line)


def from_top(ws: Workspace) -> Workspace:
    """The page shows paths from the top of the project, wherever it was started."""
    return ws._replace(cwd=ws.project)

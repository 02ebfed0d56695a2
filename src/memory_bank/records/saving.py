"""From a draft to a saved record: its bank, its label, and what it takes over from those it supersedes."""

from collections.abc import Iterable, Sequence

from memory_bank.bank import wording
from memory_bank.bank.citations import Citation, citation_fields, citations_of
from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.inputs import accept_keys, accept_line, accept_tags, accept_text
from memory_bank.bank.layout import decisions_folder
from memory_bank.bank.model import LABEL_PREFIXES, Entry, EntryType, RecordType, record_type
from memory_bank.bank.new_adr import Reasons, decision_text, in_folders_style
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import summary_of
from memory_bank.records.changing import about_paths, cited, expiry, require_not_global
from memory_bank.records.rivals import Rival, Statement, rivals_of
from memory_bank.records.superseding import Successor, ids_to_name, marked, with_successors
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.store import Index

TRUNK_BRANCHES = ("main", "master")


class Draft(NamedTuple):
    """A record that is not saved yet. Its texts have been checked and redacted.

    A field that is None, apart from `reasons`, carries over from the records that it supersedes.
    """

    title: str
    text: str = ""
    type: RecordType | None = None
    scope: Scope | None = None
    tags: Sequence[str] | None = None
    code: Sequence[Citation] | None = None
    supersedes: Sequence[str] = ()  # IDs, labels or paths
    status: str = ""
    expires: str = ""
    evidence: Sequence[str] = ()
    origin: str = ""
    reasons: Reasons | None = None  # a decision's
    names_branch: bool = True  # so that the brief brings it up on this branch
    keys: Sequence[str] | None = None
    about: Sequence[str] | None = None  # files, folders and globs
    seeks_rivals: bool = False  # for a command that shows them
    after: Sequence[str] = ()  # a task's
    priority: str = ""


class Record(NamedTuple):
    """A draft with everything settled."""

    file: NewFile
    bank: Bank
    type: RecordType
    title: str
    label: str
    fields: NewFields
    superseded: list[Entry]
    rivals: Sequence[Rival]


def typed_draft(
    ws: Workspace,
    title: str,
    text: str | None = None,
    kind: RecordType | None = None,
    tags: str | None = None,
    supersedes: Sequence[str] = (),
    expires: str | None = None,
    scope: Scope | None = None,
    code: Sequence[str] = (),
    inherit_code: bool = True,
    keys: str | None = None,
    about: Sequence[str] = (),
) -> Draft:
    """From the arguments that `note` and the verbs like it take."""
    return Draft(
        title=accept_line(ws, title, "title"),
        text=accept_text(ws, text),
        type=kind,
        scope=scope,
        tags=None if tags is None else accept_tags(ws, tags),
        keys=None if keys is None else accept_keys(ws, keys),
        expires=expiry(expires),
        code=cited(ws, code, scope) if code or not inherit_code else None,
        about=about_paths(ws, about, scope) or None,
        supersedes=supersedes,
        seeks_rivals=True,
    )


def save_record(writer: Writer, draft: Draft) -> Record:
    record = settle(writer, draft)
    writer.save(changes_for(writer.ws, record))
    return record


def settle(writer: Writer, draft: Draft) -> Record:
    """With `changes_for`, for a command that saves the record together with other files."""
    ws = writer.ws
    named = [catalog.find(writer.db, ws, name, siblings=True) for name in draft.supersedes]
    bank = writer.lock(draft.scope or _inherited_scope(named))
    if draft.code or draft.about:  # the scope may only now be known
        require_not_global(bank.scope, "name this one's files")
    old = with_successors(writer, named)
    sources = inherited_from(named, old, bank.scope)
    kind = draft.type or inherited_type(sources)
    label = next_label(writer.db, kind, bank.scope)
    fields: NewFields = {
        **given_or_inherited(ws, draft, sources, bank.scope),
        "expires": draft.expires,
        "label": label,
        "supersedes": ids_to_name(writer, old, bank.scope),
        "branch": _work_branch(ws, bank) if draft.names_branch else "",
        "evidence": draft.evidence,
        "origin": draft.origin,
        "after": draft.after,
        "priority": draft.priority,
    }
    rivals = []
    if draft.seeks_rivals and kind != "task":
        summary = summary_of(draft.text or (draft.reasons.decision if draft.reasons else ""))
        rivals = rivals_of(ws, writer.db, Statement(draft.title, summary), {entry.id for entry in old})
    return Record(
        file=_file(writer, bank, kind, draft, fields),
        bank=bank,
        type=kind,
        title=draft.title,
        label=label,
        fields=fields,
        superseded=old,
        rivals=rivals,
    )


def changes_for(ws: Workspace, record: Record) -> Changes:
    """Its file, and those of the records that it supersedes."""
    successor = Successor(record.bank.scope, record.file.path, record.label or record.title)
    return {record.file.path: record.file.data} | marked(ws, record.superseded, successor)


def inherited_from(named: Sequence[Entry], old: Sequence[Entry], scope: Scope) -> Sequence[Entry]:
    """The latest of the old records. A private successor that nobody named gives the team nothing."""
    live = [entry for entry in old if entry.status != "superseded"]
    return [entry for entry in live if entry in named or entry.scope in (scope, "team")] or named


def given_or_inherited(ws: Workspace, draft: Draft, old: Sequence[Entry], scope: Scope) -> NewFields:
    # A global record is read in every project, so this one's paths do not carry over to it.
    with_paths = [] if scope == "global" else old
    code = draft.code
    if code is None:
        code = _inherited_code(ws, with_paths) if with_paths else []
    return {
        "tags": _given_or_joined(draft.tags, (entry.tags.split() for entry in old)),
        "keys": _given_or_joined(draft.keys, (entry.details.keys for entry in old)),
        "about": _given_or_joined(draft.about, (entry.details.about for entry in with_paths)),
        **citation_fields(code),
    }


def next_label(db: Index, kind: EntryType, scope: Scope) -> str:
    if kind not in LABEL_PREFIXES:
        return ""
    prefix = LABEL_PREFIXES[kind]
    # The team's numbering must not depend on one member's own records.
    highest = catalog.highest_label(db, kind, prefix, team_only=scope == "team")
    return f"{prefix}-{highest + 1:03}"


def _file(writer: Writer, bank: Bank, kind: RecordType, draft: Draft, fields: NewFields) -> NewFile:
    text = draft.text
    if draft.reasons:
        if bank.scope == "team" and (folder := decisions_folder(writer.ws)):
            return in_folders_style(folder, draft.title, text, draft.reasons, draft.status, fields)
        text = decision_text(text, draft.reasons, wording.words(writer.settings.language))
    if draft.status:
        fields = {**fields, "status": draft.status}
    return new_record(bank, kind, draft.title, text, fields)


def _work_branch(ws: Workspace, bank: Bank) -> str:
    branch = git.branch(ws.project)
    return "" if branch in TRUNK_BRANCHES or bank.scope == "global" else branch


def _given_or_joined(given: Sequence[str] | None, inherited: Iterable[Sequence[str]]) -> Sequence[str]:
    if given is not None:
        return given
    return list(dict.fromkeys(value for values in inherited for value in values))


def _inherited_scope(old: Sequence[Entry]) -> Scope | None:
    return next((entry.scope for entry in old if entry.scope in ("private", "global")), None)


def inherited_type(old: Sequence[Entry]) -> RecordType:
    for entry in old:
        if (kind := record_type(entry.type)) and kind != "task":
            return kind
    return "note"


def _inherited_code(ws: Workspace, old: Sequence[Entry]) -> list[Citation]:
    from memory_bank.codebase.citing import cite_again

    again = []
    for citation in (citation for entry in old for citation in citations_of(entry)):
        try:
            again.append(cite_again(ws.project, citation))
        except Refusal:
            ws.tell(f"{citation.name} is gone, so the new record does not cite it.")
    return list(dict.fromkeys(again))

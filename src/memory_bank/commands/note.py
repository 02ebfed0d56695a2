"""`note`: save one record."""

from collections.abc import Sequence

from memory_bank.bank import dates, files, frontmatter, git
from memory_bank.bank.compose import NewFields, new_record
from memory_bank.bank.errors import Refusal
from memory_bank.bank.files import Changes
from memory_bank.bank.records import LABEL_PREFIXES, Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.commands.inputs import accept_line, accept_tags, accept_text
from memory_bank.commands.reading import recovering
from memory_bank.commands.result import Result, Saved
from memory_bank.commands.writing import Writer, claim, commit, writing
from memory_bank.search import catalog
from memory_bank.search.store import Index

TRUNK_BRANCHES = ("main", "master")


class SavedRecord(Saved):
    label: str


@recovering
def run(
    ws: Workspace,
    title: str,
    text: str | None = None,
    kind: str = "note",
    tags: str | None = None,
    supersedes: Sequence[str] = (),
    expires: str | None = None,
    scope: str | None = None,
) -> Result[SavedRecord]:
    title, text = accept_line(ws, title, "title"), accept_text(ws, text)
    fields: NewFields = {
        "tags": accept_tags(ws, tags),
        "expires": dates.parse_moment(expires, "--expires", ahead=True)[:10] if expires else "",
    }
    with writing(ws, scope) as writer:
        old = [catalog.find(writer.db, ws, name) for name in supersedes]
        # A replacement stays where the old record was, unless it is told where to go.
        bank = claim(
            writer, scope or next((each.scope for each in old if each.scope in ("private", "global")), None)
        )
        label = next_label(writer.db, kind, bank.scope)
        fields = {
            **fields,
            "label": label,
            "supersedes": [each.id for each in old],
            "branch": work_branch(ws, bank),
        }
        record = new_record(bank, kind, title, text, fields)
        commit(writer, {record.path: record.data} | retire(writer, bank, old))
    data = SavedRecord(id=record.id, path=ws.shown(record.path), scope=bank.scope, label=label)
    replaced = "".join(f" It supersedes {each.id}." for each in old)
    return Result(
        data,
        f"Saved {kind} {f'{label} ' if label else ''}{record.id} ({bank.scope}): {data['path']}{replaced}",
    )


def work_branch(ws: Workspace, bank: Bank) -> str:
    """The branch to note on a record, so that the brief can bring it up there."""
    branch = git.branch(ws.project)
    return "" if branch in TRUNK_BRANCHES or bank.scope == "global" else branch


def next_label(db: Index, kind: str, scope: str) -> str:
    if kind not in LABEL_PREFIXES:
        return ""
    prefix = LABEL_PREFIXES[kind]
    # The team's numbering must not depend on one member's own records.
    scopes = "scope = 'team'" if scope == "team" else "1"
    query = f"SELECT max(CAST(substr(label, ?) AS INTEGER)) FROM entries WHERE label LIKE ? AND {scopes}"
    return f"{prefix}-{(db.execute(query, (len(prefix) + 2, f'{prefix}-%')).fetchone()[0] or 0) + 1:03}"


def retire(writer: Writer, bank: Bank, old: Sequence[Entry]) -> Changes:
    """Mark replaced records in their own files too, for people who read them without the tool."""
    changes: Changes = {}
    for entry in old:
        if entry.type in ("page", "map"):
            raise Refusal(f"{writer.ws.shown(entry.path)} is a page, not a record. Edit it instead.")
        if entry.scope == bank.scope and is_whole_file(entry) and entry.path.startswith(bank.root):
            file = files.read_for_edit(entry.path)
            changes[entry.path] = file.encode(frontmatter.update(file.text, {"status": "superseded"}))
    return changes


def is_whole_file(entry: Entry) -> bool:
    return "end" not in entry.details

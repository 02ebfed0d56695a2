"""`show`: one entry or hard rule, whole."""

from typing import cast

from memory_bank.bank.layout import ProseRole, prose_files_of, prose_names
from memory_bank.bank.model import Entry
from memory_bank.bank.prose import sibling_rule_lines
from memory_bank.bank.rules import Rule
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.markdown import split_lines
from memory_bank.base.redact import clean
from memory_bank.commands.result import Result
from memory_bank.records.hits import Hit, hit_of
from memory_bank.records.rule_edits import end_of_rule
from memory_bank.records.rules import rule_named
from memory_bank.records.stale_groups import confirm_command
from memory_bank.records.staleness import checker_for, standings
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.search.store import Index


class Shown(Hit):
    text: str


@recovering
def run(ws: Workspace, name: str) -> Result[Shown]:
    with reading(ws) as db:
        if rule := rule_named(ws, db, name):
            return _shown_rule(ws, db, rule)
        entries = _prose(ws, db, name) or [_entry(ws, db, name)]
        first = entries[0]
        replacements = catalog.linking_to(db, "supersedes", first.id)
        [standing] = standings(checker_for(ws, db), [first])
        hit = hit_of(ws, standing, first.line, first.summary)
        for path, problem in catalog.problems(db):
            if path == first.path:
                ws.tell(f"{ws.shown(path)}: {problem.text}.")
    texts = [full_text(entry) for entry in entries]
    parts = [
        f"{ws.shown(entry.path)} ({entry.scope_name})\n{text}"
        for entry, text in zip(entries, texts, strict=True)
    ]
    if name == "rules" and (elsewhere := sibling_rule_lines(ws)):
        parts.append("\n".join(elsewhere))
    parts += [f"Superseded by {entry.id}: {entry.title}" for entry in replacements]
    if hit["stale"]:
        parts.append(f"Stale: {hit['stale_reason']}. If it still holds: `{confirm_command([standing])}`")
    elif hit["branch"]:
        parts.append(f"On branch {hit['branch']}, in another worktree; not checked against the code here.")
    elif hit["unchecked"]:
        parts.append("Unchecked against the code: a later release made its fingerprint.")
    return Result(Shown(**hit, text="\n\n".join(texts)), "\n\n".join(parts), recalled=True)


def _shown_rule(ws: Workspace, db: Index, rule: Rule) -> Result[Shown]:
    lines = split_lines(clean(files.read_text(rule.path)))
    text = "".join(lines[rule.line - 1 : end_of_rule(lines, rule)]).rstrip()
    [standing] = standings(checker_for(ws, db), [catalog.find(db, ws, f"{rule.path}:{rule.line}")])
    shown = Shown(**hit_of(ws, standing, rule.line, rule.title), text=text)
    shown["id"] = rule.id
    shown["title"] = rule.title
    shown["type"] = "rule"
    shown["about"] = [guard.pattern for guard in rule.about]
    return Result(shown, f"{shown['path']}:{rule.line} ({shown['scope']})\n{text}", recalled=True)


def _prose(ws: Workspace, db: Index, role: str) -> list[Entry]:
    """`show rules` gives the hard rules of every scope; `status`, `direction` and `backlog` likewise."""
    if not prose_names(role):
        return []
    paths = [path for bank in ws.banks for path in prose_files_of(bank, cast(ProseRole, role))]
    return [entry for path in paths for entry in catalog.matching(db, ws, path)]


def _entry(ws: Workspace, db: Index, name: str) -> Entry:
    task = catalog.plan_task(db, name)
    return catalog.find(db, ws, task.path if task else name, siblings=True)


def full_text(entry: Entry) -> str:
    text = clean(files.read_text(entry.path))
    if end := entry.details.end:
        text = "\n".join(text.split("\n")[entry.line - 1 : end])
    return text.strip()

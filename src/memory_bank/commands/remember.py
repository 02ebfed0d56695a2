"""`remember`: add a hard rule, or reword or guard one."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from memory_bank.bank.guards import Guard, GuardKind
from memory_bank.bank.inputs import accept_line
from memory_bank.bank.scopes import Scope
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.redact import redact
from memory_bank.codebase.matching import ProjectFiles
from memory_bank.commands.result import GuardRow, Result, Similar, guard_rows, rival_line, similar_rows
from memory_bank.health.rules import matches_nothing
from memory_bank.records.rivals import Statement, rivals_of
from memory_bank.records.rules import SavedRule, add_rule, find_rule, reword_rule
from memory_bank.records.typed_guards import accept_guards
from memory_bank.records.writing import writing
from memory_bank.review.candidates import as_reviewed, find_group, redraft, unreviewed
from memory_bank.search.reading import recovering
from memory_bank.work.branches import Branches
from memory_bank.work.path_guards import guards_in_force, note_ages


class Remembered(TypedDict):
    id: str
    path: str
    scope: Scope
    guards: list[GuardRow]
    similar: list[Similar]


@recovering
def run(
    ws: Workspace,
    text: str,
    scope: Scope | None = None,
    deny_paths: Sequence[str] = (),
    deny_edits: Sequence[str] = (),
    deny_commands: Sequence[str] = (),
    about: Sequence[str] = (),
    replaces: str | None = None,
    candidate: str | None = None,
) -> Result[Remembered]:
    words = item_text(accept_line(ws, text, "rule"))
    if replaces is not None:
        scope = _scope_of_rule(ws, replaces, scope)
    patterns: dict[GuardKind, Sequence[str]] = {
        "path": deny_paths,
        "edit": deny_edits,
        "command": deny_commands,
        "about": about,
    }
    guards = accept_guards(ws, [Guard(kind, typed) for kind in patterns for typed in patterns[kind]], scope)
    with writing(ws, scope) as writer:
        note_ages(ws, guards_in_force(ws))  # before the time of their file changes
        group = None if candidate is None else find_group(unreviewed(ws, writer.db), candidate)
        if replaces is None:
            branch = _side_branch(ws) if ws.bank(scope).scope == "team" else ""
            saved = add_rule(writer, scope, words, guards, branch)
        else:
            saved = reword_rule(writer, replaces, words, guards)
        rivals = rivals_of(ws, writer.db, Statement(words), known={saved.id})
        if group:
            writer.lock("private")
            writer.save(as_reviewed(ws, [group], f"promoted to {saved.id}"))
    if group:
        redraft(ws)
    data = Remembered(
        id=saved.id,
        path=ws.shown(saved.path),
        scope=saved.bank.scope,
        guards=guard_rows(saved.guards),
        similar=similar_rows(rivals),
    )
    outcome = _outcome(saved) if replaces is None else "Reworded a hard rule"
    lines = [f"{outcome} ({data['scope']}): {data['path']}, ID {saved.id}", *_guard_lines(saved)]
    lines += [rival_line(ws, rival) for rival in rivals]
    _tell_of_unmatched(ws, saved)
    return Result(data, "\n".join(lines))


def _scope_of_rule(ws: Workspace, name: str, asked: Scope | None) -> Scope:
    scope = find_rule(ws, name).bank.scope
    if asked not in (None, scope):
        raise Refusal(f"{name} is a {scope} rule. To move it, `remember` it there and `forget` this one.")
    return scope


def _side_branch(ws: Workspace) -> str:
    branches = Branches(ws.project)
    return "" if branches.is_trunk(branches.current) else branches.current


def _outcome(saved: SavedRule) -> str:
    if saved.is_new:
        return "Saved as a hard rule"
    return "Added guards to a hard rule" if saved.gained else "Already a hard rule"


def _guard_lines(saved: SavedRule) -> Iterator[str]:
    return (f"  {redact(str(guard))}" for guard in saved.guards)


def _tell_of_unmatched(ws: Workspace, saved: SavedRule) -> None:
    files = ProjectFiles(ws.project)
    for guard in saved.gained:
        if matches_nothing(saved.bank, guard, files):
            ws.tell(f"{guard} matches no file yet. It is saved; check its spelling.")

"""Hard rules and their guards."""

from memory_bank.bank.guards import LABELS, Guard, GuardKind
from memory_bank.bank.inputs import accept_line
from memory_bank.bank.scopes import Scope
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import one_line
from memory_bank.base.redact import redact
from memory_bank.commands import reconcile, remember
from memory_bank.commands import rules as rules_command
from memory_bank.commands.rules import RuleRow, Rules
from memory_bank.context.counts import drop_from_log
from memory_bank.records.rule_versions import RuleVersion, rule_version
from memory_bank.records.rules import remove_rule, reword_rule, set_guards
from memory_bank.records.typed_guards import FLAGS, accept_guards
from memory_bank.records.writer import Writer
from memory_bank.records.writing import writing
from memory_bank.search import store
from memory_bank.search.reading import recovering
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Done, Fields, Screen
from memory_bank.work.path_guards import guards_in_force, note_ages


def rules(ws: Workspace, fields: Fields) -> Screen:
    listed = rules_command.run(ws).data
    by_scope: dict[str, list[RuleRow]] = {}
    for row in listed["rules"]:
        by_scope.setdefault(row["scope"], []).append(row)
    path = fields.get("try_path", "").strip() or None
    command = fields.get("try_command", "").strip() or None
    denying = None
    if path or command:
        denying = rules_command.run(_at_the_top(ws), path, command).data["rules"]
    values = {"by_scope": by_scope, "faults": _faults_by_rule(listed), "denying": denying}
    return Screen("rules", values | {"scopes": _scopes(ws), "typed": _proposed(ws, fields.get("candidate"))})


def _proposed(ws: Workspace, candidate: str | None) -> Fields:
    """The form for a new rule starts with the words of the candidate that led here."""
    if not candidate:
        return {}
    waiting = reconcile.run(ws).data
    for row in [*waiting["candidates"], *waiting["corrections"]]:
        if row["id"] == candidate:
            return {"text": row["text"]}
    return {}


def _faults_by_rule(listed: Rules) -> dict[str, list[str]]:
    faults: dict[str, list[str]] = {}
    for finding in listed["findings"]:
        line = finding["line"] or 0
        above = [row for row in listed["rules"] if row["path"] == finding["path"] and row["line"] <= line]
        if above:
            message = f"{finding['message']} (`{finding['path']}:{line}`)"
            faults.setdefault(above[-1]["id"], []).append(message)
    return faults


def rule(ws: Workspace, fields: Fields) -> Screen:
    _ = translator_for(ws)
    current = rule_version(ws, fields.get("id", ""))
    if current is None:
        raise Refusal(_("That rule was removed, or reworded in its file."))
    ws.bank(current.rule.bank.scope)  # refuses a bank that is read-only
    return _editor(current)


def _editor(current: RuleVersion, typed: Fields | None = None) -> Screen:
    """`typed` is given after a conflict, and then stays in the form."""
    saved = {"text": current.rule.title}
    for kind in LABELS:
        saved[kind] = "\n".join(redact(guard.pattern) for guard in current.guards if guard.kind == kind)
    guards = [{"kind": guard.kind, "pattern": redact(guard.pattern)} for guard in current.guards]
    values = {"current": current, "guards": guards, "typed": saved if typed is None else typed}
    if typed is None:
        return Screen("rule", values)
    return Screen("rule", values | {"is_conflict": True}, 409)


def add(ws: Workspace, fields: Fields) -> Done:
    _ = translator_for(ws)
    scopes = _scopes(ws)
    scope = next((scope for scope in scopes if scope == fields.get("scope", scopes[0])), None)
    if scope is None:
        raise Refusal(_("Choose who the rule is for."))
    _require_words(ws, fields)
    guards = _guards(ws, fields, scope, had=[])
    patterns = {kind: [guard.pattern for guard in guards if guard.kind == kind] for kind in LABELS}
    saved = remember.run(
        _at_the_top(ws),
        fields["text"],
        scope,
        deny_paths=patterns["path"],
        deny_edits=patterns["edit"],
        deny_commands=patterns["command"],
        about=patterns["about"],
        candidate=fields.get("candidate"),
    ).data
    for similar in saved["similar"]:
        ws.tell(_("Check that it agrees with this: {title}", title=similar["title"]))
    return Done(_("The rule is saved."), "rules")


@recovering
def save(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    with writing(ws) as writer:
        current = _locked(writer, fields.get("id", ""))
        if current is None:
            values = {"current": None, "scopes": _scopes(ws), "typed": _typed(fields), "is_conflict": True}
            return Screen("rule", values, 409)
        if current.version != fields.get("version"):
            return _editor(current, _typed(fields))
        _require_words(ws, fields)
        guards = _guards(ws, fields, current.rule.bank.scope, had=current.guards)
        note_ages(ws, guards_in_force(ws))  # before the time of their file changes
        if one_line(fields["text"]) != current.rule.title:
            if current.has_secret:
                raise Refusal(_("This rule holds a secret, so its words can be changed only in its file."))
            reword_rule(writer, current.rule.id, item_text(accept_line(ws, fields["text"], "rule")))
        set_guards(writer, current.rule.id, guards)
    return Done(_("The rule is saved."), "rules")


@recovering
def remove(ws: Workspace, fields: Fields) -> Screen | Done:
    _ = translator_for(ws)
    with writing(ws) as writer:
        current = _locked(writer, fields.get("id", ""))
        if current is None:
            return Done(_("That rule was removed, or reworded in its file."), "rules")
        if current.version != fields.get("version"):
            ws.tell(_("Nothing was removed: the rule changed after the page loaded."))
            return _editor(current)._replace(status=409)
        for removed in remove_rule(writer, current.rule.id):
            drop_from_log(ws, removed.id)
        writer.on_exit.callback(store.purge_deleted_words, writer.db)
    return Done(_("The rule is removed."), "rules")


def _locked(writer: Writer, rule_id: str) -> RuleVersion | None:
    found = rule_version(writer.ws, rule_id)
    if found is None:
        return None
    writer.lock(found.rule.bank.scope)
    return rule_version(writer.ws, rule_id)


def _scopes(ws: Workspace) -> list[Scope]:
    return ["team", "private", "global"] if ws.team else ["private", "global"]


def _at_the_top(ws: Workspace) -> Workspace:
    """Paths on the page count from the top of the project, wherever it was started."""
    return ws._replace(cwd=ws.project)


def _typed(fields: Fields) -> Fields:
    return {name: redact(fields.get(name, "")) for name in ("text", *LABELS)}


def _require_words(ws: Workspace, fields: Fields) -> None:
    _ = translator_for(ws)
    if not fields.get("text", "").strip():
        raise Refusal(_("Nothing was saved: the rule has no words."))


def _guards(ws: Workspace, fields: Fields, scope: Scope, had: list[Guard]) -> list[Guard]:
    """A line that is as it was shown stands for the guard as it is written, with any secret in it."""
    guards = []
    for kind in LABELS:
        for line in filter(None, map(str.strip, fields.get(kind, "").splitlines())):
            same = [guard for guard in had if guard.kind == kind and redact(guard.pattern) == line]
            guards += same or _accepted(ws, kind, line, scope)
    return list(dict.fromkeys(guards))


def _accepted(ws: Workspace, kind: GuardKind, line: str, scope: Scope) -> list[Guard]:
    try:
        return accept_guards(_at_the_top(ws), [Guard(kind, line)], scope)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(FLAGS[kind], LABELS[kind], 1)) from refusal

"""`verify`: compare a plan with what is recorded. It runs none of the project's commands."""

import re
from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.model import Entry
from memory_bank.bank.plans import EVIDENCE, Criterion
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files, git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted, newline_of, shorten, split_lines
from memory_bank.base.redact import clean
from memory_bank.codebase.tree import is_code
from memory_bank.commands.result import Result
from memory_bank.records.active_plan import require_plan
from memory_bank.records.writing import writing
from memory_bank.search.reading import reading, recovering
from memory_bank.work.proof import UNPROVEN, CriterionRow, Problem, Proof, current_code, prove, read_plan

MOST_SHOWN = 30


class Verified(TypedDict):
    ok: bool
    problems: list[Problem]
    plan: str
    path: str
    criteria: list[CriterionRow]
    base: str  # the commit at which the plan began
    changes: list[str]


@recovering
def run(ws: Workspace, name: str | None = None, met: Sequence[Sequence[str]] = ()) -> Result[Verified]:
    if met:
        _record_evidence(ws, name, {key: item_text(accept_line(ws, text, "evidence")) for key, text in met})
    with reading(ws) as db:
        plan = require_plan(ws, db, name)
    proof, base = prove(ws, read_plan(ws, plan)), _beginning(ws, plan)
    data = Verified(
        ok=not proof.problems,
        problems=proof.problems,
        plan=plan.id,
        path=ws.shown(plan.path),
        criteria=proof.criteria,
        base=base,
        changes=[clean(path) for path in git.changed_since(ws.project, base) if is_code(ws, path)],
    )
    return Result(data, _text(plan, proof, data), ok=data["ok"], recalled=True, footer=_next(plan, proof))


def _beginning(ws: Workspace, plan: Entry) -> str:
    """The recorded commit, or after a rebase has replaced it, the last one from before the plan."""
    recorded = git.commit_of(ws.project, plan.details.commit) if plan.details.commit else ""
    return recorded or git.output(ws.project, "rev-list", "-1", f"--before={int(plan.time)}", "HEAD").strip()


def _record_evidence(ws: Workspace, name: str | None, evidence: dict[str, str]) -> None:
    with writing(ws) as writer:
        plan = require_plan(ws, writer.db, name)
        writer.lock(plan.scope)
        criteria, file = read_plan(ws, plan).criteria, files.read_for_edit(plan.path)
        lines, newline, code = split_lines(file.text), newline_of(file.text), current_code(ws)[:8]
        chosen = {_judgeable(criteria, key): text for key, text in evidence.items()}
        for criterion in sorted(chosen, key=lambda each: -each.line):
            start = end = criterion.line
            while end < len(lines) and re.match(r"[ \t]+[^\s*+-]", lines[end]):  # its wrapped lines
                start = end = end + 1
            end += end < len(lines) and bool(re.match(EVIDENCE, lines[end]))
            lines[start - 1] = lines[start - 1].rstrip("\r\n") + newline
            lines[start:end] = [
                f"  - Judged met ({dates.today()}, code {code}): {chosen[criterion]}{newline}"
            ]
        writer.save({plan.path: file.encode("".join(lines))})


def _judgeable(criteria: list[Criterion], key: str) -> Criterion:
    criterion = next((each for each in criteria if each.id == key), None)
    if criterion is None:
        raise Refusal(f"The plan has no criterion {key!r}. `memory-bank verify` shows their IDs.")
    if criterion.check:
        raise Refusal(f"Criterion {key} has a check command, so only `memory-bank test` can meet it.")
    return criterion


def _text(plan: Entry, proof: Proof, data: Verified) -> str:
    verdict = "verified" if data["ok"] else f"not verified, {counted(len(proof.problems), 'problem')}"
    lines = [f"{plan.title} ({data['path']}): {verdict}"]
    lines += [f"- {each['id']} {shorten(each['message'], 200)}" for each in proof.problems[:MOST_SHOWN]]
    for row in proof.criteria:
        if row["state"] == "passed":
            lines.append(f"- {row['id']} passed its check: {row['text']}")
        elif row["state"] == "judged":
            lines.append(
                f"- {row['id']} met in the model's judgement, not by a test: {row['text']} — "
                f"{row['evidence']}"
            )
    lines += ["The plan has no acceptance criteria, so only its tasks were checked."] * (not proof.criteria)
    if proof.suite in ("never-ran", "other-code"):
        lines.append(f"The project's own tests {UNPROVEN[proof.suite]}. `memory-bank test` runs them.")
    if data["changes"]:
        diff = f" (`git diff {data['base'][:10]}`)" if data["base"] else ""
        shown = data["changes"][:MOST_SHOWN] + ["…"] * (len(data["changes"]) > MOST_SHOWN)
        lines.append(
            f"{counted(len(data['changes']), 'file')} changed since the plan began{diff}: {', '.join(shown)}"
        )
    return "\n".join(lines)


def _next(plan: Entry, proof: Proof) -> str:
    codes = {each["code"] for each in proof.problems}
    steps = ["finish or skip the tasks"] * ("open-task" in codes)
    steps += ["`memory-bank test`"] * bool(codes - {"open-task", "no-evidence"})
    steps += ['`memory-bank verify --met ID "what you saw"`'] * ("no-evidence" in codes)
    return f"Next: {'; '.join(steps) or f'`memory-bank plan close {plan.id}`'}."

"""Changing a plan that is already written: more tasks and criteria, other words, another order."""

from collections.abc import Mapping, Sequence

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields
from memory_bank.bank.model import Entry, Task
from memory_bank.bank.plan_text import NewTask, labelled_lines, with_criterion, with_sub_lines, with_task
from memory_bank.bank.plans import Criterion, parse_plan
from memory_bank.bank.settings import LANGUAGES
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import indent_of, split_lines
from memory_bank.records.active_plan import require_plan
from memory_bank.records.changing import changed
from memory_bank.records.rewording import item_reworded, reordered, reword_task
from memory_bank.records.rewriting import rewritten, with_section
from memory_bank.records.tasks import find_tasks
from memory_bank.records.writer import Writer, save_and_index
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.work.planning import Outline
from memory_bank.work.proof import read_plan


def plan_to_extend(writer: Writer, name: str | None) -> Entry:
    """Locked. No name, or "active", means the active plan."""
    plan = require_plan(writer.ws, writer.db, None if name == "active" else name)
    writer.lock(plan.scope)
    read_plan(writer.ws, plan)  # refuses one with a merge conflict
    if plan.status not in ("open", "paused"):
        raise Refusal(f"Plan {plan.id} is {plan.status}. Write a new one with `memory-bank plan`.")
    if not plan.details.tracked:
        raise Refusal(f"The tasks of plan {plan.id} are kept in checklist.md. Add to that.")
    return plan


def extend_plan(writer: Writer, plan: Entry, outline: Outline) -> None:
    file = files.read_for_edit(plan.path)
    words = wording.words(writer.settings.language)
    text = file.text
    for stage in outline.stages:
        for task in stage.tasks:
            text = with_task(text, stage.name, task, words)
    for criterion in outline.criteria:
        text = with_criterion(text, criterion, words)
    body = parse_plan(frontmatter.parse(text), plan.id, plan.path)
    lost = {task.id for task in outline.tasks} - {task.id for task in body.tasks}
    lost |= {criterion.id for criterion in outline.criteria} - {criterion.id for criterion in body.criteria}
    if lost:
        raise Refusal(f"The plan would hide what is added. `memory-bank verify {plan.id}` names the line.")
    save_and_index(writer, {plan.path: file.encode(text)})


def edit_task(
    writer: Writer, task: Task, words: str, after: Sequence[str] | None, priority: int | None
) -> Task:
    """What is empty or None stays as it is."""
    writer.lock(task.scope)
    entry = catalog.find(writer.db, writer.ws, task.plan or task.id)
    if entry.status == "conflicted":
        raise Refusal(f"{writer.ws.shown(task.path)} has a merge conflict. Resolve it first.")
    if words:
        reword_task(writer, task, words)
        (task,) = find_tasks(writer.db, [task.id])
    if after is None and priority is None:
        return task
    if task.line:
        file = files.read_for_edit(task.path)
        siblings = catalog.tasks_of_plan(writer.db, task.path)
        save_and_index(
            writer, {task.path: file.encode(reordered(file.text, task, siblings, after, priority))}
        )
    else:
        fields: NewFields = {} if after is None else {"after": after}
        if priority is not None:
            fields = {**fields, "priority": str(priority)}
        save_and_index(writer, changed(entry, fields))
    return find_tasks(writer.db, [task.id])[0]


def find_criterion(writer: Writer, criterion_id: str) -> tuple[Entry, Criterion] | None:
    plans = catalog.entries(writer.db, Filters(types=["plan"], statuses=["open", "paused"]))
    for plan in plans:
        for criterion in read_plan(writer.ws, plan).criteria:
            if criterion.id == criterion_id:
                return plan, criterion
    return None


def edit_criterion(writer: Writer, plan: Entry, criterion: Criterion, words: str, check: str) -> None:
    """`check` is a code span, which takes the place of its checks."""
    writer.lock(plan.scope)
    file = files.read_for_edit(plan.path)
    text = file.text
    if words and words != criterion.text:
        text = item_reworded(text, criterion, read_plan(writer.ws, plan).criteria, words)
        # What was judged to be met was something else.
        text = with_sub_lines(text, criterion.line, labelled_lines(text, criterion.line, "evidence"), [])
    if check:
        old = labelled_lines(text, criterion.line, "check")
        text = with_sub_lines(text, criterion.line, old, [f"- Check: {check}"])
    save_and_index(writer, {plan.path: file.encode(text)})


def drop_criterion(writer: Writer, plan: Entry, criterion: Criterion) -> None:
    """It becomes a skipped task with its ID, so that the plan and its summary still show it."""
    writer.lock(plan.scope)
    file = files.read_for_edit(plan.path)
    lines = split_lines(file.text)
    start = criterion.line - 1
    end = start + 1
    while end < len(lines) and (not lines[end].strip() or indent_of(lines[end]) > indent_of(lines[start])):
        end += 1
    words = wording.words(writer.settings.language)
    record = NewTask(criterion.id, f"{words['criterion_dropped']}: {criterion.text}", state="skipped")
    text = with_task("".join(lines[:start] + lines[end:]), "", record, words)
    left = parse_plan(frontmatter.parse(text), plan.id, plan.path).criteria
    is_alone = len(left) == len(read_plan(writer.ws, plan).criteria) - 1
    if not is_alone or "<private" in "".join(lines[start:end]).lower():
        where = f"{writer.ws.shown(plan.path)}:{criterion.line}"
        raise Refusal(f"Criterion {criterion.id} holds others, or private text. Remove it at {where}.")
    save_and_index(writer, {plan.path: file.encode(text)})


def rewrite_sections(writer: Writer, plan: Entry, texts: Mapping[str, str]) -> bool:
    """By section: goal, background, approach, test_strategy, dependencies or risks. False if it said so."""
    file = files.read_for_edit(plan.path)
    kind = frontmatter.parse(file.text).text("kind")
    # A teammate may have written the plan in another language.
    wordings = [wording.words(language) for language in (writer.settings.language, *LANGUAGES)]
    text = file.text
    for section, new in texts.items():
        if section == "goal":
            text = rewritten(plan, text, title="", text=new, goal_heading=wordings[0]["goal"])
            continue
        key = next(key for key in (f"{kind}_{section}", f"feature_{section}", section) if key in wordings[0])
        text = with_section(plan, text, [words[key] for words in wordings], new)
    if text != file.text:
        save_and_index(writer, {plan.path: file.encode(text)})
    return text != file.text

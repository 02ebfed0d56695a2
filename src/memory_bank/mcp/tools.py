"""The tools. A model pays for every byte of these definitions in every conversation."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import BadUsage
from memory_bank.commands import done, note, search, show, start, task, task_add, task_edit, tasks
from memory_bank.commands.result import Result

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
INTEGER = {"type": "integer"}
BOOLEAN = {"type": "boolean"}


class Parameter(NamedTuple):
    keyword: str  # the command's name for it
    schema: dict[str, Any] = TEXT
    is_list: bool = False  # for the command, whatever the schema asks of the model


class Tool(NamedTuple):
    description: str
    command: Callable[..., Result[Any]]
    parameters: dict[str, Parameter]  # by the model's name for each
    required: tuple[str, ...] = ()
    writes: bool = False


def _one_of(*choices: str) -> dict[str, Any]:
    """Some providers reject every request while an enum lacks its type."""
    return {**TEXT, "enum": list(choices)}


def _task(
    ws: Workspace,
    action: str,
    id: str = "",
    text: str = "",
    plan: str | None = None,
    stage: str | None = None,
    after: Sequence[str] = (),
    priority: int | None = None,
) -> Result[Any]:
    typed_priority = None if priority is None else str(priority)
    if action == "add":
        return task_add.run(ws, text, plan=plan, stage=stage, after=after, priority=typed_priority)
    if action == "edit":
        return task_edit.run(ws, id, text, after=after, priority=typed_priority)
    return task.run(ws, action, [id])


TOOLS = {
    "start": Tool(
        "Read first: hard rules, where work stopped, the plan.",
        start.run,
        {"topic": Parameter("topic")},
    ),
    "search": Tool(
        "Find decisions, obstacles, docs and commits, before a change.",
        search.run,
        {
            "query": Parameter("query"),
            "type": Parameter("types", is_list=True),
            "limit": Parameter("limit", INTEGER),
        },
        required=("query",),
    ),
    "show": Tool(
        "One record in full.",
        show.run,
        {"id": Parameter("name")},
        required=("id",),
    ),
    "note": Tool(
        "Save one fact that the code cannot tell; never a secret. about: paths or globs. code: PATH::SYMBOL. "
        "keys: other words for it. supersedes: an outdated record's ID.",
        note.run,
        {
            "title": Parameter("title"),
            "text": Parameter("text"),
            "type": Parameter("kind", _one_of(*RECORD_TYPES)),
            "tags": Parameter("tags"),
            "keys": Parameter("keys"),
            "about": Parameter("about", TEXTS, is_list=True),
            "code": Parameter("code", TEXTS, is_list=True),
            "supersedes": Parameter("supersedes", is_list=True),
            "scope": Parameter("scope", _one_of("private", "global")),
        },
        required=("title",),
        writes=True,
    ),
    "tasks": Tool("List open tasks.", tasks.run, {"ready": Parameter("only_ready", BOOLEAN)}),
    "task": Tool(
        "Take the next ready task, add one (plan: ID or active) or change one. priority: 0 first.",
        _task,
        {
            "action": Parameter("action", _one_of("next", "add", "edit", "done", "doing", "open", "skip")),
            "id": Parameter("id"),
            "text": Parameter("text"),
            "plan": Parameter("plan"),
            "stage": Parameter("stage"),
            "after": Parameter("after", TEXTS, is_list=True),
            "priority": Parameter("priority", INTEGER),
        },
        required=("action",),
        writes=True,
    ),
    "done": Tool(
        "Close the work: what changed, and the next concrete step.",
        done.run,
        {
            "summary": Parameter("summary"),
            "next": Parameter("next_step"),
            "tasks": Parameter("tasks", TEXTS, is_list=True),
            "lessons": Parameter("lessons", TEXTS, is_list=True),
            "continues": Parameter("continues", is_list=True),
        },
        required=("summary",),
        writes=True,
    ),
}


def schema(tool: Tool) -> dict[str, Any]:
    properties = {name: parameter.schema for name, parameter in tool.parameters.items()}
    described: dict[str, Any] = {"type": "object", "properties": properties | {"project": TEXT}}
    if tool.required:
        described["required"] = list(tool.required)
    return described


def options_for(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """The command's keyword arguments, from the model's."""
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in tool.required:
        if name not in given:
            raise BadUsage(f"{name} is missing.")
    options = {}
    for name, value in given.items():
        if name not in tool.parameters:
            known = ", ".join(schema(tool)["properties"])
            raise BadUsage(f"There is no argument {name!r}. Choose from {known}.")
        parameter = tool.parameters[name]
        options[parameter.keyword] = _checked(name, value, parameter)
    return options


def _checked(name: str, value: Any, parameter: Parameter) -> object:
    if choices := parameter.schema.get("enum"):
        if value not in choices:
            raise BadUsage(f"{name} must be {' or '.join(choices)}.")
        return value
    if parameter.schema == BOOLEAN:
        if not isinstance(value, bool):
            raise BadUsage(f"{name} must be true or false.")
        return value
    if parameter.schema == INTEGER:
        least = 0 if name == "priority" else 1
        if type(value) is not int or not least <= value < 1000:
            raise BadUsage(f"{name} must be a valid integer.")
        return value
    # Models often give one text for a list, or the reverse.
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise BadUsage(f"{name} must be a valid {parameter.schema['type']}.")
    return texts if parameter.is_list else ",".join(texts)

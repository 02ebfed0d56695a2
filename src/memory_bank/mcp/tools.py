"""The tools. A model pays for every byte of these definitions in every conversation."""

from collections.abc import Callable
from typing import Any, NamedTuple

from memory_bank.bank.model import RECORD_TYPES
from memory_bank.base.errors import BadUsage
from memory_bank.commands import done, note, search, show, start, task, tasks
from memory_bank.commands.result import Result

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}


class Tool(NamedTuple):
    description: str
    command: Callable[..., Result[Any]]
    # By the model's name for it: the command's name for it, and its schema.
    parameters: dict[str, tuple[str, dict[str, Any]]]
    required: tuple[str, ...] = ()
    writes: bool = False


TOOLS = {
    "start": Tool(
        "The project's brief: hard rules, where work stopped, the plan. Read it first.",
        start.run,
        {"topic": ("topic", TEXT)},
    ),
    "search": Tool(
        "Find saved decisions, obstacles and notes. Use it before changing a module.",
        search.run,
        {"query": ("query", TEXT), "type": ("types", TEXT), "limit": ("limit", {"type": "integer"})},
        ("query",),
    ),
    "show": Tool(
        "One record in full, by an ID from start or search.", show.run, {"id": ("name", TEXT)}, ("id",)
    ),
    "note": Tool(
        "Save one fact that the code cannot tell; never a secret. code: PATH[::SYMBOL]. "
        "supersedes: an outdated record's ID.",
        note.run,
        {
            "title": ("title", TEXT),
            "text": ("text", TEXT),
            "type": ("kind", {"enum": list(RECORD_TYPES)}),
            "tags": ("tags", TEXT),
            "code": ("code", TEXTS),
            "supersedes": ("supersedes", TEXT),
            "scope": ("scope", {"enum": ["private", "global"]}),
        },
        ("title",),
        writes=True,
    ),
    "tasks": Tool("List the open tasks.", tasks.run, {}),
    "task": Tool(
        "Add a task (text), or change one's state (id).",
        lambda ws, action, id="", text="": task.run(ws, action, [text if action == "add" else id]),
        {
            "action": ("action", {"enum": ["add", "done", "doing", "open", "skip"]}),
            "id": ("id", TEXT),
            "text": ("text", TEXT),
        },
        ("action",),
        writes=True,
    ),
    "done": Tool(
        "Close the work: what changed, and the next concrete step for whoever follows.",
        done.run,
        {
            "summary": ("summary", TEXT),
            "next": ("next_step", TEXT),
            "tasks": ("tasks", TEXTS),
            "lessons": ("lessons", TEXTS),
        },
        ("summary",),
        writes=True,
    ),
}
LISTS = ("types", "code", "supersedes", "tasks", "lessons")


def schema(tool: Tool) -> dict[str, Any]:
    properties = {name: each for name, (_, each) in tool.parameters.items()} | {"project": TEXT}
    return {"type": "object", "properties": properties} | (
        {"required": list(tool.required)} if tool.required else {}
    )


def options_for(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """The command's arguments. Models often give one text for a list, or the reverse, and that is
    accepted."""
    if missing := [name for name in tool.required if arguments.get(name) is None]:
        raise BadUsage(f"{missing[0]} is missing.")
    options = {}
    for name, value in ((name, value) for name, value in arguments.items() if value is not None):
        if name not in tool.parameters:
            raise BadUsage(
                f"There is no argument {name!r}. Choose from {', '.join(schema(tool)['properties'])}."
            )
        target, wanted = tool.parameters[name]
        items = value if isinstance(value, list) else [value]
        if wanted.get("type") == "integer":
            valid = type(value) is int and 0 < value < 1000
        else:
            valid = (
                value in wanted["enum"] if "enum" in wanted else all(isinstance(each, str) for each in items)
            )
        if not valid:
            raise BadUsage(
                f"{name} must be {' or '.join(wanted.get('enum', ())) or 'a valid ' + wanted['type']}."
            )
        options[target] = items if target in LISTS else ",".join(value) if isinstance(value, list) else value
    return options

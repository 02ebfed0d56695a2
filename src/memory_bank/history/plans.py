"""An agent's to-do list and the plans that it proposes, followed from one record to the next."""

import re
from collections.abc import Iterable

from memory_bank.base.light_typing import Literal, TypedDict
from memory_bank.history.events import Cursor, Event, Record, Todo

MOST_ITEMS = 100
MOST_ITEM_CHARACTERS = 500
MOST_PLAN_CHARACTERS = 20_000
STATES: dict[str, Literal["doing", "done"]] = {"in_progress": "doing", "completed": "done", "done": "done"}
DROPPED = ("cancelled", "canceled", "deleted")
# What Claude Code and Codex send in the user's name when the user accepts a plan.
CARRIES_A_PLAN = (
    r"(?:Implement the following plan:|PLEASE IMPLEMENT THIS PLAN:"
    r"|A previous agent produced the plan below.*)\n"
)
AFTER_THE_PLAN = "If you need specific details from before exiting plan mode"
ASSENT = r"(?:yes|yep|yeah|ok|okay|sure|great|lgtm|looks good|approved|go ahead|go|proceed|do it)"
GO_AHEAD = rf"\W*(?:(?:{ASSENT}|please|now|and|let'?s)\W+)*"
IMPLEMENT = r"(?:implement|execute|apply|carry out|proceed with|go ahead with)"


class Item(TypedDict):
    """A to-do, or a change to one. What a call leaves out is empty."""

    id: str
    text: str
    status: str


def items(given: Iterable[Record]) -> list[Item]:
    from memory_bank.base.redact import clean

    def field(item: Record, *keys: str) -> str:
        value = next((item[key] for key in keys if item.get(key)), "")
        return clean(str(value)[:MOST_ITEM_CHARACTERS])

    return [
        Item(
            id=field(item, "id", "taskId"),
            text=field(item, "content", "step", "subject"),
            status=field(item, "status"),
        )
        for item in given
    ][:MOST_ITEMS]


def replace_todos(cursor: Cursor, todos: list[Item]) -> Event:
    kept = [item for item in todos if item["text"] and item["status"] not in DROPPED][-MOST_ITEMS:]
    cursor["todos"] = kept
    return Event("todos", todos=[Todo(STATES.get(item["status"], "open"), item["text"]) for item in kept])


def change_todos(cursor: Cursor, changes: list[Item], output: str) -> list[Event]:
    """A new item without an ID gets the one that the tool's output names."""
    before: list[Item] = cursor.get("todos", [])
    todos = [item.copy() for item in before]
    for change in changes:
        numbered = re.search(r"#(\w+)", output)
        name = change["id"] or (numbered[1] if numbered else "")
        if known := next((item for item in todos if name and item["id"] == name), None):
            known["text"] = change["text"] or known["text"]
            known["status"] = change["status"] or known["status"]
        elif change["text"]:
            todos.append(Item(id=name, text=change["text"], status=change["status"]))
    return [] if todos == before else [replace_todos(cursor, todos)]


def approved(proposed: str, output: str) -> list[Event]:
    """The tool's output repeats the plan, with any changes that the user made to it."""
    repeated = re.search(r"(?s)## Approved Plan[^\n]*\n(.+)", output)
    text = (repeated[1] if repeated else proposed).strip()
    return [Event("plan", text)] if text else []


def propose(cursor: Cursor, plan: str) -> None:
    """Keep a plan until the user has answered it."""
    from memory_bank.base.redact import clean

    cursor["proposed"] = {"text": clean(plan[:MOST_PLAN_CHARACTERS]), "is_last_word": True}


def accept(cursor: Cursor, time: float) -> list[Event]:
    """The plan that was last proposed, which the user has now approved."""
    proposed = cursor.pop("proposed", None)
    return [Event("plan", proposed["text"], time)] if proposed and proposed["text"] else []


def with_plan(cursor: Cursor, said: Event) -> list[Event]:
    """A user's message, after the plan that it carries or approves."""
    if preamble := re.match(CARRIES_A_PLAN, said.text):
        cursor.pop("proposed", None)
        plan = said.text[preamble.end() :].partition(AFTER_THE_PLAN)[0].strip()
        return [said._replace(kind="plan", text=plan), said._replace(text="Implement the plan.")]
    proposed = cursor.get("proposed")
    if not proposed:
        return [said]
    if _approves(said.text[:300], proposed["is_last_word"]):
        return [*accept(cursor, said.time), said]
    proposed["is_last_word"] = False
    return [said]


def _approves(words: str, follows_the_plan: bool) -> bool:
    """Once the talk has moved on, a bare "yes" answers something else."""
    if re.search(rf"(?m)^{GO_AHEAD}{IMPLEMENT} (?:the|this|that|your) (?:\w+ )?plan\b", words, re.I):
        return True
    bare = rf"{GO_AHEAD}(?:{ASSENT}|{IMPLEMENT}(?: it| this| that)?)(?:\W+(?:please|now))?\W*"
    return follows_the_plan and bool(re.fullmatch(bare, words, re.I))

"""Tool calls and their results as events. Clients name their tools and arguments much alike."""

import re

from memory_bank.base.light_typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict
from memory_bank.history import plans, questions
from memory_bank.history.events import Cursor, Event, Record, blocks, table

if TYPE_CHECKING:
    from typing import NotRequired

CallKind = Literal["command", "poll", "edit", "question", "plan", "todos", "todo changes"]

# Names are in lower case, without the prefix of an MCP server. Other tools say nothing about the work.
TOOLS: dict[CallKind, str] = {
    "command": "bash shell powershell exec exec_command shell_command run_terminal_cmd execute_command "
    "run_shell_command",
    "poll": "write_stdin taskoutput bashoutput read_bash read_powershell",
    "edit": "edit write multiedit notebookedit editor strreplace apply_patch applypatch patch edit_file "
    "write_to_file replace_in_file write_file notebook_edit create",
    "question": "askuserquestion request_user_input question ask_question ask_followup_question "
    "ask_user_question ask_user",
    "plan": "exitplanmode exit_plan_mode",
    "todos": "todowrite todo_write update_plan",
    "todo changes": "taskcreate taskupdate",
}
KINDS = {name: kind for kind, names in TOOLS.items() for name in names.split()}
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
PROCESS_KEYS = ("session_id", "task_id", "bash_id", "shellId")
MOST_WAITING = 50
MOST_CHARACTERS = 20_000


class Call(TypedDict):
    """As much of a call as its events need."""

    kind: CallKind
    texts: list[str]  # commands, paths, questions, a plan, or the process that is polled
    items: "NotRequired[list[plans.Item]]"
    meanings: "NotRequired[list[dict[str, str]]]"  # for each question, what each choice's label stands for


class Result(NamedTuple):
    time: float = 0.0
    failed: bool | None = None
    output: str = ""
    id: str = ""
    process: str = ""  # the client's name for a command that is still running


def events_of(cursor: Cursor, name: object, arguments: object, result: Result) -> list[Event]:
    """For formats that hold a call and its result together, or no results."""
    return finish(cursor, call_of(name, arguments), result)


def await_result(cursor: Cursor, call_id: object, name: object, arguments: object) -> None:
    if call := call_of(name, arguments):
        keep(cursor, call_id, call)


def with_result(cursor: Cursor, call_id: object, result: Result) -> list[Event]:
    return finish(cursor, take(cursor, call_id), result)


def keep(cursor: Cursor, call_id: object, call: Call) -> None:
    """Keep a call until its result is read, which may be in a later run."""
    from memory_bank.base.redact import clean

    calls = cursor.setdefault("calls", {})
    calls[str(call_id)] = call | {"texts": [clean(text[:MOST_CHARACTERS]) for text in call["texts"]]}
    if len(calls) > MOST_WAITING:
        del calls[next(iter(calls))]


def take(cursor: Cursor, call_id: object) -> Call | None:
    call: Call | None = cursor.get("calls", {}).pop(str(call_id), None)
    return call


def call_of(name: object, arguments: object) -> Call | None:
    tool = str(name).lower()
    if re.search("memory.bank[_-]+done$", tool):
        return Call(kind="command", texts=["memory-bank done"])
    given = table(arguments)
    kind = KINDS.get(tool)
    if tool.endswith("__askuserquestion"):  # apps that drive a client bring their own
        kind = "question"
    match kind:
        case "command":
            command = command_text(given.get("command") or given.get("cmd"))
            if re.match(r"\s*apply_?patch\b", command):
                return Call(kind="edit", texts=_patched(command))
            return Call(kind=kind, texts=[command])
        case "poll":
            return Call(kind=kind, texts=[str(given[key]) for key in PROCESS_KEYS if key in given])
        case "edit":
            return Call(kind=kind, texts=_edited(given, arguments))
        case "question":
            asked = blocks(given.get("questions")) or [given]
            texts = [str(question.get("question") or "") for question in asked]
            return Call(kind=kind, texts=texts, meanings=[_meanings(question) for question in asked])
        case "plan":
            return Call(kind=kind, texts=[str(given.get("plan") or "")])
        case "todos":
            return _todo_call(given)
        case "todo changes":
            return Call(kind=kind, texts=[], items=plans.items([given]))
    return None


def _meanings(question: Record) -> dict[str, str]:
    from memory_bank.base.redact import clean

    choices = [choice for choice in blocks(question.get("options")) if choice.get("description")]
    return {clean(str(choice.get("label"))): clean(str(choice["description"])[:300]) for choice in choices}


def command_text(command: object) -> str:
    if not isinstance(command, list):
        return str(command or "")
    runs_a_shell = command[1:2] in (["-lc"], ["-c"], ["-Command"])
    return str(command[-1]) if runs_a_shell else " ".join(map(str, command))


def _edited(given: Record, arguments: object) -> list[str]:
    paths = [str(given[key]) for key in PATH_KEYS if given.get(key)]
    patch = (given.get("patchText") or given.get("patch") or given.get("input")) if given else arguments
    return paths + _patched(str(patch))


def _patched(patch: str) -> list[str]:
    return re.findall(r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$", patch)


def _todo_call(given: Record) -> Call | None:
    for key in ("todos", "newTodos", "plan"):
        if isinstance(given.get(key), list):
            kind: CallKind = "todo changes" if given.get("merge") else "todos"
            return Call(kind=kind, texts=[], items=plans.items(blocks(given[key])))
    return None


def finish(cursor: Cursor, call: Call | None, result: Result) -> list[Event]:
    """The events of a call, now that its result is known."""
    if call is None:
        return []
    if call["kind"] == "command":
        return _commands(cursor, call, result)
    if call["kind"] == "poll":
        return _polled(cursor, call, result)
    if result.failed:
        return []
    match call["kind"]:
        case "edit":
            found = [Event("edit", path) for path in call["texts"]]
        case "question":
            answers = questions.answers_in(result.output, call["texts"])
            found = questions.answered(
                call["texts"], questions.spelled_out(answers, call.get("meanings", []))
            )
        case "plan":
            found = plans.approved(call["texts"][0], result.output)
        case "todos":
            found = [plans.replace_todos(cursor, call["items"])]
        case _:
            found = plans.change_todos(cursor, call["items"], result.output)
    return [event._replace(time=result.time, id=result.id) for event in found]


def _commands(cursor: Cursor, call: Call, result: Result) -> list[Event]:
    if result.process:
        keep(cursor, f"process {result.process}", call)
    failed = None if result.process else result.failed
    ran = Event("command", time=result.time, failed=failed, output=result.output, id=result.id)
    return [ran._replace(text=command, is_running=bool(result.process)) for command in call["texts"]]


def _polled(cursor: Cursor, poll: Call, result: Result) -> list[Event]:
    """A command that was left running is told again once its exit status is known."""
    if not poll["texts"] or result.failed is None:
        return []
    return with_result(cursor, f"process {poll['texts'][0]}", result)

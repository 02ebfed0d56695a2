"""Running one reader in process, on transcripts in a throwaway home folder."""

import json

from support import write

from memory_bank.history.events import Search


def append(path, *records):
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    return write(path, before + "".join(json.dumps(record) + "\n" for record in records))


def found(reader, home):
    def unreadable(path, why):
        raise AssertionError(f"{path}: {why}")

    env = {"HOME": str(home), "USERPROFILE": str(home)}
    [transcript] = reader.find(Search(env, roots=[], since=0, recorded={}, unreadable=unreadable))
    return transcript


def read(reader, home, cursor=None):
    """The new events in short. The cursor goes through JSON, as it does between runs."""
    cursor = {} if cursor is None else cursor
    events = [short(event) for event in reader.read(found(reader, home), cursor) if event.kind != "branch"]
    cursor.update(json.loads(json.dumps(cursor)))
    return events


def short(event):
    match event.kind:
        case "command":
            return "command", event.text, event.failed, event.output
        case "answer":
            return "answer", event.output, event.text
        case "todos":
            return "todos", {todo.text: todo.state for todo in event.todos}
    return (event.kind, event.text) if event.text else event.kind

"""Transcripts for tests: made-up ones in Claude Code's format, and real clients' moved into a project."""

import json
import re
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from support import write

FIXTURES = Path(__file__).with_name("transcripts")
ERROR = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'psycopg2'"
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def slug(folder):
    return re.sub("[^A-Za-z0-9]", "-", str(folder))


def claude_lines(folder, steps, ago=60, session=None, branch="main", scripted=False):
    """A step is the user's text, or one of:

    ("say", text), ("edit", path), ("pass", command[, output]), ("fail", command, output),
    ("queued", text), ("todos", {text: "pending" | "in_progress" | "completed"}), ("plan", text),
    ("answer", question, answer), ("refuse", command[, the user's words]), ("interrupt",), ("compact",),
    ("tool", name, input, output[, is_error]).
    """
    shared = {
        "timestamp": datetime.fromtimestamp(time.time() - ago, UTC).isoformat(),
        "cwd": str(folder),
        "gitBranch": branch,
        "entrypoint": "sdk-cli" if scripted else "cli",
    }
    if session:
        shared["sessionId"] = session
    for step in steps:
        for record in claude_records(step):
            yield json.dumps({"uuid": str(uuid.uuid4())} | shared | record) + "\n"


def claude_records(step):
    match step:
        case str():
            return [claude_message("user", step)]
        case "say", text:
            return [claude_message("assistant", [{"type": "text", "text": text}])]
        case "queued", text:
            queued = {"type": "queued_command", "prompt": text, "commandMode": "prompt"}
            return [{"type": "attachment", "attachment": queued}]
        case ("interrupt",):
            return [claude_message("user", [{"type": "text", "text": "[Request interrupted by user]"}])]
        case ("compact",):
            summary = claude_message("user", "This session is being continued from a previous conversation.")
            return [{"type": "system", "subtype": "compact_boundary"}, summary | {"isCompactSummary": True}]
    return claude_call(*_as_call(step))


def _as_call(step):
    match step:
        case "edit", path:
            return "Edit", {"file_path": path}, ""
        case "pass", command, *output:
            return "Bash", {"command": command}, "".join(output)
        case "fail", command, *output:
            return "Bash", {"command": command}, "Exit code 1\n" + "".join(output), True
        case "refuse", command, *words:
            reason = f" To tell you how to proceed, the user said:\n{words[0]}" if words else ""
            return "Bash", {"command": command}, REFUSAL + reason, True
        case "todos", todos:
            items = [{"content": text, "status": status} for text, status in todos.items()]
            return "TodoWrite", {"todos": items}, "Todos have been modified successfully."
        case "plan", text:
            return "ExitPlanMode", {"plan": text}, "User has approved your plan."
        case "answer", question, answer:
            output = f'User has answered your questions: "{question}"="{answer}". You can now continue.'
            return "AskUserQuestion", {"questions": [{"question": question}]}, output
        case "tool", *call:
            return call
    raise ValueError(f"not a step: {step}")


def claude_message(role, content):
    return {"type": role, "message": {"role": role, "content": content}}


def claude_call(name, given, output, is_error=False):
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": is_error}
    return [
        claude_message("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": given}]),
        claude_message("user", [result]),
    ]


def converse(project, *steps, ago=60, folder=None, session=None, branch="main", scripted=False):
    folder = folder or project.root
    session = session or str(uuid.uuid4())
    path = project.home / ".claude/projects" / slug(folder) / f"{session}.jsonl"
    return write(path, "".join(claude_lines(folder, steps, ago, session, branch, scripted)))


def place(project, fixture):
    """Put a real client's log where that client would have, had it run in the project."""
    client, source = fixture.split("/")[0], FIXTURES / fixture
    targets = {
        "claude-code": f".claude/projects/{slug(project.root)}/{source.name}",
        "codex": f".codex/sessions/2026/12/25/{source.name}",
        "pi": f".pi/agent/sessions/-{slug(project.root)}--/{source.name}",
        "codebuddy": f".codebuddy/projects/{slug(project.root).strip('-')}/{source.name}",
        "qwen-code": f".qwen/projects/{slug(project.root)}/chats/{source.name}",
        "copilot": f".copilot/session-state/{source.name}",
        "cline": f".cline/data/sessions/{source.name}",
    }
    target = project.home / targets.get(client, f".local/share/{client}/{client}.db")
    for file in source.iterdir() if source.is_dir() else [source]:
        text = file.read_text(encoding="utf-8").replace("/home/dev/shop", project.root.as_posix())
        if file.suffix == ".sql":
            target.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(target)) as db:
                db.executescript(f"PRAGMA journal_mode = WAL; {text}")
        else:
            write(target / file.name if source.is_dir() else target, text)


def conversations(project):
    return [
        project.json("show", hit["id"])["text"]
        for hit in project.json("list", "--type", "conversation")["hits"]
    ]

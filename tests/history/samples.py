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


def slug(folder):
    return re.sub("[^A-Za-z0-9]", "-", str(folder))


def claude_lines(folder, steps, ago=60):
    """A step is the user's text, ("say", text), ("edit", path), ("pass", command) or ("fail", command,
    output)."""
    when = time.time() - ago

    def record(role, content):
        stamp = datetime.fromtimestamp(when, UTC).isoformat()
        fields = {
            "type": role,
            "uuid": str(uuid.uuid4()),
            "timestamp": stamp,
            "cwd": str(folder),
            "gitBranch": "main",
        }
        return json.dumps(fields | {"message": {"role": role, "content": content}}) + "\n"

    for step in steps:
        if isinstance(step, str):
            yield record("user", step)
        elif step[0] == "say":
            yield record("assistant", [{"type": "text", "text": step[1]}])
        else:
            name, key = ("Edit", "file_path") if step[0] == "edit" else ("Bash", "command")
            output = "Exit code 1\n" * (step[0] == "fail") + "".join(step[2:])
            yield record(
                "assistant", [{"type": "tool_use", "id": "t", "name": name, "input": {key: step[1]}}]
            )
            yield record(
                "user",
                [
                    {
                        "type": "tool_result",
                        "tool_use_id": "t",
                        "content": output,
                        "is_error": step[0] == "fail",
                    }
                ],
            )


def converse(project, *steps, ago=60, folder=None):
    folder = folder or project.root
    path = project.home / ".claude/projects" / slug(folder) / f"{uuid.uuid4()}.jsonl"
    return write(path, "".join(claude_lines(folder, steps, ago)))


def place(project, fixture):
    """Put a real client's log where that client would have, had it run in the project."""
    client, source = fixture.split("/")[0], FIXTURES / fixture
    targets = {
        "claude-code": f".claude/projects/{slug(project.root)}/{source.name}",
        "codex": f".codex/sessions/2026/12/25/{source.name}",
        "pi": f".pi/agent/sessions/-{slug(project.root)}--/{source.name}",
        "codebuddy": f".codebuddy/projects/{slug(project.root).strip('-')}/{source.name}",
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

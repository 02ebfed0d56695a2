"""Chats and past sessions, for the tests of threads."""

import json
import os
import time
from datetime import UTC, datetime

from history.samples import converse

DAY = 86_400


def chat(project, *steps, ago=60, folder=None, **fields):
    """A Claude Code transcript whose every record has these fields, such as gitBranch."""
    path = converse(project, *steps, ago=ago, folder=folder)
    records = [json.loads(line) | fields for line in path.read_text().splitlines()]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def shell_of(project, transcript):
    return project.having(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=transcript.stem)


def past_session(project, title, step="", ago=DAY, **fields):
    """A session file as a pull would bring it. With `author=""`, as the first release wrote them."""
    created = datetime.fromtimestamp(time.time() - ago, UTC).isoformat()
    usual = {"id": f"s{os.urandom(4).hex()}", "type": "session", "created": created}
    header = usual | {"author": "dev", "branch": "main"} | fields
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in header.items() if value)
    body = f"\n## Next\n\n{step}\n" if step else ""
    project.write(f".memory-bank/sessions/{header['id']}.md", f"---\n{lines}---\n\n# {title}\n{body}")
    return header["id"]


def topics(project, *topic):
    return [thread["topic"] for thread in project.json("start", *topic)["threads"]]

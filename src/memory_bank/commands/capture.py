"""`capture`: keep evidence from this project's conversations in every client, in the private bank."""

from typing import TypedDict

from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import counted
from memory_bank.commands.result import Result
from memory_bank.review.candidates import redraft
from memory_bank.review.capture import capture

MOST_PROBLEMS = 10


class Capture(TypedDict):
    captured: int
    unchanged: int
    path: str
    candidates: int
    problems: list[dict[str, str]]


def run(ws: Workspace) -> Result[Capture]:
    ws.require_bank()
    if load_settings(ws).auto_capture == "off":
        raise Refusal("Capture is turned off (auto_capture, or MB_AUTO_CAPTURE). Set it to auto or strict.")
    done = capture(ws)
    data = Capture(
        captured=len(done.paths),
        unchanged=len(done.unchanged),
        path=ws.private.path("conversations"),
        candidates=redraft(ws),
        problems=[{"path": path, "message": message} for path, message in done.problems],
    )
    return Result(data, _text(data))


def _text(data: Capture) -> str:
    if data["captured"]:
        lines = [f"Captured {counted(data['captured'], 'conversation')} (private): {data['path']}"]
    else:
        lines = ["Nothing new to capture."]
    for problem in data["problems"][:MOST_PROBLEMS]:
        lines.append(f"Could not read all of {problem['path']}: {problem['message']}.")
    if data["candidates"]:
        lines.append(f"{counted(data['candidates'], 'candidate')} to review: `memory-bank reconcile`")
    return "\n".join(lines)

"""What is kept of a conversation. It is JSON, of bounded size, and all its text is redacted."""

from memory_bank.base.light_typing import Literal, TypedDict

Verdict = Literal["passed", "failed", "unknown"]


class Said(TypedDict):
    text: str
    time: float
    key: str  # the same in every fork and copy of the conversation


class Remark(Said):
    """A request to remember something, or a correction."""

    context: str  # what the request may point at, or what the agent had been doing
    turn: int


class Message(TypedDict):
    """One of the user's."""

    text: str
    question: str  # the agent's, where the message makes no sense without it
    typed: bool  # False for a choice among the agent's options
    interrupted: bool  # the user had just stopped the agent


class Failure(Said):
    error: str
    files: list[str]  # changed since
    ran: list[str]  # since, and did not fail
    passed: str  # the command that passed in the end
    is_test: bool  # or lint, types or a build
    turn: int  # of its last run
    overtaken: bool  # something that ran later makes it doubtful that it would still fail
    error_now: str  # at its last run
    edited: bool  # since its last run
    later_commands: int


class TestRun(TypedDict):
    command: str
    verdict: Verdict
    error: str
    edited: bool  # since
    turn: int


class Evidence(TypedDict):
    asked: list[Message]  # oldest first
    turn: int  # how many messages the user has sent, those no longer kept included
    topic: str  # the first request since the last `done`
    slash_command: str  # becomes a request if the agent acts on it; the client's own commands do not
    interrupted: bool
    before: str  # the agent's last words before the user's latest request
    findings: list[str]  # the agent's words since
    steps_since_words: int  # commands, edits and messages since the agent last spoke
    steps: list[str]  # the last few of those that changed or tried something
    todos: list[list[str]]  # state and text
    todos_turn: int
    plan: str
    plan_turn: int
    doing: str  # the agent's last step: "ran …", "tried …", "edited …" or "said …"
    rules: list[Said]
    requests: list[Remark]
    corrections: list[Remark]
    failures: list[Failure]
    last_test: TestRun | None
    files: list[str]  # since the last `done`, the latest last
    commits: list[str]
    all_committed: bool  # no edit has followed the last commit
    pull_request: str
    branch: str
    started: float
    ended: float
    days: list[str]
    closed: bool
    scripted: bool
    has_gap: bool
    skipped: int


def no_evidence() -> Evidence:
    return Evidence(
        asked=[],
        turn=0,
        topic="",
        slash_command="",
        interrupted=False,
        before="",
        findings=[],
        steps_since_words=0,
        steps=[],
        todos=[],
        todos_turn=0,
        plan="",
        plan_turn=0,
        doing="",
        rules=[],
        requests=[],
        corrections=[],
        failures=[],
        last_test=None,
        files=[],
        commits=[],
        all_committed=False,
        pull_request="",
        branch="",
        started=0,
        ended=0,
        days=[],
        closed=False,
        scripted=False,
        has_gap=False,
        skipped=0,
    )


def keep_last(items: list[str], item: str, most: int) -> None:
    """Put the item last, once, and keep only the last few."""
    others = [other for other in items if other != item]
    items[:] = [*others, item][-most:]

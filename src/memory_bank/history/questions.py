"""What a user says through a tool: answers to the agent's questions, and reasons for refusing a call."""

import re

from memory_bank.history.events import Event

UNANSWERED = ("", "Unanswered")
MOST_LABEL_WORDS = 2  # a longer label speaks for itself
REFUSED = (
    "The user doesn't want to",
    "The user rejected permission",
    "The user rejected this tool call",
    "The user dismissed this question",
)
BEFORE_THE_REASON = r"the user said:|with the following feedback:|User feedback:"
AFTER_THE_REASON = "\n\nNote: The user's next message"
# It stands where the user's reason would, but the client wrote it.
WANTS_TO_CLARIFY = "The user wants to clarify these questions"


def refusal(output: str, time: float, key: str = "") -> list[Event]:
    """Nothing unless the output says that the user refused the call."""
    if not output.removeprefix("Error: ").startswith(REFUSED):
        return []
    found = [Event("interrupt", time=time, id=key)]
    if lead_in := re.search(BEFORE_THE_REASON, output):
        reason = output[lead_in.end() :].partition(AFTER_THE_REASON)[0].strip()
        if reason and not reason.startswith(WANTS_TO_CLARIFY):
            found.append(Event("user", reason, time, id=key))
    return found


def answered(questions: list[str], answers: list[str], time: float = 0.0) -> list[Event]:
    return [
        Event("answer", answer, time, output=question)
        for question, answer in zip(questions, answers, strict=False)
        if answer not in UNANSWERED
    ]


def spelled_out(answers: list[str], meanings: list[dict[str, str]]) -> list[str]:
    """A label such as "Hybrid" tells nothing to a reader who never saw the choices."""
    spelled = list(answers)
    for number, (answer, choices) in enumerate(zip(answers, meanings, strict=False)):
        if answer in choices and len(answer.removesuffix("(Recommended)").split()) <= MOST_LABEL_WORDS:
            spelled[number] = f"{answer}: {choices[answer]}"
    return spelled


def answers_in(output: str, questions: list[str]) -> list[str]:
    """In the order of the questions, from any of the ways in which clients tell them to the model."""
    if output.startswith(("User selected: ", "User responded: ")):
        return [output.partition(": ")[2].strip()]
    if '"="' in output:
        return [_quoted_answer(output, question) for question in questions]
    if output.startswith("User responses:"):
        return [answer.strip() for answer in re.split(r"(?m)^\d+\. ", output)[1:]]
    if " → " in output:
        return [output.partition(f"{question} → ")[2].partition("\n")[0] for question in questions]
    return []


def _quoted_answer(output: str, question: str) -> str:
    """From `"QUESTION"="ANSWER", "QUESTION"="ANSWER". You can…`, in which quotes are not escaped."""
    after = output.partition(f'"{question}"="')[2]
    answer = re.match(r'(?s)(.*?)"(?:, "[^\n]*?"="|\. [A-Z][^"]*\Z| selected | user notes: |\.?\s*\Z)', after)
    return answer[1] if answer else ""

"""The user's replies to questions that an agent asked through a tool."""

import re

from memory_bank.history.events import Event

UNANSWERED = ("", "Unanswered")


def answered(questions: list[str], answers: list[str]) -> list[Event]:
    return [
        Event("answer", answer, output=question)
        for question, answer in zip(questions, answers, strict=False)
        if answer not in UNANSWERED
    ]


def answers_in(output: str, questions: list[str]) -> list[str]:
    """In the order of the questions, from any of the ways in which clients tell them to the model."""
    if '"="' in output:
        return [_quoted_answer(output, question) for question in questions]
    if output.startswith("User responses:"):
        return [answer.strip() for answer in re.split(r"(?m)^\d+\. ", output)[1:]]
    return []


def _quoted_answer(output: str, question: str) -> str:
    """From `"QUESTION"="ANSWER", "QUESTION"="ANSWER". You can…`, in which quotes are not escaped."""
    after = output.partition(f'"{question}"="')[2]
    answer = re.match(r'(?s)(.*?)"(?:, "[^\n]*?"="|\. [A-Z][^"]*\Z| selected | user notes: |\.?\s*\Z)', after)
    return answer[1] if answer else ""

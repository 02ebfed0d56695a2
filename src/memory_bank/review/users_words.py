"""The user's earlier messages in a hand-over: in their own words and order, as many as fit."""

import re

from memory_bank.base.markdown import shorten, size
from memory_bank.history import excerpts, speech
from memory_bank.history.record_lines import ANSWERING, Lines, Part, texts_of

HEADING = "The user's earlier words, oldest first; where they differ, the later wins:"
# Each message's allowance. Long ones are cut to the next before any message is left out.
MESSAGE_BYTES = (2000, 900, 500, 300)
QUESTION_BYTES = 110
MOVES_ON = r"(?i)(?:next|skip|done|you decide|up to you|no preference)\b"
RECENT = 3
LEAST_TELLING_BYTES = 30


def earlier_words(lines: Lines, whole: str, room: int) -> list[str]:
    """`whole` is the command that shows them all."""
    messages: Lines = [(part, text) for part, text in lines if part in (Part.SAID, Part.CHOSE)]
    not_kept = sum(
        int(count) for text in texts_of(lines, Part.NOT_KEPT) if (count := text.partition(" ")[0]).isdecimal()
    )

    def footer(left_out: int) -> str:
        return f"{left_out} more of the user's messages are left out: {whole}"

    if not messages or room <= size(footer(9999)):
        return []
    room -= size(f"{HEADING}\n{footer(9999)}\n")
    for allowance in MESSAGE_BYTES:
        bullets = [_bullet(text, allowance) for _, text in messages]
        if sum(size(bullet) + 1 for bullet in bullets) <= room:
            break
    kept = []
    for number in _by_worth(messages):
        room -= size(bullets[number]) + 1
        if room < 0:
            break  # a shorter, older one might be what this one takes back
        kept.append(number)
    shown = [HEADING, *(bullets[number] for number in sorted(kept))] if kept else []
    left_out = len(messages) - len(kept) + not_kept
    return [*shown, footer(left_out)] if left_out else shown


def _bullet(text: str, allowance: int) -> str:
    words, answering, question = text.partition(ANSWERING)
    bullet = f"- {excerpts.request_excerpt(words, allowance)}"
    return f"{bullet}{answering}{shorten(question[:-1], QUESTION_BYTES)})" if answering else bullet


def _by_worth(messages: Lines) -> list[int]:
    """The last few, those that limit the work, the one that began it, then the others; the later first."""
    words = [text.partition(ANSWERING)[0] for _, text in messages]
    latest_first = list(reversed(range(len(messages))))
    typed = [number for number in latest_first if messages[number][0] is Part.SAID]
    limiting = [number for number in latest_first if _sets_a_limit(words[number])]
    telling = [number for number in latest_first if _is_telling(*messages[number])]
    statements = [number for number in telling if not words[number].endswith(("?", "？"))]
    order = [*latest_first[:1], *typed[:RECENT], *limiting, *typed[-1:], *statements, *telling]
    return list(dict.fromkeys([*order, *latest_first]))


def _sets_a_limit(words: str) -> bool:
    is_short_statement = size(words) < 200 and not words.endswith(("?", "？"))
    return speech.constrains(words) or (is_short_statement and speech.gives_value(words))


def _is_telling(part: Part, text: str) -> bool:
    """As opposed to chatter, and to choices that only move the talk on."""
    words, answering, _ = text.partition(ANSWERING)
    if speech.wraps_up(words):
        return False
    if part is Part.CHOSE:
        return not re.match(MOVES_ON, words)
    return bool(answering) or size(words) >= LEAST_TELLING_BYTES

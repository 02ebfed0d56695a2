"""Sentences in which the user tells the agent how to work from now on."""

import re
from collections.abc import Iterator

LEAD_IN = r"(?:(?:please|and|but|also|so|just|oh|ok|note|important|rule|we|you|in this \w+|here)[,:]? )*"
STATES_A_RULE = (
    rf"(?i)^{LEAD_IN}(?:always|never(?! mind)|remember(?! when| how| what)|from now on|(?:do not|"
    r"don't) ever)\b[,:]? \S"
    r"|\b(?:must|should|shall) (?:always|never)\b|[,;] (?:always|never) (?:use|run|keep|call|put|"
    r"write|edit|commit)\b"
    r"|记住|永远|始终|一律|务必|一定要|必须|禁止|绝不|绝对不|千万[不别]|从不|以后(?:都|不要|别)|总是(?:要|先|使用|用)"
)
FORBIDS = r"(?i)\b(?:never|not|don't|avoid|no)\b|不|别|禁止|勿"


def rules_in(words: str) -> Iterator[str]:
    """Sentences that tell the agent how to work from now on. Quoted and pasted text does not count."""
    prose = re.sub(r"(?ms)```.*?(?:```|\Z)|^(?:>|    )[^\n]*", "", words)
    for sentence in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", prose):
        sentence = sentence.strip(" -*\t")
        is_question = sentence.endswith(("?", "？", "吗"))
        if 6 <= len(sentence) <= 300 and not is_question and re.search(STATES_A_RULE, sentence):
            yield sentence


def forbids(rule: str) -> bool:
    """Whether its first clause says not to: "use cents, never floats" does not."""
    pieces = re.split("[,，;；:：]", rule)
    clauses = [piece for piece in pieces if len(piece.split()) > 1 or len(piece.encode()) > 9]
    return bool(re.search(FORBIDS, clauses[0] if clauses else rule))

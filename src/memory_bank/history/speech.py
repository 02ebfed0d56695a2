"""What a person said, apart from what clients and we ourselves put around it."""

import re
from collections.abc import Iterator

from memory_bank.bank.block import without_blocks

MOST_CHARACTERS = 6000
INJECTED = (
    r"system-reminder|hook_context|hook_prompt|skill|environment_(?:details|context)|timestamp|ide_\w+"
    r"|command-message|local-command-\w+|task-notification|bash-std(?:out|err)"
)
OUR_TEXTS = ("# mb: the project's memory", "# Memory bank rules", "The user means `/mb ")
CLIENT_NOTICES = ("[Request interrupted", "This session is being continued", "Base directory for this skill")

LEAD_IN = r"(?:(?:please|and|but|also|so|just|oh|ok|note|important|rule|we|you|in this \w+|here)[,:]? )*"
STATES_A_RULE = (
    rf"(?i)^{LEAD_IN}(?:always|never(?! mind)|remember(?! when| how| what)|from now on|(?:do not|"
    r"don't) ever)\b[,:]? \S"
    r"|\b(?:must|should|shall) (?:always|never)\b|[,;] (?:always|never) (?:use|run|keep|call|put|"
    r"write|edit|commit)\b"
    r"|记住|永远|始终|一律|务必|一定要|必须|禁止|绝不|绝对不|千万[不别]|从不|以后(?:都|不要|别)|总是(?:要|先|使用|用)"
)
FORBIDS = r"(?i)\b(?:never|not|don't|avoid|no)\b|不|别|禁止|勿"


def own_words(text: str) -> str:
    text = without_blocks(text[:200_000])
    if "<" in text:
        text = re.sub(rf"(?s)<({INJECTED})\b[^>]*>.*?(?:</\1>|\Z)", "", text)
        text = re.sub(r"</?(?:user_input|user_query|command-name|command-args|task)\b[^>]*>", " ", text)
    for mark in OUR_TEXTS:
        text = text.partition(mark)[0]
    text = text.strip().removeprefix("The user typed: ")
    return "" if text.startswith(CLIENT_NOTICES) else text[:MOST_CHARACTERS]


def request_in(words: str) -> str:
    """What a prompt asks for. Of our own verbs only `start` and `plan` name work; a client's own name
    none."""
    if ours := re.match(r"(?s)[/$]mb\b\s*(\w*)(.*)", words):
        verb, rest = ours.groups()
        return rest.strip() if verb in ("start", "plan") else ""
    return "" if re.fullmatch(r"/[\w:-]+", words) else words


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

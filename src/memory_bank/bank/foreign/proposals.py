"""What reads as a rule in an instruction file. Words are weak evidence, so a rule is only ever proposed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.foreign.passages import Passage, sentences_in
from memory_bank.bank.guards import Guard, problem_with
from memory_bank.base.markdown import size

LONGEST_WHOLE = 300  # bytes; of a longer passage, only the sentences that give an order are proposed
LONGEST_LISTED = 160  # under "Rules", a longer bullet with no order in it describes something
CLAUSE = r"(?:^\W*|[,;:—–] *|\b(?:and|but|so|also|please|you) )"
NEGATIVE = r"(?:never|do not|don['’]t|must not|avoid)"
COMMANDING = (
    rf"{CLAUSE}(?:never|always|do not|don['’]t)\b|\byou (?:must|should)\b"
    r"|必须|禁止|不要|不得|务必|严禁|必ず|ないこと|никогда|всегда|нельзя|запрещ"
    r"|\b(?:nunca|siempre|sempre|jamais|toujours|niemals|immer)\b"
)
FIRM = rf"(?i){COMMANDING}|\b(?:must|forbidden|prohibited|not allowed)\b"
ORDER = (
    r"(?i)(?:^\W*|: |^(?:if|when|for|in|before|after|at|to)\b[^,]*, )"
    r"(?:use|prefer|avoid|keep|follow|ensure|make sure|only|no|run|write|add|put|update|ask|treat|check|read"
    r"|commit|name|favou?r|document|include|create|place|be|answer|respond|reply|try|call|return|wrap|store)"
    r" (?!cases?\b|commands\b|is\b|are\b)"
    r"|\b(?:please|should|shall|requires|(?:is|are) required|mandatory|only acceptable|ha(?:ve|s) to)\b"
)
RULES_HEADING = (
    r"(?i)\b(?:rules?|conventions?|guidelines?|guardrails?|style|standards?|polic(?:y|ies))$|规[则范]"
)
NEGATIVE_HEADING = (
    r"(?i)\b(?:never|do not|don['’]?ts?|avoid|not to|forbidden|prohibited|anti-?patterns?)\b|禁止"
)
# The order must end here or go on to a reason: "never run `x` on main" forbids less than a guard would.
PLAIN_END = r"(?: (?:directly|by hand|manually|here|files?|folder|directory))*\s*(?:$|[.;!(—–]|, use |- )"
EXCEPTION = r"(?i)\b(?:unless|except|without|if|when|while|until|before|after|during)\b"
DENIED_FILE = (
    rf"(?i){NEGATIVE}:? (?:(?:manually|directly) )?(?:hand-)?(?:edit|modify|change|touch|update|write to)"
    r" (?:(?:the|any|anything|generated|applied|existing|files?|code|migrations?|in|under) )*"
    rf"`([^` ]+)`{PLAIN_END}"
)
DENIED_COMMAND = rf"(?i)(?:{NEGATIVE}|, not):? (run |execute |use )?`([a-z][\w .=:@/-]*)`{PLAIN_END}"
PROGRAMS = "npm npx yarn pnpm bun pip pip3 poetry conda git docker make cargo go sudo rm terraform kubectl"
PLACE = r"(?i)^(?:in|under|for|when\b[\w ]*) `([^` ]+)`[,:]"


class Proposal(NamedTuple):
    text: str
    guards: list[Guard]
    is_firm: bool  # it says never, always or must

    @property
    def denies(self) -> bool:
        return any(guard.kind != "about" for guard in self.guards)


def orders_in(passage: Passage, heading: str, is_example: bool) -> list[str]:
    """Each with the words above it that it needs: "Never:" turns the sense of a whole list.

    Beside a long example, "must" and "use" explain the code, so only an outright command counts.
    """
    sentences = [sentence for sentence in sentences_in(passage.prose) if not sentence.startswith("|")]
    lead = "".join(sentences_in(passage.lead.prose)[-1:]) if passage.lead else ""
    if not lead and passage.is_bullet and re.search(NEGATIVE_HEADING, heading):
        lead = f"{heading.rstrip(':')}:"
    if is_example:
        return [sentence for sentence in sentences if re.search(f"(?i){COMMANDING}", sentence)]
    is_under_rules = bool(re.search(RULES_HEADING, heading))
    is_listed_rule = is_under_rules and passage.is_bullet and size(passage.text) < LONGEST_LISTED
    orders = [sentence for sentence in sentences if _is_order(sentence)]
    is_ordered_above = _is_order(lead) or bool(re.search(NEGATIVE_HEADING, lead))
    if not sentences or not (orders or is_listed_rule or is_ordered_above):
        return []
    whole = " ".join(sentences)
    if size(whole) <= LONGEST_WHOLE and passage.prose.count("\n") < 3 and not _has_many_lines(passage):
        orders = [whole]
    return [f"{lead} {order}".strip() for order in orders or sentences[:1]]


def _has_many_lines(passage: Passage) -> bool:
    """As in a `.cursorrules` that has a rule on each line, and no bullets."""
    return bool(re.search(r"\n(?:[A-Z]|\d+\. )", passage.prose))


def is_firm(order: str) -> bool:
    return bool(re.search(FIRM, re.sub("`[^`]*`", "`code`", order)))


def _is_order(sentence: str) -> bool:
    words = re.sub("`[^`]*`", "`code`", sentence)
    if re.match(r"`code` *[-—–:] ", words):  # it says what a command does
        return bool(re.search(FIRM, words))
    return bool(re.search(FIRM, words) or re.search(ORDER, words))


def proposal_of(order: str, paths: Sequence[str], scope: Sequence[str]) -> Proposal:
    """`paths` are those that the order names, and `scope` is what its whole file applies to."""
    guards = []
    if not re.search(EXCEPTION, order):
        is_history = re.search(r"(?i)applied|existing|migration", order)
        for name in re.findall(DENIED_FILE, order):
            guards += [Guard("edit" if is_history else "path", glob) for glob in _globs(name, paths, scope)]
        if not scope:  # a command's guard holds in the whole project
            guards += _command_guards(order)
    about = list(scope)
    if not about and (place := re.match(PLACE, order)):
        about = _globs(place[1], paths, scope)
    guards += [Guard("about", glob) for glob in about]
    sound = [guard for guard in guards if not problem_with(guard)]
    return Proposal(order, sound, is_firm(order))


def _globs(name: str, paths: Sequence[str], scope: Sequence[str]) -> list[str]:
    """A build's folder may be missing now, so a name with a slash is taken at its word."""
    bare = name.removeprefix("./").strip("/")
    known = [path for path in paths if f"/{path}".endswith(f"/{bare}")]
    if not known and not scope and re.fullmatch(r"[\w.*/-]+", name) and re.search("[/*]", name):
        known = [bare]
    return [f"{path}/**" if name.endswith("/") else path for path in known]


def _command_guards(order: str) -> list[Guard]:
    """A code span is not always a command: "never use `any`" names none."""
    return [
        Guard("command", words)
        for verb, words in re.findall(DENIED_COMMAND, order)
        if verb.lower() in ("run ", "execute ") or words.split()[0] in PROGRAMS.split()
    ]

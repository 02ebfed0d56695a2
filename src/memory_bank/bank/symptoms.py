"""The errors that an obstacle or a lesson tells of, as links by which a command's output finds it.

A link's target is the word to look it up by, and then its words.
"""

import re
from collections.abc import Iterator

from memory_bank.bank.model import Entry, Link, LinkKind
from memory_bank.base.error_words import (
    LONGEST_LINE,
    UNSPACED,
    as_phrase,
    codes_in,
    is_particular,
    length_of,
    rarest,
    says_what_is_wrong,
    sounds_wrong,
    words_of,
)

MOST_LINKS = 300
LONGEST_MESSAGE = 24  # in words
QUOTED = r"""``(.+?)``|`([^`]+)`|"([^"]+)"|“([^”]+)”|「([^」]+)」|(?<!\w)'([^']+ [^']+)'(?!\w)"""
# Source code has the words of errors too, and tracebacks show it.
SOURCE = (
    r"(?:raise|throw|return|except|catch|if|def|class|import|from|assert|await|const|with)\b.*[(:=.]"
    r"|[#/*@}]|.*(?:[{(\[;,]$| :?= |=>)|[\w.]+\(.*\)$"
)
# What a title says before the error, and after it.
LEAD_IN = (
    r"(?i)\b(?:(?:fail|crash|die|exit|abort|break|error)(?:s|e?d|es|ing)?\b(?: [\w ]*?with\b|(?<!error):)"
    r"|throws|raises|says|reports|prints|gives)|报错|提示|失败[：:]"
)
CIRCUMSTANCE = r"(?i) (?:when|after|because|unless|until|if|while|under|during|means|[—–→-]|->) |; |[，；]"
# Where a message may end within a sentence.
BREAK = (
    rf"{CIRCUMSTANCE}| (?:in|on|at|for|from|with|without|and|but|so|is|was|comes|appears|happens|errors?)\b"
    r"""|[.,:!?](?: |$)| \(|[`"”」)。：时后]|导致|是|$"""
)


def symptom_links(entry: Entry, text: str) -> list[Link]:
    if entry.type not in ("obstacle", "lesson"):
        return []
    links = list(_line_links(entry.title))
    for name in (entry.title, *entry.details.keys):
        for phrase in (name, *_quotes(name), *_clauses(name)):
            links += _phrase_links(phrase)
        links += _told_links(name)
        links += _code_links(name)
    for line, is_fenced in _lines(text):
        if len(links) < MOST_LINKS:
            links += _links_of_line(line, is_fenced)
    return list(dict.fromkeys(links))


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    is_fenced = False
    for line in text.splitlines():
        line = line.strip()[:LONGEST_LINE]
        if line.startswith(("```", "~~~")):
            is_fenced = not is_fenced
        elif is_fenced:
            yield line, True
        else:
            yield line.removeprefix("> "), line.startswith("> ")


def _links_of_line(line: str, is_fenced: bool) -> Iterator[Link]:
    for quote in [line] if is_fenced else _quotes(line):
        if re.match(SOURCE, quote):
            continue
        if sounds_wrong(quote) and says_what_is_wrong(as_phrase(words_of(quote))):
            yield from _phrase_links(quote)
            yield from _told_links(quote)
        elif quote.count(" ") >= 4 and quote[0].isupper():  # a sentence, where a command would not be one
            yield from _line_links(quote)
    if not is_fenced and sounds_wrong(line):
        yield from _told_links(line)


def _quotes(line: str) -> list[str]:
    return ["".join(groups).strip() for groups in re.findall(QUOTED, line)]


def _clauses(title: str) -> list[str]:
    """The error in "Migration fails with ERROR when the pool is full"."""
    clause = re.split(CIRCUMSTANCE, re.split(LEAD_IN, title)[-1])[0]
    return [clause] if sounds_wrong(clause) else []


def _phrase_links(text: str) -> Iterator[Link]:
    text = re.sub(r"<[\w -]+>|\w*…", " ", text).strip()  # a placeholder, or a word that was cut
    phrase = as_phrase(words_of(text))
    is_one_word = " " not in text and (text.isascii() or not re.search(f"[{UNSPACED}]", text))
    if length_of(phrase) >= 2 and any(map(is_particular, phrase)) and not is_one_word:
        yield _link("error-phrase", phrase)


def _line_links(text: str) -> Iterator[Link]:
    """A whole line may say less than a phrase has to: "FAIL: TestCart", "No such file or directory"."""
    words = words_of(text)
    phrase = as_phrase(words)
    if length_of(phrase) >= 2 or (len(words) > len(phrase) and any(map(is_particular, phrase))):
        yield _link("error-line", phrase)


def _code_links(name: str) -> list[Link]:
    """In "TS2339: Property 'x' does not exist", it is the message that names the case."""
    codes = codes_in(re.sub(r"\S+\d: ", "", name))
    return [_link("error-code", [code]) for code in codes if is_particular(code)]


def _told_links(sentence: str) -> Iterator[Link]:
    """Prose does not mark where a message starts, so each stretch before a break is kept."""
    for end in [found.start() for found in re.finditer(BREAK, sentence)]:
        words = as_phrase(words_of(sentence[:end]))[-LONGEST_MESSAGE:]
        if length_of(words) >= 2 and any(map(is_particular, words)):
            yield "error-told", " ".join([words[-1], *words])


def _link(kind: LinkKind, words: list[str]) -> Link:
    return kind, " ".join([rarest(words), *words])

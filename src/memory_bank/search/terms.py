"""Text to search terms, the same way for records and for queries."""

import re
import sqlite3
from _thread import get_ident
from functools import cache
from itertools import groupby

from memory_bank.base.names import UNSPACED, is_within
from memory_bank.search import vocabulary

# What one writer puts in a word and another leaves out. Any other mark, such as a Hindi vowel, spells it.
OPTIONAL_MARKS = (
    "(?<=\u0627)[\u064b-\u0655]+|"  # the hamza on an alef
    "[\u0300-\u036f"  # accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u0652\u0670\u06d6-\u06ed"  # Arabic short vowels, and the stretching stroke
    "\u00ad\u200d\u20d0-\u20ff\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # hints on how to draw it
)
RUSSIAN_ENDINGS = frozenset(vocabulary.RUSSIAN_ENDINGS.split())
# After its first letter, anything but ASCII's punctuation: `_plain` leaves no other, and \w lacks the marks.
WORD = r"[^\W_][^\x00-/:-@\[-`{-\x7f]*"
TOKEN = rf"\d+(?:\.\d+)+|{WORD}(?:[_-](?!\d+\.\d){WORD})*"
MAX_WORD = 60
STOP_WORDS = frozenset(vocabulary.STOP_WORDS.split())
REGULAR = dict(pair.split(":") for pair in vocabulary.IRREGULAR.split())


def words(text: str) -> list[str]:
    """Lower-case words in order. A compound such as getUserName or JIRA-12 gives its parts, then itself."""
    text = text.replace("++", "pp ").replace("C#", "csharp").replace("c#", "csharp")
    if not text.isascii():
        text = _plain(text)
    if text.isascii():
        return _spaced_words(text)
    found: list[str] = []
    for is_paired, characters in groupby(text, _is_unspaced_character):
        run = "".join(characters)
        if is_paired:
            # Overlapping pairs, and the last character alone so that every character starts a term.
            found += [run[index : index + 2] for index in range(len(run))]
        else:
            found += _spaced_words(run)
    return found


def _plain(text: str) -> str:
    """Without optional marks, and with a space for any punctuation or symbol that is not ASCII."""
    import unicodedata

    def mark_or_space(match: re.Match[str]) -> str:
        return match[0] if unicodedata.category(match[0]).startswith("M") else " "

    bare = re.sub(OPTIONAL_MARKS, "", unicodedata.normalize("NFKD", text))
    # NFC puts kana and Hangul together again. The capital of the Turkish dotless i is a plain I.
    whole = unicodedata.normalize("NFC", bare).replace("\u0131", "i")
    return re.sub(r"[^\w\x00-\x7f]", mark_or_space, whole)


def _spaced_words(text: str) -> list[str]:
    return [word for token in re.findall(TOKEN, text) for word in _spaced(token)]


@cache
def _spaced(token: str) -> tuple[str, ...]:
    if token.isalnum() and (token.islower() or token.istitle() or token.isupper() or token.isdigit()):
        return (token.casefold()[:MAX_WORD],)
    if "." in token:  # a version: 2.9.10 is also a 2.9
        parts = token.split(".")
        return tuple("v".join(parts[:count])[:MAX_WORD] for count in range(1, min(len(parts), 4) + 1))
    parts = re.split(r"[_-]|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", token)
    if len(parts) > 1:
        parts.append("".join(parts))
    return tuple(part.casefold()[:MAX_WORD] for part in parts)


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and _is_unspaced_character(word[0])


@cache
def _is_unspaced_character(character: str) -> bool:
    return is_within(character, UNSPACED)


_stems: dict[str, str] = {}


def stemmed(found: list[str]) -> list[str]:
    if new := set(found).difference(_stems):
        english = [word for word in new if word.isascii() and word.isalpha() and len(word) > 2]
        learned = {word: _russian_stem(word) if "а" <= word[0] <= "я" else word for word in new}
        _stems.update(learned | _porter(english))
    return [_stems[word] for word in found]


def _russian_stem(word: str) -> str:
    for size in (3, 2, 1):
        if len(word) - size > 2 and word[-size:] in RUSSIAN_ENDINGS:
            return word[:-size]
    return word


def _porter(english: list[str]) -> dict[str, str]:
    """SQLite has a Porter stemmer but no function for it, so index the words and read the terms back."""
    if not english:
        return {}
    db = _stemmer(get_ident())
    try:
        db.execute("INSERT INTO words VALUES (?)", (" ".join(REGULAR.get(word, word) for word in english),))
        return {english[offset]: stem for stem, offset in db.execute("SELECT term, offset FROM stems")}
    finally:
        db.rollback()


@cache
def _stemmer(thread: int) -> sqlite3.Connection:
    """One for each thread."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize='porter ascii', content='')")
    db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    return db


def terms(text: str) -> list[str]:
    return stemmed(words(text))


def query_terms(text: str, *, keep_empty_words: bool = True) -> list[str]:
    """The distinct terms of a query. Stop words count only when there is nothing else."""
    found = words(text if text.isascii() else re.sub(vocabulary.CHINESE_STOPS, " ", text))
    kept = [
        word
        for before, word in zip(["", *found], found, strict=False)
        if word not in STOP_WORDS and not _ends_pair(before, word)
    ]
    if not kept and keep_empty_words:
        kept = words(text)
    return list(dict.fromkeys(stemmed(kept)))


def _ends_pair(before: str, word: str) -> bool:
    """Whether it is the lone last character of an unspaced run, which the pair before it already has."""
    return len(before) == 2 and word == before[1] and is_unspaced(word)


@cache
def terms_of(word_list: str) -> frozenset[str]:
    return frozenset(stemmed([word.replace("й", "и") for word in word_list.split()]))

"""Text to search terms, the same way for records and for queries."""

import re
import sqlite3
import unicodedata
from functools import cache

# Scripts written without spaces: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
RUSSIAN_ENDING = (
    r"(?<=...)(?:[иыоа]ми|ями|[ое]го|[ое]му|[иы][хей]|[ая]я|[ое][йемв]|[ую]ю|[ая][хм]|и[яию]|[аяие]ть|"
    r"[аеиоуыьюя])$"
)
MAX_WORD = 60
STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could
    d did do does doing don during each for from had has have having he her here hers him his how i if in
    into is it its just ll m me more most my no nor not of on once only or other our re s she should so
    some such t than that the their them then there these they this those through to too until ve very was
    we were what when where which while who whom why will with would you your
    и в во не что он на я с со как а то все она так его но да ты к у же вы за бы по о из ли или для это мы при
    el la los las de del que y en un una es por con para se al lo como
    什么 怎么 如何 为什 哪些 哪个 是什 一下 这个 那个 我们 可以 是否 多少 的是 是谁 哪里""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Lower-case words in order. A compound such as getUserName or JIRA-12 gives its parts, then itself."""
    text = text.replace("++", "pp ").replace("C#", "csharp").replace("c#", "csharp")
    if text.isascii():
        return [word for token in re.findall(r"[^\W_]+(?:[_-][^\W_]+)*", text) for word in _spaced(token)]
    # Accents go, but NFC afterwards puts kana and Hangul together again.
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
    found: list[str] = []
    for number, run in enumerate(re.split(f"([{UNSPACED}]+)", text)):
        if number % 2:
            # Overlapping pairs, and the last character alone so that every character starts a term.
            found += [run[index : index + 2] for index in range(len(run))]
        else:
            found += [
                word for token in re.findall(r"[^\W_]+(?:[_-][^\W_]+)*", run) for word in _spaced(token)
            ]
    return found


@cache
def _spaced(token: str) -> tuple[str, ...]:
    if token.isalnum() and (token.islower() or token.istitle() or token.isupper() or token.isdigit()):
        return (token.casefold()[:MAX_WORD],)
    parts = re.split(r"[_-]|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", token)
    whole = ["".join(parts)] if len(parts) > 1 else []
    return tuple(part.casefold()[:MAX_WORD] for part in parts + whole)


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and bool(re.match(f"[{UNSPACED}]", word))


_stems: dict[str, str] = {}


def stemmed(found: list[str]) -> list[str]:
    if new := set(found).difference(_stems):
        english = [word for word in new if word.isascii() and word.isalpha() and len(word) > 2]
        learned = {word: re.sub(RUSSIAN_ENDING, "", word) if "а" <= word[0] <= "я" else word for word in new}
        _stems.update(learned | _porter(english))
    return [_stems[word] for word in found]


def _porter(english: list[str]) -> dict[str, str]:
    """SQLite has a Porter stemmer but no function for it, so index the words and read the terms back."""
    if not english:
        return {}
    db = sqlite3.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize='porter ascii', content='')")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        db.execute("INSERT INTO words VALUES (?)", (" ".join(english),))
        return {english[offset]: stem for stem, offset in db.execute("SELECT term, offset FROM stems")}
    finally:
        db.close()


def terms(text: str) -> list[str]:
    return stemmed(words(text))


def query_terms(text: str, *, keep_empty_words: bool = True) -> list[str]:
    """The distinct terms of a query. Stop words count only when there is nothing else."""
    found = words(text)
    kept = [
        word
        for before, word in zip(["", *found], found, strict=False)
        if word not in STOP_WORDS and not (len(before) == 2 and word == before[1] and is_unspaced(word))
    ]
    return list(dict.fromkeys(stemmed(kept or (found if keep_empty_words else []))))

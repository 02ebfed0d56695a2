"""What a query asks of the docs, and the sections that are worth a closer look."""

import re
from collections import Counter

from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import rank
from memory_bank.search.common_words import COMMON
from memory_bank.search.rank import Query
from memory_bank.search.related import doc_roles
from memory_bank.search.related.candidates import share, weigh
from memory_bank.search.related.doc_roles import role_of
from memory_bank.search.related.model import MOST_RELATED
from memory_bank.search.relevance import among
from memory_bank.search.store import Index
from memory_bank.search.terms import is_unspaced, query_terms, terms
from memory_bank.search.vocabulary import EVERYDAY

CANDIDATES = 20
CANDIDATES_OF_GUIDES = 20
CANDIDATES_OF_A_FILE = 8
LEAST_SHARE_IN_A_GUIDE = 0.65
MINOR_WORD = 0.25
WORD_AROUND_WORK = 0.6


class Question(NamedTuple):
    query: Query
    topic: set[str]  # its terms, without the minor ones
    is_contributors: bool
    is_everyday: bool  # its topic has only words that any text is full of


class Found(NamedTuple):
    path: str
    line: int
    title: str
    text: str
    title_terms: list[str]  # with those of the file's name
    body_terms: list[str]
    is_first: bool  # of its file
    is_later_piece: bool  # of a long section


def topic_of(asked: list[str]) -> set[str]:
    topic = set(asked)
    topic -= among(topic, EVERYDAY) | among(topic, doc_roles.ASKING)
    if "code" in asked and doc_roles.is_about_contributing(topic):
        topic.add("code")  # an everyday word, but it tells code style from any other style
    return topic or set(asked)


def _without_seams(query: Query) -> Query:
    """Chinese is cut into overlapping pairs, so a pair that joins two known words is no word."""
    asked = list(query.weights)
    seams = {
        pair
        for before, pair, after in zip(asked, asked[1:], asked[2:], strict=False)
        if is_unspaced(pair) and pair == before[-1] + after[0]
        if query.holders[pair] < min(query.holders[before], query.holders[after])
    }
    return query._replace(weights={term: query.weights[term] for term in asked if term not in seams})


def question_of(db: Index, text: str) -> Question:
    spelt_out = re.sub(r"(?i)\bdev(?= env| setup)", "development", doc_roles.in_usual_words(text))
    query = _without_seams(weigh(db, "sections", query_terms(spelt_out, keep_empty_words=False)))
    topic = topic_of(list(query.weights))
    is_contributors = doc_roles.is_about_contributing(topic)
    most = max((query.weights[term] for term in topic), default=0)

    def weight(term: str) -> float:
        """Docs about testing are full of "test", which is still what the question is about."""
        if term not in topic:
            return min(query.weights[term], most) * MINOR_WORD
        if is_contributors:
            return most * WORD_AROUND_WORK if among({term}, doc_roles.AROUND_WORK) else most
        return max(query.weights[term], most / 2)

    weights = {term: weight(term) for term in query.weights}
    is_everyday = among(topic, COMMON) | among(topic, EVERYDAY) == topic
    return Question(query._replace(weights=weights), topic, is_contributors, is_everyday)


def sections_for(db: Index, question: Question) -> list[Found]:
    """The best by FTS5's own score, with few from any one file or from all the changelogs together."""
    present = [term for term in question.query.weights if question.query.holders[term]]
    if not present or share(question.query, set(present)) < LEAST_SHARE_IN_A_GUIDE:
        return []
    rows = db.execute(
        f"""SELECT n, path FROM sections_terms JOIN sections ON n = sections_terms.rowid
        WHERE sections_terms MATCH ? ORDER BY bm25(sections_terms, {rank.TITLE_WEIGHT}, 1), path, line
        LIMIT {rank.MOST_POSTINGS}""",
        (rank.match_expression(present),),
    )
    taken: Counter[str] = Counter()
    guides = []
    others = []
    for n, path in rows.fetchall():
        role = role_of(path)
        source = role if role == "changes" else path
        taken[source] += 1
        if role == "guide":
            guides.append(n)
        elif taken[source] <= CANDIDATES_OF_A_FILE:
            others.append(n)
    chosen = guides[:CANDIDATES_OF_GUIDES] + others[:CANDIDATES] + _openings(db, question)
    return [_section(db, n) for n in dict.fromkeys(chosen)]


def _openings(db: Index, question: Question) -> list[int]:
    """The first section of the files that the query names, nearest the top of the project first."""
    rows = db.execute(
        """SELECT min(n), path FROM sections WHERE n IN
        (SELECT rowid FROM sections_terms WHERE sections_terms MATCH ?) GROUP BY path
        ORDER BY length(path) LIMIT ?""",
        (f"title: ({rank.match_expression(sorted(question.topic), 'AND')})", CANDIDATES),
    )
    return [n for n, path in rows if is_named(path, question.topic)][:MOST_RELATED]


def is_named(path: str, topic: set[str]) -> bool:
    name = set(terms(doc_roles.name_of(path)))
    return topic <= name and topic == name - among(name, doc_roles.ASKING)


def _section(db: Index, n: int) -> Found:
    path, line, title, text = db.execute(
        "SELECT path, line, title, text FROM sections WHERE n = ?", (n,)
    ).fetchone()
    in_title, in_body = db.execute("SELECT title, body FROM sections_terms WHERE rowid = ?", (n,)).fetchone()
    before = db.execute("SELECT title FROM sections WHERE n = ? AND path = ?", (n - 1, path)).fetchone()
    return Found(
        path=path,
        line=line,
        title=title,
        text=text,
        title_terms=in_title.split(),
        body_terms=in_body.split(),
        is_first=before is None,
        is_later_piece=before == (title,),
    )

"""Which sections of the docs clearly bear on a query."""

from memory_bank.base.markdown import shorten, size
from memory_bank.search import rank
from memory_bank.search.rank import Query
from memory_bank.search.related import doc_roles
from memory_bank.search.related.candidates import share
from memory_bank.search.related.doc_candidates import (
    LEAST_SHARE_IN_A_GUIDE,
    Found,
    Question,
    is_named,
    question_of,
    sections_for,
    topic_of,
)
from memory_bank.search.related.doc_roles import Role, in_usual_words, is_contributing_guide, role_of
from memory_bank.search.related.doc_snippets import MOST_BYTES, snippet_of
from memory_bank.search.related.model import MOST_RELATED, TITLE_BYTES, TITLE_JOINT, Related
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms, terms, terms_of

LEAST_SHARE = 0.75  # of the query, in a section's title and one passage of it
LEAST_OF_BEST = 0.7
PASSAGE_TERMS = 25
SAME_TEXT = 0.7
FOR_MAINTAINERS = 0.7
WORTH_TO_A_CONTRIBUTOR: dict[Role, float] = {"guide": 2.0, "readme": 1.2, "changes": 0.5, "other": 1.0}
WORTH_TO_A_USER: dict[Role, float] = {"guide": 1.15, "readme": 1.0, "changes": 0.6, "other": 1.0}


def related_docs(db: Index, text: str) -> list[Related]:
    question = question_of(db, text)
    found = []
    shares = []
    for section in sections_for(db, question):
        covered = _passage_share(section, question.query)
        if _answers(section, covered, question):
            found.append(section)
            shares.append(covered)
    if not found:
        return []
    scored = sorted(zip(_scores(found, shares, question), found, strict=True), key=lambda pair: -pair[0])
    good = [section for score, section in scored if score >= scored[0][0] * LEAST_OF_BEST]
    chosen = _varied(good)
    if question.is_contributors and not any(is_contributing_guide(section.path) for section in chosen):
        # However well a template or a maintainers' page fits, the guide has the last word.
        in_guide = [section for _, section in scored if is_contributing_guide(section.path)]
        if in_guide:
            chosen = [*chosen[: MOST_RELATED - 1], in_guide[0]]
    return [_related(db, section, question) for section in chosen]


def share_places(query: str, docs: list[Related], commits: list[Related]) -> list[Related]:
    """Docs first, with a place kept for a commit. A changelog says less than the commit, so it comes last."""
    topic = topic_of(query_terms(in_usual_words(query)))
    paths = [doc["ref"].rpartition(":")[0] for doc in docs]
    is_contributors = doc_roles.is_about_contributing(topic)
    has_guide = is_contributors and "guide" in map(role_of, paths)
    if has_guide or any(role_of(path) == "changes" and is_named(path, topic) for path in paths):
        return docs  # how work is done here is not in a commit that happens to say "test"
    manual = [doc for doc, path in zip(docs, paths, strict=True) if role_of(path) != "changes"]
    changes = [doc for doc in docs if doc not in manual]
    if manual or is_contributors:  # here a commit has to show why it is there
        commits = [commit for commit in commits if _shows(commit, topic)]
    if not commits:
        return docs
    return [*manual[: MOST_RELATED - 1], *commits, *changes][:MOST_RELATED]


def _shows(related: Related, topic: set[str]) -> bool:
    # Without our own ellipsis the text is usually ASCII, which is much quicker to split.
    said = in_usual_words(f"{related['title']} {related['snippet']}")
    return len(topic.intersection(terms(said.replace("…", " ")))) * 2 > len(topic)


def _held(text: list[str], query: Query) -> set[str]:
    """The query's terms among these. One Chinese character is in every pair that it starts."""
    return query.weights.keys() & {*text, *(term[0] for term in text if not term.isascii())}


def _passage_share(section: Found, query: Query) -> float:
    """Words that are far apart in a section are there by chance."""
    in_title = _held(section.title_terms, query)
    body = section.body_terms
    starts = range(0, len(body) + 1, PASSAGE_TERMS // 3)
    if "".join(query.weights).isascii():
        wanted = set(query.weights)
        passages = {frozenset(wanted.intersection(body[start : start + PASSAGE_TERMS])) for start in starts}
    else:
        passages = {frozenset(_held(body[start : start + PASSAGE_TERMS], query)) for start in starts}
    return max(share(query, in_title | passage) for passage in passages)


def _answers(section: Found, covered: float, question: Question) -> bool:
    query = question.query
    if question.is_contributors and role_of(section.path) == "guide":
        return covered >= LEAST_SHARE_IN_A_GUIDE
    if covered < LEAST_SHARE:
        return False
    in_title = _held(section.title_terms, query)
    if in_title >= question.topic:
        return True
    # Everyday words are anywhere: they count in a title, or side by side.
    if question.is_contributors or question.is_everyday:
        return bool(rank.fit_of(section.title_terms, section.body_terms, query, 1).phrases)
    return True


def _scores(sections: list[Found], shares: list[float], question: Question) -> list[float]:
    query = question.query
    usual_length = 1 + sum(len(section.body_terms) for section in sections) / len(sections)
    fits = [rank.fit_of(found.title_terms, found.body_terms, query, usual_length).score for found in sections]
    worth = WORTH_TO_A_CONTRIBUTOR if question.is_contributors else WORTH_TO_A_USER
    terms(" ".join(section.title for section in sections))  # stems them all at once
    minor = query.weights.keys() - question.topic
    scores = []
    for section, fit, covered in zip(sections, fits, shares, strict=True):
        heading_fit = _heading_fit(section, query)
        factor = worth[role_of(section.path)]
        if section.is_first and is_named(section.path, question.topic):
            heading_fit = 1 + 1 / (1 + section.path.count("/"))
            factor = max(factor, 1.5)
        elif question.is_contributors:
            heading_fit = max(heading_fit, _place_fit(section, question))
        if doc_roles.is_edition(section.path):
            factor *= 0.8
        if question.is_contributors:  # a guide that lacks a word must not bury the page that has them all
            factor *= share(query, _held(section.title_terms + section.body_terms, query) | minor) ** 2
            if terms_of(doc_roles.UPKEEP).intersection(section.title_terms) - question.topic:
                factor *= FOR_MAINTAINERS
        scores.append((fit / max(fits) + covered + heading_fit) * factor)
    return scores


def _place_fit(section: Found, question: Question) -> float:
    """For a section whose own heading, such as "Checklist" or "Short version", leans on those above it."""
    if not question.topic <= set(section.title_terms):
        return 0
    if doc_roles.is_template(section.path):
        return 1.5 if "[ ]" in section.text else 0.5
    return 0.25 if section.is_later_piece else 0.5


def _heading_fit(section: Found, query: Query) -> float:
    """1 if its own heading says the query and nothing else."""
    heading = query_terms(in_usual_words(section.title.rpartition(TITLE_JOINT)[2]))
    held = _held(heading, query)
    if not held:
        return 0
    fit = share(query, held) * (1 + min(len(held) / len(heading), 1)) / 2
    return fit / 2 if section.is_later_piece else fit


def _varied(sections: list[Found]) -> list[Found]:
    chosen: list[Found] = []
    for section in sections:
        if not any(_repeats(section, earlier) for earlier in chosen):
            chosen.append(section)
        if len(chosen) == MOST_RELATED:
            break
    return chosen


def _repeats(section: Found, earlier: Found) -> bool:
    if role_of(section.path) == role_of(earlier.path) == "changes":
        return True
    if section.path == earlier.path:
        return section.title == earlier.title
    if doc_roles.original_of(section.path) == doc_roles.original_of(earlier.path):
        return True
    words = set(section.body_terms)
    earlier_words = set(earlier.body_terms)
    return len(words & earlier_words) >= SAME_TEXT * len(words | earlier_words)


def _related(db: Index, section: Found, question: Question) -> Related:
    snippet = snippet_of(section.text, question.query.weights, _held(section.title_terms, question.query))
    is_top = section.is_first and TITLE_JOINT not in section.title
    is_greeting = is_top and size(section.text) < 2 * MOST_BYTES and "`" not in snippet
    if (
        is_greeting
        and "[ ]" not in section.text
        and role_of(section.path) == "guide"
        and is_named(section.path, question.topic)
    ):
        snippet = _outline(db, section) or snippet
    return Related(
        kind="doc",
        ref=f"{section.path}:{section.line}",
        title=shorten(section.title, TITLE_BYTES),
        snippet=snippet,
    )


def _outline(db: Index, opening: Found) -> str:
    """A guide's headings say more than its welcome."""
    rows = db.execute(
        "SELECT title FROM sections WHERE path = ? AND title != ? ORDER BY line",
        (opening.path, opening.title),
    )
    below = [title.removeprefix(opening.title + TITLE_JOINT).partition(TITLE_JOINT)[0] for (title,) in rows]
    return shorten(f"Sections: {'; '.join(dict.fromkeys(below))}", MOST_BYTES) if below else ""

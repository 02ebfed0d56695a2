"""What a record's front matter says: its details, and the links by which it is looked up."""

import re
from collections.abc import Sequence

from memory_bank.bank.citations import Citation, parse_about
from memory_bank.bank.model import Details, Link
from memory_bank.base.frontmatter import Document
from memory_bank.base.globs import is_glob
from memory_bank.base.markdown import one_line
from memory_bank.base.names import folded


def written_details(document: Document) -> Details:
    field = document.text
    return Details(
        branch=field("branch"),
        commit=field("commit"),
        closed=field("closed"),
        client=field("client"),
        next=field("next"),
        plan=field("plan"),
        status_sum=field("status_sum"),
        session=field("session"),
        started=field("started"),
        days=field("days"),
        leads=field("leads"),
        folder=field("folder"),
        worktree=field("worktree"),
        scripted=field("scripted") == "yes",
        files=document.items("files"),
        commits=document.items("commits"),
        author=field("author"),
        conversation=field("conversation"),
        continues=document.items("continues"),
        about=parse_about(document.items("about")),
        keys=split_keys(",".join(document.items("keys"))),
        outcome=field("outcome"),
        hypothesis=field("hypothesis"),
        origin_sum=field("origin_sum"),
    )


def header_links(document: Document) -> list[Link]:
    links: list[Link] = [("supersedes", target) for target in document.items("supersedes")]
    links += [("hypothesis", target) for target in document.items("hypothesis")]
    links += [("continues", target) for target in document.items("continues")]
    if conversation := document.text("conversation"):
        links.append(("conversation", conversation))
    if origin := document.text("origin"):
        links.append(("origin", origin))
    if branch := document.text("branch"):
        links.append(("branch", branch))
    links += [("alias", folded(alias)) for alias in document.items("aliases")]
    return links


def code_links(citations: Sequence[Citation]) -> list[Link]:
    links: list[Link] = []
    for citation in citations:
        file = citation.path.rpartition("/")[2]
        stem = file.partition(".")[0]
        method = citation.symbol.rpartition(".")[2]
        names = {citation.name, citation.path, file, stem, citation.symbol, method}
        links += [("code", citation.path), ("code-name", file)]
        links += [("code-word", name.casefold()) for name in sorted(names) if name]
    return links


def about_links(subjects: Sequence[str]) -> list[Link]:
    links: list[Link] = []
    for subject in subjects:
        file = subject.rpartition("/")[2]
        if is_glob(subject):
            links.append(("about-glob", subject))
            names = {subject}
        else:
            links.append(("about", subject))
            names = {subject, file, file.partition(".")[0]}
        links += [("code-word", name.casefold()) for name in sorted(names) if name]
    return links


def split_tags(text: str) -> list[str]:
    return [tag for word in re.split(r"[\s,，、;]+", text.lower()) if (tag := word.strip("#"))]


def split_keys(text: str) -> list[str]:
    """Unlike a tag, a key may be a phrase."""
    return list(dict.fromkeys(key for part in re.split(r"[,，、;；،\n]", text) if (key := one_line(part))))

"""Markdown from the bank as HTML. It is anyone's text: no raw HTML, script link or image takes effect."""

import re
from collections.abc import Callable
from itertools import pairwise
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from memory_bank.bank.links import WIKILINK, in_prose, link_target
from memory_bank.base.markdown import strip_comments
from memory_bank.web.drawing import diagram

WIKI = "wiki:"
TASK = r"\[.\] "
BOXES = {"[ ]": "☐", "[x]": "☑", "[X]": "☑"}


def _parser(soft_breaks: bool = False) -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"html": False, "breaks": soft_breaks})
        .enable(["table", "strikethrough"])
        .disable("image")
    )


_INLINE = MarkdownIt("zero").enable(["backticks"])


def inline(text: str) -> Markup:
    """A title, a task or a notice is text, in which `2**31` and `a[0](x)` are no Markdown. Code spans are."""
    return Markup(_INLINE.renderInline(str(text)))


def render(text: str, path: str, url: Callable[..., str], soft_breaks: bool) -> Markup:
    def as_link(found: re.Match[str]) -> str:
        target, label = found.group(1, 2)
        return f"[{label or target}]({WIKI}{quote(target)})" if target else found[0]

    parser = _parser(soft_breaks)
    text = strip_comments(text)
    as_text = _title_and_tasks(parser.parse(text))
    tokens = parser.parse(in_prose(text, lambda line: re.sub(WIKILINK, as_link, line)))
    for token in tokens:
        if token.type == "inline" and token.map and token.map[0] in as_text:
            token.children = _INLINE.parseInline(as_text[token.map[0]])[0].children
        if token.type == "fence" and token.info == "mermaid" and (drawn := diagram(token.content)):
            token.type = "html_block"
            token.content = drawn
        token.attrs.pop("style", None)  # a table's alignment, which the page's policy forbids
        for index, child in enumerate(token.children or ()):
            if child.type == "link_open":
                _set_address(child, path, url)
            elif index == 0 and child.type == "text" and child.content[:3] in BOXES:
                child.content = BOXES[child.content[:3]] + child.content[3:]
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _title_and_tasks(tokens: list[Token]) -> dict[int, str]:
    """What other screens show as text, as it was written, by the line on which it starts."""
    title = next((token for token in tokens if token.type == "heading_open"), None)
    found = {}
    for opening, token in pairwise(tokens):
        if token.type == "inline" and token.map and (opening is title or re.match(TASK, token.content)):
            found[token.map[0]] = token.content
    return found


def _set_address(link: Token, path: str, url: Callable[..., str]) -> None:
    """A link leads to the web or to a record. Any other is left with no address."""
    written = str(link.attrs.pop("href"))
    if re.match("(?i)https?://|mailto:", written):
        link.attrs |= {"href": written, "rel": "noreferrer noopener", "target": "_blank"}
    elif written.startswith(WIKI):
        link.attrs["href"] = url("record", id=f"[[{unquote(written.removeprefix(WIKI))}]]")
    elif (target := link_target(written.partition("#")[0], path)).lower().endswith(".md"):
        link.attrs["href"] = url("record", id=target)

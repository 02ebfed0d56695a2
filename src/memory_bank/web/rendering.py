"""Filling the templates."""

import os
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.files import read_text
from memory_bank.base.redact import redact
from memory_bank.web import drawing, forms, prose
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Screen

HERE = os.path.dirname(__file__)


def stylesheet() -> str:
    return read_text(os.path.join(HERE, "style.css")).replace("\r\n", "\n")


def environment() -> Environment:
    """It knows no address, and so not the token."""
    loader = FileSystemLoader(os.path.join(HERE, "templates"))
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True)
    templates.filters["inline"] = prose.inline
    return templates


def wording(ws: Workspace) -> dict[str, Any]:
    translator = translator_for(ws)

    def translated(english: str, /, **values: object) -> Markup:
        """The wording is ours and may hold tags. The values are escaped."""
        return Markup(translator(english)).format(**values)

    return {"_": translated, "language": translator.language if translator.phrases else "en"}


class Renderer:
    def __init__(self, token: str) -> None:
        self.token = token
        self.times_sent = Counter[str]()  # by a form's stamp
        self.templates = environment()
        self.templates.globals |= {
            "url": self.url,
            "markdown": self.markdown,
            "bars": drawing.bars,
            "stamp_of": forms.stamp_of,
            "times_sent": self.times_sent,
            "nonce": lambda: secrets.token_hex(8),
        }

    def url(self, view: str = "", /, **query: object) -> str:
        address = f"/{self.token}/{view}"
        given = {key: value for key, value in query.items() if value}
        return f"{address}?{urlencode(given)}" if given else address

    def markdown(self, text: str, path: str = "", soft_breaks: bool = False) -> Markup:
        return prose.render(text, path, self.url, soft_breaks)

    def alert(self, failure: str) -> str:
        return self.templates.get_template("alert.html").render(failure=failure)

    def page(self, ws: Workspace, screen: Screen, here: str, notices: Sequence[str] = ()) -> str:
        """`here` is the view that the person is on, with its query."""
        view, _, query = here.partition("?")
        frame = {
            "here": here,
            "view": view,
            "query": forms.read_fields(query),
            "notices": [redact(notice) for notice in dict.fromkeys(notices) if notice],
            "project": os.path.basename(ws.project),
            "branch": git.branch(ws.project),
            "shown": ws.shown,
        }
        template = self.templates.get_template(f"{screen.template}.html")
        return template.render(wording(ws) | frame | screen.values)

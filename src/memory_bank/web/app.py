"""Checking each request, and turning a view's answer into a response."""

import os
import secrets
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base import git
from memory_bank.base.crash import report_crash
from memory_bank.base.errors import Refusal, explain
from memory_bank.base.files import read_bytes
from memory_bank.base.log import debug
from memory_bank.base.redact import redact
from memory_bank.web import drawing, prose
from memory_bank.web.routes import ACTIONS, VIEWS
from memory_bank.web.screens.screen import Fields, Screen, translator_for

HERE = os.path.dirname(__file__)
MAX_FORM_BYTES = 10_000_000
HEADERS = {
    # No script runs on this page at all, and nothing is fetched from anywhere else.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def build_app(start: Workspace, token: str, port: int) -> Starlette:
    site = Site(start, token, port)
    return Starlette(routes=[Route("/{path:path}", site.endpoint, methods=["GET", "POST"])])


class Site:
    def __init__(self, start: Workspace, token: str, port: int) -> None:
        self.start = start
        self.token = token
        self.hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self.waiting: list[str] = []  # what the last action said, for the screen that follows it
        self.templates = Environment(
            loader=FileSystemLoader(os.path.join(HERE, "templates")), autoescape=True, trim_blocks=True
        )
        self.templates.globals |= {"url": self.url, "bars": drawing.bars, "markdown": self.markdown}
        self.templates.filters["inline"] = prose.inline

    def url(self, view: str = "", **query: object) -> str:
        address = f"/{self.token}/{view}"
        given = {key: value for key, value in query.items() if value}
        return f"{address}?{urlencode(given)}" if given else address

    def markdown(self, text: str, path: str = "", soft: bool = False) -> str:
        return prose.render(text, path, self.url, soft)

    async def endpoint(self, request: Request) -> Response:
        response = await self._respond(request)
        response.headers.update(HEADERS)
        return response

    async def _respond(self, request: Request) -> Response:
        token, _, view = request.url.path[1:].partition("/")
        host = request.headers.get("host")
        is_action = request.method == "POST"
        if host not in self.hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This request came from another site.", 403)
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return PlainTextResponse("Open the address that `memory-bank ui` printed.", 403)
        if view == "style.css":
            return Response(read_bytes(os.path.join(HERE, "style.css")), media_type="text/css")
        if view not in (ACTIONS if is_action else VIEWS):
            return PlainTextResponse("There is no such page.", 404)
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_FORM_BYTES:
                return PlainTextResponse("That is too much text.", 413)
        encoded = body.decode(errors="replace") if is_action else request.url.query
        fields = {key: value.replace("\0", "") for key, value in parse_qsl(encoded)}
        response = await run_in_threadpool(self._answer, view, fields, is_action)
        debug("%s /%s: %d, %d bytes", request.method, view, response.status_code, len(response.body))
        return response

    def _answer(self, view: str, fields: Fields, is_action: bool) -> Response:
        ws = self.start._replace(notices=[])
        handlers = ACTIONS if is_action else VIEWS
        status = 400 if is_action else 404
        try:
            ws = locate(self.start.cwd, self.start.env)
            outcome = handlers[view](ws, fields)
            if isinstance(outcome, Screen):
                return self._render(ws, outcome, view, fields)
            self.waiting.extend([*ws.notices, outcome.message])
            return RedirectResponse(self.url(outcome.view, **outcome.query), 303)
        except Refusal as refusal:
            message = str(refusal)
        except OSError as error:
            message = explain(error)
        except Exception as error:
            message = report_crash(error, f"ui /{view}", self.start.env).message
            status = 500
        # What was typed comes back with the failure, so that it is not lost.
        values = {"message": redact(message), "typed": redact(fields.get("text", ""))}
        return self._render(ws, Screen("refused", values, status), view, fields)

    def _render(self, ws: Workspace, screen: Screen, view: str, fields: Fields) -> Response:
        notices = [redact(notice) for notice in (*self.waiting, *ws.notices) if notice]
        self.waiting.clear()
        translator = translator_for(ws)

        def translated(english: str, /, **values: object) -> Markup:
            """The wording is ours and may hold tags. The values are escaped."""
            return Markup(translator(english)).format(**values)

        html = self.templates.get_template(f"{screen.template}.html").render(
            _=translated,
            language=translator.language if translator.phrases else "en",
            view=view,
            query=fields,
            notices=notices,
            project=os.path.basename(ws.project),
            branch=git.branch(ws.project),
            shown=ws.shown,
            **screen.values,
        )
        return HTMLResponse(html.encode(errors="replace"), screen.status)

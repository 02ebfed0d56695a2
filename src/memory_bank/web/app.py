"""Checking each request, and turning a view's answer into a response."""

import os
import secrets
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, FileSystemLoader
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base import git
from memory_bank.base.errors import Refusal, explain
from memory_bank.base.files import read_bytes
from memory_bank.base.redact import redact
from memory_bank.web import drawing, prose
from memory_bank.web.views import ACTIONS, VIEWS, Page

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
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
    waiting: list[str] = []  # what the last action said, for the page that follows it

    def url(view: str = "", **query: object) -> str:
        given = {key: value for key, value in query.items() if value}
        return f"/{token}/{view}" + f"?{urlencode(given)}" * bool(given)

    templates = Environment(
        loader=FileSystemLoader(os.path.join(HERE, "templates")), autoescape=True, trim_blocks=True
    )
    templates.globals |= {
        "url": url,
        "bars": drawing.bars,
        "markdown": lambda text, path="", soft=False: prose.render(text, path, url, soft),
    }
    templates.filters["inline"] = prose.inline

    def answer(view: str, fields: dict[str, str], is_action: bool) -> Response:
        ws = start._replace(notices=[])
        try:
            ws = locate(start.cwd, start.env)
            page = (ACTIONS if is_action else VIEWS)[view](ws, fields)
        except (Refusal, OSError) as error:
            message = redact(explain(error) if isinstance(error, OSError) else str(error))
            page = Page(
                "refused",
                {"message": message, "typed": redact(fields.get("text", ""))},
                400 if is_action else 404,
            )
        if not isinstance(page, Page):
            waiting.extend([*ws.notices, page.message])
            return RedirectResponse(url(page.view, **page.query), 303)
        notices, waiting[:] = [redact(each) for each in (*waiting, *ws.notices) if each], []
        around = {
            "view": view,
            "query": fields,
            "notices": notices,
            "project": os.path.basename(ws.project),
            "branch": git.branch(ws.project),
            "shown": ws.shown,
        }
        html = templates.get_template(f"{page.template}.html").render(**around, **page.values)
        return HTMLResponse(html.encode(errors="replace"), page.status)

    async def respond(request: Request) -> Response:
        given, _, view = request.url.path[1:].partition("/")
        host, is_action = request.headers.get("host"), request.method == "POST"
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This request came from another site.", 403)
        if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            return PlainTextResponse("Open the address that `memory-bank ui` printed.", 403)
        if view == "style.css":
            return Response(read_bytes(os.path.join(HERE, "style.css")), media_type="text/css")
        if view not in (ACTIONS if is_action else VIEWS):
            return PlainTextResponse("There is no such page.", 404)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_FORM_BYTES:
                return PlainTextResponse("That is too much text.", 413)
        fields = dict(parse_qsl(body.decode(errors="replace") if is_action else request.url.query))
        return await run_in_threadpool(
            answer, view, {key: value.replace("\0", "") for key, value in fields.items()}, is_action
        )

    async def endpoint(request: Request) -> Response:
        response = await respond(request)
        response.headers.update(HEADERS)
        return response

    return Starlette(routes=[Route("/{path:path}", endpoint, methods=["GET", "POST"])])

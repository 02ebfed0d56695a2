"""Deciding which requests are let in, and the headers that guard every answer."""

import secrets

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from memory_bank.bank.workspace import Workspace
from memory_bank.base.log import debug
from memory_bank.web import old_tab
from memory_bank.web.answers import KEPT_FOR_BACK, Answers
from memory_bank.web.language import translator_for
from memory_bank.web.rendering import Renderer, stylesheet
from memory_bank.web.routes import ACTIONS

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
        self.renderer = Renderer(token)
        self.answers = Answers(start, self.renderer)

    async def endpoint(self, request: Request) -> Response:
        response = await self._respond(request)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    async def _respond(self, request: Request) -> Response:
        token, _slash, route = request.path_params["path"].partition("/")
        host = request.headers.get("host", "")
        if host not in self.hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This request came from another site.", 403)
        is_action = request.method == "POST"
        has_token = self._is_token(token)
        # Only a page that was served from this very port can send our Origin.
        may_be_an_old_tab = is_action and route in ACTIONS and "origin" in request.headers
        if not has_token and not may_be_an_old_tab:
            _ = translator_for(self.start)
            return PlainTextResponse(_("Open the address that `memory-bank ui` printed."), 403)
        if route == "style.css":
            return Response(stylesheet(), headers=KEPT_FOR_BACK, media_type="text/css")
        if is_action:
            response = await self._post(request, route, has_token)
        else:
            referrer = request.headers.get("referer", "").removeprefix(f"http://{host}")
            query = request.scope["query_string"].decode(errors="replace")
            response = await run_in_threadpool(self.answers.to_view, route, query, referrer)
        debug("%s /%s: %d, %d bytes", request.method, route, response.status_code, len(response.body))
        return response

    async def _post(self, request: Request, action: str, has_token: bool) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_FORM_BYTES:
                _ = translator_for(self.start)
                return PlainTextResponse(_("That is too much text. Go back, and shorten it."), 413)
        answer = self.answers.to_action if has_token else self._to_old_tab
        return await run_in_threadpool(answer, action, body.decode(errors="replace"))

    def _to_old_tab(self, action: str, body: str) -> Response:
        """Nothing is done here. Given the new token, the browser is told to send the form again with it."""
        if any(self._is_token(part) for part in old_tab.pasted_address(body).split("/")):
            return RedirectResponse(self.renderer.url(action), 307)
        policy = HEADERS["Content-Security-Policy"].replace(
            "style-src 'self'", f"style-src {old_tab.style_source()}"
        )
        return HTMLResponse(old_tab.page(self.start, action, body), 403, {"Content-Security-Policy": policy})

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.token.encode())

"""Running a view or an action for a request that has the token, and answering when it fails."""

import threading
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from memory_bank.bank.workspace import Workspace, locate
from memory_bank.base.crash import report_crash
from memory_bank.base.errors import Refusal
from memory_bank.base.log import debug
from memory_bank.base.redact import redact
from memory_bank.web import refilling
from memory_bank.web.forms import Submission, read_fields, read_submission
from memory_bank.web.language import translator_for
from memory_bank.web.messages import explain_on_the_page, for_the_page
from memory_bank.web.receipts import Receipt, Receipts
from memory_bank.web.rendering import Renderer
from memory_bank.web.routes import ACTIONS, VIEWS
from memory_bank.web.screens.screen import Screen

# Back then returns to a form as it was left, with the typed text and the version that it was typed on.
KEPT_FOR_BACK = {"Cache-Control": "private, no-cache"}


class NoSuchPage(Exception):
    pass


class Answers:
    def __init__(self, start: Workspace, renderer: Renderer) -> None:
        self.start = start
        self.renderer = renderer
        self.receipts = Receipts()
        self.acting = threading.Lock()  # the second click of two waits for the first one's receipt

    def to_view(self, view: str, query: str, referrer: str) -> Response:
        ws = self.start._replace(notices=[])
        fields = read_fields(query)
        said = self.receipts.notices(fields.pop("said", ""))
        try:
            ws = locate(self.start.cwd, self.start.env)
            if view not in VIEWS:
                raise NoSuchPage
            screen = VIEWS[view](ws, fields)
            html = self.renderer.page(ws, screen, f"{view}?{urlencode(fields)}", [*said, *_notices(ws)])
            return _response(html, screen.status)
        except Exception as error:
            failure, status = _failure(ws, error, view, refused_status=404)
        is_from_a_view = referrer.partition("?")[0] in map(self.renderer.url, VIEWS)
        screen = Screen("refused", {"failure": failure, "back": referrer if is_from_a_view else ""})
        return _response(self.renderer.page(ws, screen, "refused", said), status)

    def to_action(self, action: str, body: str) -> Response:
        ws = self.start._replace(notices=[])
        submission = read_submission(action, body)
        try:
            ws = locate(self.start.cwd, self.start.env)
            if action not in ACTIONS:
                raise NoSuchPage
            with self.acting:
                outcome = self._act_once(ws, action, submission)
            if isinstance(outcome, Screen):
                html = self.renderer.page(ws, outcome, submission.origin or action, _notices(ws))
                return _response(html, outcome.status)
        except Exception as error:
            failure, status = _failure(ws, error, action, refused_status=400)
            return _response(self._back_at_the_form(ws, submission, failure), status)
        said = outcome.name if any(outcome.notices) else ""
        return RedirectResponse(self.renderer.url(outcome.view, **outcome.query, said=said), 303)

    def _act_once(self, ws: Workspace, action: str, submission: Submission) -> Screen | Receipt:
        _ = translator_for(ws)
        sent_before = _("You had sent this form already, so nothing was done again.")
        if receipt := self.receipts.repeat(ws, submission.key, sent_before):
            return receipt
        outcome = ACTIONS[action](ws, submission.fields)
        if isinstance(outcome, Screen):
            return outcome
        self.renderer.times_sent[submission.stamp] += 1
        notices = [*_notices(ws), outcome.message]
        return self.receipts.issue(ws, submission.key, outcome.view, outcome.query, notices)

    def _back_at_the_form(self, ws: Workspace, submission: Submission, failure: str) -> str:
        """The screen that the form was on, with the failure and all that was typed."""
        words = {name: redact(text) for name, text in submission.words.items()}
        at_the_top = {"failure": failure, "given_back": words}
        here = submission.origin
        view, _, query = here.partition("?")
        if here and view in VIEWS:
            try:
                screen = VIEWS[view](ws, read_fields(query))
                html = self.renderer.page(ws, screen, here)
                if in_its_form := refilling.refilled(html, submission, self.renderer.alert(failure)):
                    return in_its_form
                return self.renderer.page(ws, screen._replace(values=screen.values | at_the_top), here)
            except Exception as error:  # whatever became of that screen, the words must come back
                debug("/%s cannot be shown again: %s", view, type(error).__name__)
        return self.renderer.page(ws, Screen("refused", at_the_top), "refused")


def _failure(ws: Workspace, error: Exception, route: str, refused_status: int) -> tuple[str, int]:
    _ = translator_for(ws)
    if isinstance(error, NoSuchPage):
        return _("There is no such page."), 404
    if isinstance(error, Refusal):
        return redact(for_the_page(str(error), _)), refused_status
    if isinstance(error, OSError):
        return redact(explain_on_the_page(error, _)), refused_status
    return redact(report_crash(error, f"ui /{route}", ws.env).message), 500


def _notices(ws: Workspace) -> list[str]:
    _ = translator_for(ws)
    return [for_the_page(notice, _) for notice in ws.notices]


def _response(html: str, status: int) -> Response:
    headers = KEPT_FOR_BACK if refilling.has_fields(html) else {}
    return HTMLResponse(html.encode(errors="replace"), status, headers)

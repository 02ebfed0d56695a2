"""Putting a refused form back as it was sent, so that no template has to.

The patterns read only our own templates' output, in which every value is escaped.
"""

import re
from html import unescape

from markupsafe import escape

from memory_bank.base.redact import redact
from memory_bank.web.forms import Submission, stamp_in
from memory_bank.web.screens.screen import Fields

POSTED_FORM = r'(?s)(<form method="post"[^>]*>)(.*?)</form>'
CONTROL = r'(?s)<input\b(?! type="hidden")[^>]*>|<(textarea|select)\b[^>]*>.*?</\1>'
FOCUSABLE = r"<(?:input|textarea|select|button|p)\b[^>]*>"


def has_fields(html: str) -> bool:
    """Whether a person can fill in a form on this page."""
    return any(re.search(CONTROL, form[2]) for form in re.finditer(POSTED_FORM, html))


def refilled(html: str, submission: Submission, alert: str) -> str | None:
    """The page with the alert and the sent values in their form, or None if it no longer has that form."""
    # The alert takes the focus, which scrolls it into view.
    html = re.sub(FOCUSABLE, lambda tag: _flagged(tag[0], "autofocus", is_set=False), html)
    for form in re.finditer(POSTED_FORM, html):
        if stamp_in(_attribute(form[1], "name")) == submission.stamp and re.search(CONTROL, form[2]):
            filled = re.sub(CONTROL, lambda control: _filled(control[0], submission.fields), form[2])
            return _unfolded(html[: form.start(2)]) + alert + filled + html[form.end(2) :]
    return None


def _filled(control: str, fields: Fields) -> str:
    tag = control[: control.index(">") + 1]
    value = fields.get(_attribute(tag, "name"), "")

    def chosen(option: re.Match[str]) -> str:
        return _flagged(option[0], "selected", is_set=_attribute(option[0], "value") == value)

    if tag.startswith("<textarea"):
        return f"{tag}\n{escape(redact(value))}</textarea>"
    if tag.startswith("<select"):
        return re.sub(r"<option\b[^>]*>", chosen, control)
    if _attribute(tag, "type") in ("checkbox", "radio"):
        return _flagged(tag, "checked", is_set=value == (_attribute(tag, "value") or "on"))
    return re.sub(r'\svalue="[^"]*"', "", tag).removesuffix(">") + f' value="{escape(redact(value))}">'


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf'\s{name}="([^"]*)"', tag)
    return unescape(found[1]) if found else ""


def _flagged(tag: str, flag: str, *, is_set: bool) -> str:
    """The tag with or without an attribute such as `checked`. Quoted values stay as they are."""
    tag = re.sub(rf'("[^"]*")|\s{flag}(?=[\s>])', r"\1", tag)
    return f"{tag[:-1]} {flag}>" if is_set else tag


def _unfolded(start: str) -> str:
    """The start of a page, with each <details> open that has not ended yet."""
    unended: list[re.Match[str]] = []
    for tag in re.finditer(r"</?details\b[^>]*>", start):
        if tag[0].startswith("</"):
            unended.pop()
        else:
            unended.append(tag)
    for tag in reversed(unended):
        start = start[: tag.start()] + _flagged(tag[0], "open", is_set=True) + start[tag.end() :]
    return start

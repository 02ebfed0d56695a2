"""The answer to a form from before a restart, whose token no longer holds.

It gives the tab its own words back, and asks for the new address. Of the bank it reads only the language.
"""

import base64
import hashlib
from urllib.parse import parse_qsl

from markupsafe import Markup

from memory_bank.bank.workspace import Workspace
from memory_bank.web import rendering
from memory_bank.web.forms import read_submission

ADDRESS = "_address"


def pasted_address(body: str) -> str:
    return dict(parse_qsl(body)).get(ADDRESS, "").strip()


def page(ws: Workspace, action: str, body: str) -> str:
    template = rendering.environment().get_template("restarted.html")
    return template.render(
        rendering.wording(ws),
        style=Markup(rendering.stylesheet()),
        sent={name: value for name, value in parse_qsl(body) if name != ADDRESS},
        given_back=read_submission(action, body).words,
        is_wrong_address=bool(pasted_address(body)),
    )


def style_source() -> str:
    """The stylesheet's address has the token, so the page holds its text, which the policy has to name."""
    digest = hashlib.sha256(rendering.stylesheet().encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"

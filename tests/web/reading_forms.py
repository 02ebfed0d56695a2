"""Reading a page's words and forms as a browser would."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import urlsplit


def words(body):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


class Forms(HTMLParser):
    """`found` has each form's action, and the values that it would send."""

    def __init__(self, body):
        super().__init__()
        self.found = []
        self.textarea = None
        self.feed(body)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append((urlsplit(given["action"]).path.rpartition("/")[2], {}))
        elif tag in ("input", "textarea") and "name" in given:
            if given.get("type") not in ("checkbox", "radio") or "checked" in given:
                self.found[-1][1][given["name"]] = given.get("value") or ""
            self.textarea = given["name"] if tag == "textarea" else None

    def handle_data(self, text):
        if self.textarea:
            self.found[-1][1][self.textarea] += text.removeprefix("\n")

    def handle_endtag(self, tag):
        self.textarea = None


def forms(body, action):
    return [values for name, values in Forms(body).found if name == action]


def filled(form, typed):
    """A field's name on the page may be longer than the name that a handler sees."""
    result = dict(form)
    for name, value in typed.items():
        [field] = [field for field in form if re.search(rf"(^|[^\w-]){name}($|[^\w-])", field)]
        result[field] = value
    return result

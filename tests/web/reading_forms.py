"""Reading a page's words and forms as a browser would."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import urlsplit


def words(body):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


class Forms(HTMLParser):
    """`found` has each posted form's action, and the values that it would send."""

    def __init__(self, body):
        super().__init__()
        self.found = []
        self.values = {}
        self.textarea = None
        self.select = None
        self.feed(body)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.values = {}
            if given.get("method") == "post":
                self.found.append((urlsplit(given.get("action", "")).path.rpartition("/")[2], self.values))
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.values):
            self.values[self.select] = given["value"]
        elif tag in ("input", "textarea") and "name" in given:
            if given.get("type") not in ("checkbox", "radio"):
                self.values[given["name"]] = given.get("value") or ""
            elif "checked" in given:
                self.values[given["name"]] = given.get("value", "on")
            self.textarea = given["name"] if tag == "textarea" else None

    def handle_data(self, text):
        if self.textarea:
            self.values[self.textarea] += text.removeprefix("\n")

    def handle_endtag(self, tag):
        self.textarea = None


def forms(body, action):
    return [values for name, values in Forms(body).found if name == action]


def form_in(body, action):
    return forms(body, action)[0]


def filled(form, typed):
    assert typed.keys() <= form.keys()
    return form | typed

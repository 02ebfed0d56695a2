"""The bank's own words, in the user's language."""

import os
from functools import cache

from memory_bank.base.files import read_text
from memory_bank.base.markdown import plain_newlines

TEMPLATES = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "templates")


def words(language: str) -> dict[str, str]:
    """What goes into a bank's files, by name. Every write needs these, and none of the long tables below."""
    above_tables = _text(language or "en").partition("\n[")[0]
    return {key: str(value) for key, value in _parsed(above_tables).items()}


def phrases(language: str) -> dict[str, str]:
    """What people and models read, by its English. A file's tables only group them."""
    if language in ("", "en"):
        return {}
    tables = [table for table in _parsed(_text(language)).values() if isinstance(table, dict)]
    return {english: translated for table in tables for english, translated in table.items()}


class Translator:
    """Call it `_`, and give it a literal: that is how a test finds each phrase. One with no translation
    stays English."""

    def __init__(self, language: str) -> None:
        self.language = language or "en"
        self.phrases = phrases(language)

    def __call__(self, english: str, /, **values: object) -> str:
        text = self.phrases.get(english, english)
        return text.format(**values) if values else text


@cache
def _text(language: str) -> str:
    return plain_newlines(read_text(os.path.join(TEMPLATES, f"{language}.toml")))


@cache
def _parsed(text: str) -> dict[str, object]:
    from memory_bank.base.plain_toml import parse_toml

    return parse_toml(text)


def render(template: str, language: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return jinja.get_template(f"{template}.j2").render(w=words(language), **values)

"""The bank's own words, in the user's language."""

import os
from functools import cache

from memory_bank.bank.configfile import read_toml

TEMPLATES = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "templates")


def words(language: str) -> dict[str, str]:
    """What goes into a bank's files, by name."""
    return {key: value for key, value in _wording(language or "en").items() if isinstance(value, str)}


def phrases(language: str) -> dict[str, str]:
    """What people and models read, by its English. A file's tables only group them."""
    if language in ("", "en"):
        return {}
    tables = [table for table in _wording(language).values() if isinstance(table, dict)]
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
def _wording(language: str) -> dict[str, object]:
    return read_toml(os.path.join(TEMPLATES, f"{language}.toml"))


def render(template: str, language: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return jinja.get_template(f"{template}.j2").render(w=words(language), **values)

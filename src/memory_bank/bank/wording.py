"""The bank's own words, in the user's language."""

import os

from memory_bank.bank.configfile import read_toml

TEMPLATES = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "templates")


def words(language: str) -> dict[str, str]:
    return {
        key: str(value)
        for key, value in read_toml(os.path.join(TEMPLATES, f"{language or 'en'}.toml")).items()
    }


def render(template: str, language: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return jinja.get_template(f"{template}.j2").render(w=words(language), **values)

"""The texts that an install writes."""

import json
import os
import re

from memory_bank.bank.settings import LANGUAGES
from memory_bank.base import frontmatter
from memory_bank.install.launcher import USUAL_FOLDERS
from memory_bank.package import data_path, data_text

# What a client may run without asking. Nothing here runs a project's commands, deletes, changes client
# config or adds a hard rule: an allow rule must not become a way round the client's own prompts.
EVERYDAY_VERBS = (
    "start",
    "context",
    "search",
    "recall",
    "list",
    "show",
    "guide",
    "tasks",
    "summary",
    "task",
    "plan",
    "note",
    "adr",
    "idea",
    "hypothesis",
    "set",
    "confirm",
    "verify",
    "daily",
    "reconcile",
    "promote",
    "done",
    "rules",
    "why",
    "stats",
)
ALIASES = ("adr", "test")


def rules_text(rules: str, language: str) -> str:
    text = data_text("rules", "memory.md")
    if language not in ("", "en"):
        text += f"- Write records in {LANGUAGES[language]}.\n"
    if rules == "standard":
        text += "\n" + data_text("rules", "engineering.md")
    return text


def pointer_text() -> str:
    return data_text("rules", "pointer.md")


def skill_files(name: str = "mb") -> dict[str, str]:
    """The text of the skill, or of an alias, by path within its folder."""
    if name != "mb":
        return {"SKILL.md": render("adapters/templates/alias.md.j2", name=name)}
    references = sorted(os.listdir(data_path("skill", "mb", "references")))
    paths = ["SKILL.md", *(f"references/{reference}" for reference in references)]
    return {path: data_text("skill", "mb", path) for path in paths}


def command_text(name: str, arguments: str) -> str:
    """The skill as a client's own command file, which then needs no second step to load it."""
    skill = frontmatter.parse(skill_files(name)["SKILL.md"])
    description = re.split(r"\. ", skill.text("description"))[0]
    # Outside the skill's folder its links lead nowhere.
    body = re.sub(r"\[([^]]+)\]\(references/[^)]+\)", r"\1", skill.body.strip())
    template = "adapters/templates/command.md.j2"
    return render(template, name=name, description=description, arguments=arguments, body=body)


def render(template: str, **values: object) -> str:
    """A template of adapters/ or hooks/. Plugins stay valid JavaScript, so their values go in by name."""
    text = data_text(*template.split("/"))
    values |= {"verbs": EVERYDAY_VERBS, "folders": USUAL_FOLDERS}
    if template.endswith(".js"):
        shared = data_text("hooks", "call.js").replace("\nexport ", "\n")
        text = re.sub(r'import \{[^}]*\} from "./call.js";\n', lambda _: shared, text)
        for name, value in values.items():
            text = text.replace(f'"__{name.upper()}__"', json.dumps(value))
        return text
    from jinja2 import Environment, StrictUndefined

    jinja = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return jinja.from_string(text).render(**values)

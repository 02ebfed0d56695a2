"""`guide`: print the rules, the skill or one of its references, wherever a client keeps them."""

import os
from typing import TypedDict

from memory_bank.bank.workspace import Workspace
from memory_bank.base import frontmatter
from memory_bank.base.errors import BadUsage
from memory_bank.commands.result import Result
from memory_bank.install.record import installed_rules
from memory_bank.package import data_path, data_text


class Guide(TypedDict):
    text: str


def run(ws: Workspace, topic: str | None = None) -> Result[Guide]:
    topics = sorted(name.removesuffix(".md") for name in os.listdir(data_path("skill", "mb", "references")))
    if topic is None:
        text = frontmatter.parse(data_text("skill", "mb", "SKILL.md")).body
    elif topic == "rules":
        from memory_bank.install.texts import rules_text

        text = installed_rules(ws) or rules_text("standard", "")
    elif topic in topics:
        text = data_text("skill", "mb", "references", f"{topic}.md")
    else:
        raise BadUsage(f"There is no guide named {topic!r}. Choose from rules, {', '.join(topics)}.")
    return Result({"text": text.strip()}, text.strip())

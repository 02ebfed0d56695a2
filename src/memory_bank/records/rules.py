"""Adding a hard rule to a bank's INSTRUCTIONS.md."""

from memory_bank.bank import wording
from memory_bank.base import files
from memory_bank.base.markdown import append_paragraph, newline_of, one_line, split_lines
from memory_bank.records.writer import Writer


def add_rule(writer: Writer, path: str, rule: str) -> bool:
    """False if it is there already."""
    file = files.read_for_edit(path)
    old = file.text or wording.render("bank/INSTRUCTIONS.md", writer.settings.language)
    new = with_rule(old, rule)
    if new == old:
        return False
    writer.save({path: file.encode(new)})
    return True


def with_rule(text: str, rule: str) -> str:
    item = "- " + rule.removeprefix("- ")
    lines = split_lines(text)
    if item in map(one_line, lines):
        return text
    ends_with_a_list = lines[-1].startswith("- ") and lines[-1].endswith("\n")
    if ends_with_a_list:
        return text + item + newline_of(text)
    return append_paragraph(text, item)

"""The files that make a folder a bank."""

import os

from memory_bank.bank import private_key
from memory_bank.bank.layout import PAGES, PROSE, files_named
from memory_bank.bank.settings import FORMAT
from memory_bank.bank.workspace import CONFIG, Bank, Workspace
from memory_bank.base.files import Changes, save

FOLDERS = ("notes", "plans", "sessions")
PAGE_PATTERNS = [f"/{name}" for name in PAGES]
# What other tools read about a bank, and what each file does.
TOOL_FILES = {
    ".gitattributes": "collapses sessions in pull requests, and lets git merge the hard rules",
    ".prettierrc": "keeps Prettier from rewriting the bank",
}


def ignored_paths(commit_pages: bool) -> list[str]:
    always = ["/.local/", "*.mb-tmp", "/.obsidian/"]
    return always if commit_pages else always + PAGE_PATTERNS


def bare_bank(bank: Bank, language: str = "", commit_pages: bool = False) -> Changes:
    """The least that a bank needs. The config comes last: until it is there, nothing is generated."""
    config = ["# memory-bank settings. `memory-bank guide settings` lists them.", f"format = {FORMAT}"]
    if language:
        config.append(f'language = "{language}"')
    if commit_pages:
        config.append("commit_pages = true")
    files = {".gitignore": ignored_paths(commit_pages), CONFIG: config}
    return {
        bank.path(name): ("\n".join(lines) + "\n").encode()
        for name, lines in files.items()
        if not os.path.lexists(bank.path(name))
    }


def open_own_bank(ws: Workspace, bank: Bank) -> None:
    """The private and global banks need no `init`, and only their owner may read them."""
    if not bank.is_native() and not files_named(bank, PAGES):
        os.makedirs(bank.root, exist_ok=True)
        os.chmod(bank.root, 0o700)
        save(bare_bank(bank))
    if bank.scope == "private":
        private_key.pin(bank.root, ws.project)


def prose_files(bank: Bank, project: object, language: str) -> Changes:
    """Starting text, about this project, for each file of people's prose that the bank lacks."""
    from memory_bank.bank import wording

    wanted = (*PROSE.values(), ("README.md",), *((name,) for name in TOOL_FILES))
    missing = [names[0] for names in wanted if not files_named(bank, names)]
    return {
        bank.path(name): wording.render(f"bank/{name}", language, project=project).encode()
        for name in missing
        if not os.path.lexists(bank.path(name))
    }


def missing_tool_files(bank: Bank) -> list[str]:
    """Of a team's bank from an earlier release. One that is there is its owner's, whatever it says."""
    if bank.scope != "team" or not bank.is_native():
        return []
    return [name for name in TOOL_FILES if not os.path.lexists(bank.path(name))]


def tool_files(bank: Bank) -> Changes:
    from memory_bank.bank import wording

    return {bank.path(name): wording.render(f"bank/{name}", "").encode() for name in missing_tool_files(bank)}

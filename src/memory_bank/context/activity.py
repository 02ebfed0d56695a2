"""The line that tells a person what a hook gave to their model. The model never gets it."""

from memory_bank.bank.settings import load_only
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Activity, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import one_line, shorten
from memory_bank.install.record import chosen_language

TITLE_BYTES = 70
MOST_TITLES = 3


def activity_line(ws: Workspace) -> str:
    try:
        settings = load_only(ws, "show_activity", "language")
    except Refusal:  # the brief says what is wrong, and the user may have meant "off"
        return ""
    if not settings.show_activity:
        return ""
    _ = Translator(chosen_language(ws, settings))
    activity = list(dict.fromkeys(ws.activity))
    parts = [_sentence(_, given) for given in activity if given.kind != "recall"]
    if titles := [_quoted(given.title) for given in activity if given.kind == "recall"]:
        listed = ", ".join(titles[:MOST_TITLES])
        if len(titles) > MOST_TITLES:
            listed += f" +{len(titles) - MOST_TITLES}"
        parts.append(_("Recalled {titles}", titles=listed))
    return f"memory-bank: {'; '.join(parts)}"


def _sentence(_: Translator, given: Activity) -> str:
    title = _quoted(given.title)
    match given.kind:
        case "denial":
            return _("Denied by the rule {title}", title=title)
        case "cure":
            return _("Recalled what cured this error before")
        case "own work":
            return _("Gave this conversation its own work back: {title}", title=title)
    return _("Handed over {work}: {title}", work=_whose_work(_, given), title=title)


def _whose_work(_: Translator, given: Activity) -> str:
    author = _plain(given.author)
    client = _plain(given.client)
    if author and client:
        return _("{author}'s work from {client}", author=author, client=client)
    if author:
        return _("{author}'s work", author=author)
    if client:
        return _("your work from {client}", client=client)
    return _("the last session")


def _quoted(title: str) -> str:
    return f"“{_plain(title)}”"


def _plain(text: str) -> str:
    """A cloned bank is someone else's text, and must not send control codes to a terminal."""
    return shorten("".join(filter(str.isprintable, one_line(text))), TITLE_BYTES)

"""A prompt as recall reads it: what the person typed, apart from what they pasted."""

import re

from memory_bank.base.light_typing import NamedTuple

END_CHARACTERS = 450  # of a long prompt, this much of each end is taken as typed
LAST_WORDS_CHARACTERS = 300
PASTE_CHARACTERS = 3000  # of each end of it
MOST_NAMES = 20


class Prompt(NamedTuple):
    typed: str
    pasted: str = ""


def readings(text: str) -> list[Prompt]:
    """The whole prompt and, of a long one, also its last words alone: a paste must not drown a question."""
    if "[" in text:
        text = re.sub(r"\[(?:Image|Pasted text) #?\d[^\]]{0,40}\]", " ", text)
    pieces = text.split("```")
    typed = " ".join(pieces[::2]).strip()
    pasted = " ".join(pieces[1::2])
    if len(typed) <= 2 * END_CHARACTERS:
        return [Prompt(typed, _ends(pasted, PASTE_CHARACTERS))]
    whole = Prompt(_ends(typed, END_CHARACTERS), _ends(f"{typed} {pasted}", PASTE_CHARACTERS))
    last_line = typed.rpartition("\n")[2]
    if len(last_line) > LAST_WORDS_CHARACTERS:
        last_line = re.split(r"(?<=[.!?。！？])\s+", last_line[-LAST_WORDS_CHARACTERS:])[-1]
    return [whole, Prompt(last_line)]


def names_of_code(typed: str) -> list[str]:
    """The words that are written as code is: _pipepager, getUser, Cart.total, `total`, total() or Checker."""
    names = []
    for number, word in enumerate(re.findall(r"[A-Za-z0-9_.:`()]+", typed)):
        name = word.strip(".:`()")
        is_marked = word.startswith("`") or "(" in word[1:]
        has_capital = not name.islower() and (number > 0 or not name.istitle())
        if len(name) > 2 and (is_marked or has_capital or not name.isalnum()):
            names.append(name.partition("(")[0].replace("::", "."))
    return list(dict.fromkeys(names))[:MOST_NAMES]


def _ends(text: str, characters: int) -> str:
    """The end first, since that is where a request most often stands."""
    return text if len(text) <= 2 * characters else f"{text[-characters:]} {text[:characters]}"

"""IDs, file names, and names without their letter case."""

import os
import re
import zlib

LETTERS = "abcdefghjkmnpqrstuvwxyz"  # without i, l and o, which pass for digits
DIGITS = "23456789"
SYMBOLS = LETTERS + DIGITS
SLUG_BYTES = 60
# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
)


def is_within(character: str, ranges: str) -> bool:
    """As the pattern `[ranges]` would say. Compiling one as wide as Han costs half of a bare Python start."""
    return any(first <= character <= last for first, last in zip(ranges[::3], ranges[2::3], strict=True))


def random_id() -> str:
    return _spell(int.from_bytes(os.urandom(8)))


def derived_id(*parts: str) -> str:
    """An ID for something that carries none, the same on every branch and machine."""
    text = "\0".join(parts)
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    data = text.encode(errors="replace")
    return _spell(zlib.crc32(data[::-1]) << 32 | zlib.crc32(data))


def _spell(number: int) -> str:
    # A letter first and a digit second: never a number to YAML, and never a word to a search.
    spelled = ""
    for alphabet in (LETTERS, DIGITS, *[SYMBOLS] * 6):
        number, index = divmod(number, len(alphabet))
        spelled += alphabet[index]
    return spelled


def folded(name: str) -> str:
    """What names that differ only in letter case have in common, in any script."""
    if name.isascii():
        return name.lower()
    import unicodedata

    caseless = unicodedata.normalize("NFD", name).casefold()
    # Turkish pairs its dotted and dotless I otherwise than English, so all four count as one.
    return unicodedata.normalize("NFC", caseless.replace("i\u0307", "i").replace("\u0131", "i"))


def slug(title: str) -> str:
    """A piece of a file name that keeps every script and is valid on every system."""
    import unicodedata

    text = unicodedata.normalize("NFC", title).lower()
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else "-" for char in text)
    short = re.sub("-+", "-", kept).strip("-").encode()[:SLUG_BYTES].decode(errors="ignore")
    return short.rstrip("-") or "untitled"


def unused_path(path: str) -> str:
    """The path, numbered if its name is taken in any letter case."""
    folder, name = os.path.split(path)
    siblings = os.listdir(folder) if os.path.isdir(folder) else []
    taken = {sibling.casefold() for sibling in siblings}
    stem, suffix = os.path.splitext(name)
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}_{number}{suffix}"
    return os.path.join(folder, name)

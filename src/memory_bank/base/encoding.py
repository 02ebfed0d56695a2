"""Text as people's editors save it."""

import codecs
from contextlib import suppress
from typing import NamedTuple

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
UNKNOWN = "its encoding is not UTF-8, UTF-16 or GBK; save it as UTF-8"


class Decoded(NamedTuple):
    text: str
    codec: str = "utf-8"
    mark: bytes = b""
    problem: str = ""

    def encode(self, text: str) -> bytes:
        """An edited text, saved the way that the original was."""
        try:
            return self.mark + text.encode(self.codec)
        except UnicodeEncodeError:
            return text.encode()


def decode(data: bytes) -> Decoded:
    mark, codec = next((pair for pair in MARKS if data.startswith(pair[0])), (b"", _unmarked_codec(data)))
    try:
        return Decoded(data[len(mark) :].decode(codec), codec, mark)
    except UnicodeDecodeError:
        pass
    damaged = data[len(mark) :].decode(codec, "replace")
    if not mark and _is_chinese(data):
        return Decoded(data.decode("gb18030"), "gb18030")
    if not mark and _is_western(data, damaged):
        guess = "it is not UTF-8 and was read as Windows-1252; save it as UTF-8"
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode("cp1252"), "cp1252", problem=guess)
    return Decoded(damaged, "", problem=UNKNOWN)


def _unmarked_codec(data: bytes) -> str:
    """UTF-16 without a mark gives itself away by zero bytes on one side of each pair."""
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if abs(even - odd) * 40 <= min(len(data), 4000):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_chinese(data: bytes) -> bool:
    """Most bytes decode as GBK, so ask whether the result is made of characters in everyday use."""
    try:
        pairs = [char.encode("gb18030") for char in data.decode("gb18030") if char > "\x7f"]
    except UnicodeDecodeError:
        return False
    leads = [pair[0] for pair in pairs if len(pair) == 2 and pair[1] > 0xA0]
    everyday = [lead for lead in leads if 0xB0 <= lead <= 0xD7 or lead in (0xA1, 0xA3)]
    korean = len(everyday) > 12 and max(everyday) <= 0xC8  # EUC-KR fills only these rows
    return len(everyday) >= 0.75 * len(pairs) and not korean


def _is_western(data: bytes, as_utf8: str) -> bool:
    high = [index for index, byte in enumerate(data) if byte > 0x7F]
    in_runs = sum(later - earlier == 2 for earlier, later in zip(high, high[2:], strict=False))
    partly_utf8 = any(char > "\x7f" and char != "\ufffd" for char in as_utf8)
    return not partly_utf8 and in_runs * 10 <= len(high) <= len(data) / 4

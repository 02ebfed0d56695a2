"""The text that format 1 hashed. Frozen: a better guess would make unchanged code look changed."""

from contextlib import suppress

from memory_bank.base.encoding import MARKS


def text_of(data: bytes) -> str:
    mark, codec = next((pair for pair in MARKS if data.startswith(pair[0])), (b"", _unmarked_codec(data)))
    with suppress(UnicodeDecodeError):
        return data[len(mark) :].decode(codec)
    damaged = data[len(mark) :].decode(codec, "replace")
    if not mark and _is_chinese(data):
        return data.decode("gb18030")
    if not mark and _is_western(data, damaged):
        with suppress(UnicodeDecodeError):
            return data.decode("cp1252")
    return damaged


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

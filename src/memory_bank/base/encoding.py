"""Bytes as text. The format is UTF-8; for any other file chardet guesses, and the guess is named."""

import codecs
from contextlib import suppress

from memory_bank.base.light_typing import NamedTuple

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# These win a near tie, as over a few characters, so that the IDs which format 1 derived from a text stay.
FORMAT_1_CODECS = ("GB18030", "Windows-1252")
UTF_8_BELOW = "it is UTF-16 and its end is not; retype the end and save the file as UTF-8"
UNKNOWN = "it is not UTF-8 and its encoding is unknown; save it as UTF-8"


class Decoded(NamedTuple):
    text: str
    codec: str = "utf-8"  # none if saving the text again would damage the file
    mark: bytes = b""
    problem: str = ""
    is_guess: bool = False

    def encode(self, text: str) -> bytes:
        """An edited text, saved the way that the original was."""
        try:
            return self.mark + text.encode(self.codec)
        except UnicodeEncodeError:
            return text.encode()


def decode(data: bytes) -> Decoded:
    mark, codec = next((pair for pair in MARKS if data.startswith(pair[0])), (b"", "utf-8"))
    content = data[len(mark) :]
    has_zero = codec == "utf-8" and 0 in content  # UTF-16 of plain English is valid UTF-8 too
    if has_zero and (mark or b"\n" in content.partition(b"\0")[0][:-1]):
        return _with_zeros_below(data)
    if not has_zero:
        with suppress(UnicodeDecodeError):
            text = content.decode(codec)
            # `echo >>` ends a line with one byte, where UTF-16 has two.
            is_mixed = codec == "utf-16-le" and content.endswith(b"\n")
            return Decoded(text, codec, mark, UTF_8_BELOW if is_mixed else "")
    damaged = content.decode(codec, "replace")
    if mark or (not has_zero and _is_mostly_sound(damaged)):
        line = damaged.count("\n", 0, damaged.find("\ufffd")) + 1
        return Decoded(damaged, "", problem=f"line {line} is not {codec.upper()} like the rest; retype it")
    return _guessed(data) or Decoded(damaged, "", problem=UNKNOWN)


def _with_zeros_below(data: bytes) -> Decoded:
    """PowerShell's >> appends UTF-16 to any file. The lines above it must not be read as that."""
    above = decode(data[: data.rfind(b"\n", 0, data.index(0)) + 1])
    codec = above.codec or "utf-8"
    line = above.text.count("\n") + 1
    problem = f"line {line} is UTF-16 or holds zero bytes; retype it and save the file as UTF-8"
    content = data[len(above.mark) :]
    try:
        return Decoded(content.decode("utf-8"), "utf-8", above.mark, problem)
    except UnicodeDecodeError:
        return Decoded(content.decode(codec, "replace"), "", problem=problem)


def _is_mostly_sound(damaged: str) -> bool:
    """A few stray bytes in UTF-8 are no reason to read all of it as something else."""
    beyond_ascii = len(damaged) - len(damaged.encode("ascii", "ignore"))
    return damaged.count("\ufffd") * 2 <= beyond_ascii


def _guessed(data: bytes) -> Decoded | None:
    import chardet

    # Lines of plain English say nothing of the encoding, and many of them would outvote the rest.
    telling = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    sample = data if 0 in data else telling
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )
    close = [guess["encoding"] for guess in guesses if guess["confidence"] * 2 >= guesses[0]["confidence"]]
    codec = next((name for name in close if name in FORMAT_1_CODECS), close[0])
    if not codec:
        return None
    with suppress(UnicodeError):
        text = data.decode(codec)
        problem = f"it is not UTF-8 and was read as {codec}, which is a guess"
        # Some encodings have two spellings of one character.
        return Decoded(text, codec if text.encode(codec) == data else "", problem=problem, is_guess=True)
    return None

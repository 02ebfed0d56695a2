"""Finding copied code, by the checksums of short runs of lines, called windows."""

import re
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

WINDOW = 6  # lines
WINNOWING = 4  # of this many windows in a row one is kept, so any copy of 9 lines shows
MOST_COPIES = 6  # of one window; past that it is a pattern and not a copy
NOT_WORTH_COMPARING = re.compile(r"(?:import|from|use|using|package|require|#|//|/?\*|@|\")|.{0,4}$")


class Windows(NamedTuple):
    """Packed, because a large project has millions."""

    checksums: bytes
    places: bytes  # the first and the last line of each


@dataclass
class Copy:
    path: str
    first_line: int
    last_line: int
    original_path: str
    original_line: int

    @property
    def length(self) -> int:
        return self.last_line - self.first_line + 1


def windows_of(lines: list[str]) -> Windows:
    numbers = []
    texts = []
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if not NOT_WORTH_COMPARING.match(text):
            numbers.append(number)
            texts.append(text)
    checksums = []
    for start in range(len(texts) - WINDOW + 1):
        data = "".join(texts[start : start + WINDOW]).encode(errors="replace")
        checksums.append(zlib.crc32(data) << 32 | zlib.adler32(data))
    chosen = set()
    for start in range(len(checksums) - WINNOWING + 1):
        chosen.add(min(range(start, start + WINNOWING), key=checksums.__getitem__))

    kept = array("Q")
    places = array("I")
    for start in sorted(chosen):
        kept.append(checksums[start])
        places.extend((numbers[start], numbers[start + WINDOW - 1]))
    return Windows(kept.tobytes(), places.tobytes())


def find_copies(files: Mapping[str, Windows]) -> Iterator[Copy]:
    """The first place where a window is seen counts as the original."""
    counts = Counter(array("Q", b"".join(windows.checksums for windows in files.values())))
    repeated = {checksum for checksum, count in counts.items() if 1 < count <= MOST_COPIES}
    originals: dict[int, tuple[str, int]] = {}
    for path, windows in files.items():
        yield from _copies_in(path, windows, repeated, originals)


def _copies_in(
    path: str, windows: Windows, repeated: set[int], originals: dict[int, tuple[str, int]]
) -> list[Copy]:
    checksums = array("Q", windows.checksums)
    if repeated.isdisjoint(checksums):
        return []
    places = array("I", windows.places)
    copies: list[Copy] = []
    last_copied = None  # the index of a window
    for index, checksum in enumerate(checksums):
        if checksum not in repeated:
            continue
        first_line, last_line = places[index * 2 : index * 2 + 2]
        original_path, original_line = originals.setdefault(checksum, (path, first_line))
        overlaps_original = original_path == path and first_line - original_line <= last_line - first_line
        if overlaps_original:
            continue
        if last_copied == index - 1 and copies[-1].original_path == original_path:
            copies[-1].last_line = last_line
        else:
            copies.append(Copy(path, first_line, last_line, original_path, original_line))
        last_copied = index
    return copies

"""What every parser finds."""

from typing import NamedTuple


class Definition(NamedTuple):
    name: str  # with what contains it, as in Cart.total
    first_line: int
    last_line: int
    content: list[str]  # what its fingerprint is made from
    package: str = ""  # of its file, which a name may start with

"""The installed package itself: its version and the data that it carries."""

import os

DISTRIBUTION = "memory-bank-cli"
REPOSITORY = "https://github.com/OWNER/memory-bank"
VERSION = "0.2.0"  # the build reads it from here; CONTRIBUTING.md says how to release


def data_path(*parts: str) -> str:
    """A path under skill/, rules/, adapters/ or hooks/."""
    here = os.path.dirname(os.path.abspath(__file__))
    bundled = os.path.join(here, "_data")
    # An editable install has no _data: the folders are at the top of the checkout.
    root = bundled if os.path.isdir(bundled) else os.path.dirname(os.path.dirname(here))
    return os.path.join(root, *parts)


def data_text(*parts: str) -> str:
    with open(data_path(*parts), encoding="utf-8") as file:
        return file.read()

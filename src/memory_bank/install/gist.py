"""What a text of ours says, apart from its layout, so that a formatter's work is not taken for an edit.

Install records store a digest of the gist, so these patterns are part of their format.
"""

import re

MARKDOWN_LAYOUT = re.compile(
    r"""
      ^[ \t]*(?:\d+[.)]|[-+*]|\#+)[ \t]  # the mark of a list item or a heading
    | (?<=\|)\s*:?-+:?\s*(?=\|)          # the rule under a table's header
    | ^-{3,}$                            # around front matter, which plain mdformat turns into a heading
    | [*_\\"']                           # emphasis, escapes and the style of quotes
    | \n | [^\S\n]                       # one at a time, so that the start of each line is seen
    """,
    re.MULTILINE | re.VERBOSE,
)
SCRIPT_LAYOUT = re.compile(r"""[\s;,()"']""")


def gist(kind: str, path: str, value: object) -> str | None:
    """None for the pieces that no formatter changes: values in JSON or TOML, and shell scripts."""
    if not isinstance(value, str):
        return None
    if kind == "block" or (kind == "file" and path.endswith((".md", ".mdc"))):
        return MARKDOWN_LAYOUT.sub("", value)
    if kind == "file" and path.endswith((".js", ".ts")):
        return SCRIPT_LAYOUT.sub("", value)
    return None

"""Reading config.toml and .env."""

import json
import os
import re
from collections.abc import Mapping

from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, read_for_edit, read_text
from memory_bank.base.markdown import newline_of, plain_newlines


def read_toml(path: str) -> dict[str, object]:
    text = plain_newlines(read_text(path))
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not valid TOML: {error}. Correct it and run the command again.") from None


def read_mounts(path: str) -> dict[str, str]:
    """Folders of read-only banks by name."""
    if "mounts" not in read_text(path):  # spares every hook the TOML parser
        return {}
    mounts = read_toml(path).get("mounts", {})
    if isinstance(mounts, list):
        mounts = {os.path.basename(str(each).rstrip("/\\")): each for each in mounts}
    if not isinstance(mounts, dict) or not all(isinstance(each, str) for each in mounts.values()):
        raise Refusal(f'{path}: write mounts as a table of folders, such as [mounts] company = "~/handbook".')
    return mounts


def with_settings(path: str, wanted: Mapping[str, str | bool]) -> Changes:
    """The change that sets these and leaves every other byte."""
    current, config = read_toml(path), read_for_edit(path)
    text = config.text
    for key, value in ((key, value) for key, value in wanted.items() if current.get(key) != value):
        line = f"{key} = {json.dumps(value)}"
        text, replaced = re.subn(rf"(?m)^{key}\s*=[^\r\n]*", line, text, count=1)
        text = text if replaced else line + newline_of(text) + text  # the top is outside every table
    return {path: config.encode(text)} if text != config.text else {}


def read_dotenv(path: str) -> dict[str, str]:
    """Only the MB_ keys: the rest of the file is the project's, and often secret."""
    if not os.path.isfile(path):  # a virtual environment is often named .env
        return {}
    pattern = r"""(?m)^[ \t]*(?:export[ \t]+)?(MB_\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(.*))"""
    found = re.findall(pattern, plain_newlines(read_text(path)))
    return {key: double or single or re.split(r"\s#", bare)[0].strip() for key, double, single, bare in found}

"""Reading config.toml and .env, and changing a setting."""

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
    from memory_bank.base.plain_toml import parse_toml

    try:
        return parse_toml(text)
    except (ValueError, RecursionError) as error:
        raise _not_toml(path, error) from None


def read_mounts(path: str) -> dict[str, str]:
    """Folders of read-only banks by name."""
    if "mounts" not in read_text(path):  # spares every hook the TOML parser
        return {}
    mounts = read_toml(path).get("mounts", {})
    if isinstance(mounts, list):
        mounts = {os.path.basename(str(folder).rstrip("/\\")): folder for folder in mounts}
    if not isinstance(mounts, dict) or not all(isinstance(folder, str) for folder in mounts.values()):
        raise Refusal(f'{path}: write mounts as a table of folders, such as [mounts] company = "~/handbook".')
    return mounts


def with_settings(path: str, wanted: Mapping[str, str | bool]) -> Changes:
    """The change that sets these top-level keys and leaves every other byte."""
    current = read_toml(path)
    config = read_for_edit(path)
    text = config.text
    for key, value in wanted.items():
        if key not in current:
            text = _with_new_key(text, key, value)
        elif isinstance(current[key], dict | list):
            raise Refusal(f"{key} in {path} is a table or a list. Remove it and run the command again.")
        elif current[key] != value:
            text = _with_new_value(path, text, key, value)
    return {path: config.encode(text)} if text != config.text else {}


def _with_new_key(text: str, key: str, value: str | bool) -> str:
    """At the top. tomlkit would put it between the first table and that table's comment, and with LF."""
    import tomlkit

    return tomlkit.dumps({key: value}).replace("\n", newline_of(text)) + text


def _with_new_value(path: str, text: str, key: str, value: str | bool) -> str:
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except ValueError as error:
        raise _not_toml(path, error) from None
    document[key] = value
    return document.as_string()


def _not_toml(path: str, error: Exception) -> Refusal:
    return Refusal(f"{path} is not valid TOML: {error}. Correct it and run the command again.")


def read_dotenv(path: str) -> dict[str, str]:
    """Only the MB_ keys: the rest of the file is the project's, and often secret."""
    if not os.path.isfile(path):  # a virtual environment is often named .env
        return {}
    pattern = r"""(?m)^[ \t]*(?:export[ \t]+)?(MB_\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(.*))"""
    found = re.findall(pattern, plain_newlines(read_text(path)))
    return {key: double or single or re.split(r"\s#", bare)[0].strip() for key, double, single, bare in found}

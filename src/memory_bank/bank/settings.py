"""Settings: the environment, then the project's .env, then config.toml, then the user's config."""

import os
import re
from collections.abc import Callable, Iterator, Mapping

from memory_bank.bank.configfile import read_dotenv, read_toml
from memory_bank.bank.workspace import CONFIG, Bank, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_text
from memory_bank.base.folders import config_file
from memory_bank.base.light_typing import Any, NamedTuple

FORMAT = 1
LANGUAGES = {"en": "English", "zh": "Chinese", "ru": "Russian", "es": "Spanish"}


class Settings(NamedTuple):
    language: str = ""
    clients: str = ""
    auto_capture: str = "auto"
    auto_commit: bool = False
    commit_pages: bool = False
    compact_remind: bool = True
    show_activity: bool = True
    test_command: str = ""
    test_seconds: int = 600
    progress_days: int = 31
    archive_plans_days: int = 30
    archive_sessions_days: int = 90
    archive_records_days: int = 30


CHOICES = {"language": tuple(LANGUAGES), "auto_capture": ("auto", "strict", "off")}
ON = ("1", "true", "on", "yes", "auto")
OFF = ("0", "false", "off", "no")
# A cloned project must not be able to choose these for its reader.
NEVER_FROM_PROJECT = ("auto_commit",)
# Nor may it turn these back on, once the user's own config has turned them off.
USERS_OFF_WINS = ("auto_capture", "show_activity")
# These have to agree with the bank's own files, or name a program.
ONLY_FROM_BANK = ("commit_pages",)
NEVER_FROM_DOTENV = ("test_command",)


class Layer(NamedTuple):
    """One place that settings come from."""

    name: str
    values: Mapping[str, object]
    ignored: tuple[str, ...]


def load_settings(ws: Workspace) -> Settings:
    return _chosen(_layers(ws, read_toml), Settings._fields)


def load_only(ws: Workspace, *names: str) -> Settings:
    """For a hook: the others keep their defaults, and a file that sets none of these is not parsed."""

    def read_if_named(path: str) -> dict[str, object]:
        text = read_text(path).lower().replace("-", "_")
        is_named = re.search(rf"(?m)^[^#\n]*({'|'.join(names)})", text)
        return read_toml(path) if is_named else {}

    return _chosen(_layers(ws, read_if_named), names)


def _chosen(layers: Iterator[Layer], names: tuple[str, ...]) -> Settings:
    values: dict[str, Any] = {}
    for layer in layers:
        for written, value in layer.values.items():
            name = setting_name(written)
            is_allowed = name in names and name not in layer.ignored
            if is_allowed and name not in values and value != "":
                values[name] = _checked(name, value, f"{written} in {layer.name}")
    return Settings(**values)


def setting_name(written: str) -> str:
    return written.lower().replace("-", "_").removeprefix("mb_")


def _layers(ws: Workspace, read_config: Callable[[str], dict[str, object]]) -> Iterator[Layer]:
    """The strongest first."""
    user_config = config_file(ws.env)
    users_own = read_config(user_config)
    not_from_project = NEVER_FROM_PROJECT + _turned_off(users_own)
    variables = {key: value for key, value in ws.env.items() if key.startswith("MB_")}
    yield Layer("the environment", variables, ignored=ONLY_FROM_BANK)
    dotenv = os.path.join(ws.project, ".env")
    if is_inside(dotenv, ws.project):
        yield Layer(
            ".env", read_dotenv(dotenv), ignored=not_from_project + NEVER_FROM_DOTENV + ONLY_FROM_BANK
        )
    if bank := ws.project_bank:
        yield Layer(ws.shown(bank.path(CONFIG)), read_config(_config_path(bank)), ignored=not_from_project)
    yield Layer(user_config, users_own, ignored=ONLY_FROM_BANK)


def _turned_off(config: Mapping[str, object]) -> tuple[str, ...]:
    off = {setting_name(written) for written, value in config.items() if str(value).strip().lower() in OFF}
    return tuple(name for name in USERS_OFF_WINS if name in off)


def _checked(name: str, value: object, where: str) -> object:
    default = Settings._field_defaults[name]
    text = str(value).strip()
    if name == "clients":
        return ",".join(map(str, value)) if isinstance(value, list) else text
    if isinstance(default, bool):
        if text.lower() in ON + OFF:
            return text.lower() in ON
        wanted = "on or off"
    elif isinstance(default, int):
        if text.isdecimal() and len(text) < 7:
            return int(text)
        wanted = "a whole number"
    elif name in CHOICES:
        if text.lower() in CHOICES[name]:
            return text.lower()
        wanted = "one of " + ", ".join(CHOICES[name])
    elif isinstance(value, str):
        return text
    else:
        wanted = "text in quotes"
    raise Refusal(f"{where} is {text[:40]!r}. Make it {wanted}.")


def bank_config(bank: Bank) -> dict[str, object]:
    return read_toml(_config_path(bank))


def _config_path(bank: Bank) -> str:
    path = bank.path(CONFIG)
    if not bank.contains(path):
        raise Refusal(f"{path} is a link out of the project. Replace it with a plain file.")
    return path


def bank_format(bank: Bank) -> int:
    version = bank_config(bank).get("format", FORMAT)
    if isinstance(version, bool) or not str(version).isdecimal():
        raise Refusal(
            f"format in {bank.path(CONFIG)} is {version!r}. Make it a whole number, such as {FORMAT}."
        )
    return int(str(version))


def require_known_format(bank: Bank) -> None:
    if (version := bank_format(bank)) > FORMAT:
        raise Refusal(
            f"The {bank.scope} bank has format {version}, newer than this memory-bank's {FORMAT}, "
            "so it is read-only here. Upgrade memory-bank."
        )

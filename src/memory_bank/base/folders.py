"""The user's own folders."""

import os
import sys
from collections.abc import Mapping

Environment = Mapping[str, str]
# Stands for the home folder where there is none. Nothing is found under it, and nothing can be made there.
NO_HOME = os.devnull


def home_folder(env: Environment) -> str:
    home = env.get("USERPROFILE" if os.name == "nt" else "HOME") or os.path.expanduser("~")
    return home if os.path.isabs(home) else NO_HOME


def data_folder(env: Environment) -> str:
    """Holds the global bank, the private banks and the install record."""
    return _user_folder(env, "XDG_DATA_HOME", ".local/share")


def config_file(env: Environment) -> str:
    return os.path.join(_user_folder(env, "XDG_CONFIG_HOME", ".config"), "config.toml")


def _user_folder(env: Environment, variable: str, default: str) -> str:
    # These are platformdirs' answers. Every hook asks, and importing it costs more than a hook's own work.
    if env.get("MB_HOME"):
        return os.path.abspath(env["MB_HOME"])
    if os.name == "nt":
        base = env.get("LOCALAPPDATA") or os.path.join(home_folder(env), "AppData", "Local")
    elif os.path.isabs(env.get(variable, "")):
        base = env[variable]
    elif sys.platform == "darwin":
        base = os.path.join(home_folder(env), "Library/Application Support")
    else:
        base = os.path.join(home_folder(env), default)
    return os.path.join(base, "memory-bank")

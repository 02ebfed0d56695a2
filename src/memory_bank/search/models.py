"""The embedding model that the user chose. Only the user's own data folder can name one."""

import os

from memory_bank.bank.local import read_json
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.folders import data_folder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx")
TOKENIZER = "tokenizer.json"


def choice_file(ws: Workspace) -> str:
    return os.path.join(data_folder(ws.env), "semantic.json")


def chosen_model(ws: Workspace) -> str:
    """Its folder, or nothing."""
    return str(read_json(choice_file(ws)).get("folder", ""))


def fetch(ws: Workspace, name: str) -> str:
    """The folder that holds the model, downloaded unless the name is a folder already."""
    if os.path.isdir(local := os.path.join(ws.cwd, os.path.expanduser(name))):
        return os.path.realpath(local)
    from huggingface_hub import hf_hub_download

    folder = os.path.join(data_folder(ws.env), "models", name.replace("/", "--"))
    faults = []
    for weights in WEIGHTS:
        try:
            for file in (weights, TOKENIZER):
                hf_hub_download(name, file, local_dir=folder)
            return folder
        except Exception as error:  # its errors share no base with those of its HTTP library
            faults.append(str(error).strip().partition("\n")[0])
    raise Refusal(f"Could not fetch ONNX weights for {name} ({faults[0]}). Check the name, or give a folder.")

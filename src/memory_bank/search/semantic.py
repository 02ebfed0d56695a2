"""Search by meaning, blended with search by words. Needs the `semantic` extra; no hook loads it."""

import hashlib
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.search import rank, sql
from memory_bank.search.filters import Filters
from memory_bank.search.models import TOKENIZER, WEIGHTS
from memory_bank.search.store import Index

MEANING_WEIGHT = 0.35
CANDIDATES = 30
LEAST_SIMILARITY = 0.3  # for a record that shares no word with the query
MAX_TOKENS = 256
PASSAGE_CHARACTERS = 800
MOST_PASSAGES = 8
BATCH = 8

Embedder = Callable[[Sequence[str]], Any]
_loaded: dict[str, Embedder] = {}


def load(folder: str) -> Embedder:
    """A function from texts to unit vectors."""
    if folder in _loaded:
        return _loaded[folder]
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it the runtime reports its use
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    weights = next((path for name in WEIGHTS if os.path.isfile(path := os.path.join(folder, name))), "")
    try:
        tokenizer = Tokenizer.from_file(os.path.join(folder, TOKENIZER))
        session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
    except Exception as error:  # both libraries raise plain Exceptions
        raise Refusal(
            f"{folder} needs {TOKENIZER} and {WEIGHTS[1]}, and they did not load ({error})"
        ) from None
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding()

    def embed(texts: Sequence[str]) -> Any:
        encoded = tokenizer.encode_batch(list(texts))
        mask = np.array([encoding.attention_mask for encoding in encoded], np.int64)
        inputs = {
            "input_ids": np.array([encoding.ids for encoding in encoded], np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        states = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
        pooled = (states * mask[:, :, None]).sum(1) if states.ndim == 3 else states
        return (pooled / np.linalg.norm(pooled, axis=1, keepdims=True)).astype(np.float32)

    return _loaded.setdefault(folder, embed)


def blended(ws: Workspace, db: Index, model: str, query: str, filters: Filters, limit: int) -> list[Entry]:
    embed = load(model)
    _embed_new(ws, db, model, embed)
    clause, values = sql.conditions(filters)
    rows = db.execute(
        f"SELECT {sql.COLUMNS}, vector FROM entries JOIN vectors USING (n) WHERE {clause}", values
    ).fetchall()
    if not rows or not query.strip():
        return []
    wanted = embed([query])[0]
    passages = np.frombuffer(b"".join(row[-1] for row in rows), np.float32).reshape(-1, wanted.size)
    firsts = np.cumsum([0, *(len(row[-1]) // wanted.nbytes for row in rows[:-1])])
    best = np.maximum.reduceat(passages @ wanted, firsts).tolist()
    similarity = dict(zip((Entry._make(row[:-1]) for row in rows), best, strict=True))
    lexical = {match.entry: match.score for match in rank.search(db, query, filters, max(limit, CANDIDATES))}
    nearest = sorted(similarity, key=lambda entry: -similarity[entry])[: max(limit, CANDIDATES)]
    near_enough = [entry for entry in nearest if similarity[entry] >= LEAST_SIMILARITY]
    pool = list(dict.fromkeys([*lexical, *near_enough]))
    by_words = _spread([lexical.get(entry, 0.0) for entry in pool])
    by_meaning = _spread([similarity.get(entry, 0.0) for entry in pool])
    scores = [
        (1 - MEANING_WEIGHT) * words + MEANING_WEIGHT * meaning
        for words, meaning in zip(by_words, by_meaning, strict=True)
    ]
    return [pool[index] for index in sorted(range(len(pool)), key=lambda index: -scores[index])[:limit]]


def _spread(scores: list[float]) -> list[float]:
    """From 0 to 1, since the two kinds of score share no scale."""
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low or 1) for score in scores]


def _embed_new(ws: Workspace, db: Index, model: str, embed: Embedder) -> None:
    """A vector goes when its entry does, so `forget` leaves none behind."""
    name = hashlib.sha256(model.encode(errors="replace")).hexdigest()[:12]
    query = """SELECT n, title, text FROM entries JOIN texts USING (n)
        WHERE n NOT IN (SELECT n FROM vectors WHERE model = ?) ORDER BY length(text)"""
    missing = db.execute(query, (name,)).fetchall()
    for start in range(0, len(missing), BATCH):
        batch = {n: _passages(title, text) for n, title, text in missing[start : start + BATCH]}
        ws.announce("Embedding records", start / len(missing))
        vectors = iter(embed([passage for passages in batch.values() for passage in passages]))
        rows = [
            (n, name, b"".join(next(vectors).tobytes() for _ in passages)) for n, passages in batch.items()
        ]
        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def _passages(title: str, text: str) -> list[str]:
    """A model reads only so much at once, so a long record is as near as its nearest passage."""
    starts = range(0, min(len(text), PASSAGE_CHARACTERS * MOST_PASSAGES) or 1, PASSAGE_CHARACTERS)
    return [f"{title}. {text[start : start + PASSAGE_CHARACTERS]}" for start in starts]

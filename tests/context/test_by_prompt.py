import pytest
from shop_notes import NOTES, UNRELATED

from memory_bank.bank.workspace import locate
from memory_bank.commands import recall

WEBHOOKS = "Stripe retries webhooks for three days"
POOL = "Postgres connection pool is capped at 20"
LOG = "".join(f"2026-01-05 10:{n % 60:02} INFO job-{n} finished batch {n * 7} in {n}ms\n" for n in range(150))


@pytest.fixture
def shop(bank):
    for number, (title, (text, _)) in enumerate(NOTES.items()):
        bank.write(f".memory-bank/notes/{number}.md", f"# {title}\n\n{text}\n")
    return bank


def given(bank, prompt):
    ws = locate(str(bank.root), {"MB_HOME": str(bank.home / "mb")})
    return [hit["title"] for hit in recall.run(ws, prompt).data["hits"]]


def test_most_requests_get_their_note_and_few_others_get_one(shop):
    asked = [(prompt, title) for title, (_, prompts) in NOTES.items() for prompt in prompts]
    missed = [prompt for prompt, title in asked if given(shop, prompt) != [title]]
    needless = [prompt for prompt in UNRELATED if given(shop, prompt)]
    assert len(missed) <= len(asked) // 10, missed
    assert len(needless) <= len(UNRELATED) // 10, needless


def test_chores_and_notifications_get_nothing(shop):
    shop.note("Commit and push", "Run git commit, then git push. Commit often; merge with git merge. " * 20)
    notification = "<task-notification>\n<summary>Stripe webhook retries done</summary>\n</task-notification>"
    for prompt in ("git commit", "commit and push", "yes, merge it", "提交并推送", notification):
        assert given(shop, prompt) == [], prompt


def test_words_in_another_script_do_not_count_against_a_match(shop):
    assert given(shop, "帮我看看 Stripe 的 webhook 为什么会重复触发，顺便把日志整理一下") == [WEBHOOKS]
    assert given(shop, "посмотри, почему stripe присылает webhook дважды") == [WEBHOOKS]


@pytest.mark.parametrize("shape", ["{log}\n{question}", "```\n{log}```\n{question}", "{question}\n\n{log}"])
def test_a_question_beside_a_long_paste_counts(shop, shape):
    assert len(LOG) > 8000
    prompt = shape.format(log=LOG, question="why does stripe send the same webhook twice?")
    assert WEBHOOKS in shop.hook("prompt", prompt=prompt)


def test_two_subjects_get_two_notes(shop):
    prompt = "do the stripe webhook retries exhaust the postgres connection pool?"
    assert set(given(shop, prompt)) == {WEBHOOKS, POOL}


def test_a_cited_symbol_brings_its_note(shop):
    shop.write("src/term.py", "def _pipepager():\n    pass\n\n\ndef show():\n    pass\n")
    shop.note("Close stdin before waiting", "--code", "src/term.py::_pipepager")
    shop.note("Colours are stripped", "--code", "src/term.py::show")
    assert given(shop, "fix _pipepager hang") == ["Close stdin before waiting"]
    assert given(shop, "why is `show` slow") == ["Colours are stripped"]
    assert given(shop, "show me the layout") == []


def test_the_passage_that_answers_is_given(shop):
    opening = "We deploy the Kafka consumers from the main branch after review.\n\n" * 30
    shop.note(
        "Kafka consumers", f"{opening}## Rebalancing\n\nA rebalance storm ends at 45000 ms.\n\n{opening}"
    )
    assert "ends at 45000 ms" in shop.hook("prompt", prompt="kafka consumers are in a rebalance storm")


def test_a_contradicting_record_comes_with_its_rival(shop):
    shop.note("Search results are cached in Redis", "For ten minutes, keyed by locale.")
    shop.note("Search results are never cached", "Prices went stale.")
    said = shop.hook("prompt", prompt="how long are search results cached in redis, and for which locale?")
    assert "ten minutes" in said and "Prices went stale" in said and "may conflict with" in said


def test_a_refuted_hypothesis_comes_with_its_refutation(shop):
    shop.mb("hypothesis", "Brotli halves the bundle", "Brotli should shrink the bundle a lot. " * 30)
    shop.mb("plan", "experiment", "try it", "--hypothesis", "H-001")
    shop.mb("set", "EXP-001", "--status", "refuted", "--outcome", "Only 4% smaller")
    shop.mb("set", "H-001", "--status", "refuted", "--append", "Images are most of it.")
    said = shop.hook("prompt", prompt="would brotli make the bundle smaller?")
    assert "refuted" in said and "Images are most of it" in said and "Only 4% smaller" in said
    assert "should shrink" not in said


def test_a_prompt_that_repeats_a_title_is_heard_in_a_very_large_bank(bank):
    words = ["stripe", "invoice", "webhook", "retry", "timeout", *(f"topic{n}" for n in range(45))]
    for n in range(10_000):
        bank.write(f".memory-bank/notes/{n}.md", f"# Item {words[n % 50]}\n\nSee {words[n // 50 % 50]}.\n")
    title = "The Stripe invoice webhook is retried after a timeout"
    bank.note(title)
    said = bank.mb("recall", "why does the Stripe invoice webhook retry twice after a timeout", "--explain")
    assert said.count(title) == 2 and said.count("chosen:") == 1, said

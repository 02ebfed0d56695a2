"""Adding, editing, superseding, archiving and deleting a record on the page."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from web.reading_forms import form_in

PASTED = "---\nid: other123\ntype: idea\ntags: [pasted]\n---\n# Another title\n\nNew words."


@pytest.fixture
def editor(ask):
    return lambda name: form_in(ask(f"edit?id={name}")[1], "edit")


def test_add_saves_every_field_and_shows_similar_records(bank, ask):
    bank.note("Payment webhooks are retried for three days")
    form = {"title": "Payment webhooks are retried for five days", "type": "api", "tags": "billing"}
    form |= {"keys": "callbacks", "about": "src/**", "code": "src/cart.py::tax", "scope": "private"}
    status, body = ask("add", form, follow=True)
    assert status == 200 and "three days" in body
    [hit] = bank.json("search", "callbacks")["hits"]
    assert (hit["type"], hit["scope"], hit["tags"]) == ("api", "private", ["billing"])
    assert (hit["about"], hit["code"]) == (["src/**"], ["src/cart.py::tax"])


def test_a_refused_record_comes_back_in_its_form(ask):
    typed = {
        "title": 'Say "cents" & <b>',
        "text": "Why\n</textarea>",
        "code": "src/gone.py",
        "scope": "private",
    }
    status, body = ask("add", form_in(ask("add")[1], "add") | typed)
    assert status == 400 and typed.items() <= form_in(body, "add").items()


@pytest.mark.parametrize(
    "file",
    ["---\nid: abcd1234\ntype: api\ntags: [a]\n---\n# T\n\nOld\n", "# T\n\nOld #inline\n", "Only words\n"],
)
def test_pasted_front_matter_changes_no_field(bank, ask, editor, file):
    path = ".memory-bank/notes/by-hand.md"
    bank.write(path, file)
    before = bank.json("show", path)
    assert ask("edit", editor(path) | {"text": PASTED})[0] == 303
    after = bank.json("show", path)
    assert "New words." in after["text"]
    assert [after[key] for key in ("id", "type", "tags")] == [before[key] for key in ("id", "type", "tags")]


def test_fields_change_and_the_other_bytes_stay(bank, ask, editor):
    path = bank.root / ".memory-bank/notes/by-hand.md"
    path.parent.mkdir(exist_ok=True)
    old = "---\r\nid: abcd1234\r\nowner: Zoë # ask\r\nabout: [src]\r\n---\r\n# Old\r\n\r\nOne\r\nTwo\r\n"
    path.write_bytes(old.encode("utf-16"))
    changes = {"title": "New", "text": "One\r\n2", "type": "api", "status": "resolved", "about": ""}
    assert ask("edit", editor("abcd1234") | changes)[0] == 303
    assert path.read_bytes().decode("utf-16") == (
        "---\r\nid: abcd1234\r\nowner: Zoë # ask\r\nabout: []\r\ntype: api\r\nstatus: resolved\r\n---\r\n"
        "# New\r\n\r\nOne\r\n2\r\n"
    )


def test_a_script_may_post_only_the_released_fields(bank, ask, editor):
    saved = bank.json("note", "Deploys", "One", "--tags", "ops")
    path = bank.root / saved["path"]
    before = path.read_text()
    for text, word in [("Two", "Two"), (before.replace("One", "Three"), "Three")]:
        form = {"id": saved["id"], "text": text, "version": editor(saved["id"])["version"]}
        assert ask("edit", form)[0] == 303
        assert path.read_text() == before.replace("One", word)


def test_private_parts_keep_their_places_in_a_conflict(bank, ask, editor):
    saved = bank.json("note", "Hosts", "Staging:\n<private>wombat</private>\nEnd")
    mine = editor(saved["id"])
    bank.edit(saved["path"], "Staging:", "Live:\n<private>walrus</private>\nStaging:")
    status, body = ask("edit", mine | {"text": mine["text"] + "!"})
    assert status == 409 and "wombat" not in body and "walrus" not in body
    assert ask("edit", form_in(body, "edit") | {"drop": "on"})[0] == 303
    text = (bank.root / saved["path"]).read_text()
    assert text.endswith("Staging:\n<private>wombat</private>\nEnd!\n\n<private>walrus</private>\n")


def test_an_edit_cannot_reveal_a_private_part(bank, ask, editor):
    form = editor(bank.note("Hosts", "<private>wombat"))
    status, body = ask("edit", form | {"text": f"`{form['text']}`"})
    assert status == 400 and "wombat" not in body


def test_saving_after_a_conflict_cannot_silently_drop_their_words(bank, ask, editor):
    record = bank.note("Deploys", "One")
    mine = editor(record) | {"text": "Mine"}
    bank.mb("set", record, "--append", "Theirs", "--tags", "ops")
    status, body = ask("edit", mine)
    assert status == 409 and "autofocus" not in body and "- Theirs" in body and "+ Mine" in body
    status, body = ask("edit", form_in(body, "edit"))
    assert status == 409
    assert ask("edit", form_in(body, "edit") | {"text": "Mine\nTheirs"})[0] == 303
    shown = bank.json("show", record)
    assert shown["text"].endswith("Mine\nTheirs") and shown["tags"] == ["ops"]


def test_supersede_makes_one_successor_and_leads_to_it(bank, ask):
    old = bank.note("Totals are floats")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: ask("supersede", {"id": old, "title": "Cents"})[0], range(2)))
    assert answers == [303, 303]
    status, body = ask("supersede", {"id": old, "title": "Decimals"})
    assert status == 409 and form_in(body, "supersede")["title"] == "Decimals"
    assert len(list(bank.root.glob(".memory-bank/notes/*.md"))) == 2
    assert re.search(r"(?s)What holds now:.*Cents.*<article", ask(f"record?id={old}")[1])


def test_archive_and_bring_back(bank, ask):
    saved = bank.json("note", "Deploys")
    assert "Bring back" in ask("archive", {"id": saved["id"]}, follow=True)[1]
    assert bank.titles("list") == []
    assert ask("restore", {"id": saved["id"]})[0] == 303
    assert [hit["path"] for hit in bank.json("list")["hits"]] == [saved["path"]]


def test_delete_asks_again_when_the_record_changed(bank, ask):
    record = bank.note("Deploys")
    form = form_in(ask(f"delete?id={record}")[1], "delete")
    bank.mb("set", record, "--append", "Theirs")
    status, body = ask("delete", form)
    assert status == 409 and "Theirs" in body
    assert ask("delete", form_in(body, "delete"))[0] == 303
    assert bank.titles("list") == []

import pytest
import yaml
from support import Project, write

from memory_bank.bank.model import RECORD_TYPES


def test_every_type_is_saved_listed_and_shown(bank):
    for kind in RECORD_TYPES:
        saved = bank.json("note", f"A {kind}", "Its text.", "--type", kind, "--tags", "One, two")
        [hit] = bank.json("list", "--type", kind)["hits"]
        assert (hit["id"], hit["path"], hit["tags"]) == (saved["id"], saved["path"], ["one", "two"])
        assert "Its text." in bank.json("show", saved["id"])["text"]


@pytest.mark.parametrize(
    "title", ["Core (Split: A)", "2026-05-26", "*x*", "1.10", "no", "../../etc/x", "CON", "重复订单 🎉"]
)
def test_any_title_and_tag_reads_back_and_is_valid_yaml(bank, title):
    saved = bank.json("note", title, "--tags", title)
    assert saved["path"].startswith(".memory-bank/notes/2")
    assert bank.titles("list") == [title]
    header = yaml.safe_load(bank.read(saved["path"]).split("---\n")[1])
    assert header["tags"] == title.lower().split()


def test_creating_never_overwrites(bank):
    paths = {bank.json("note", title)["path"] for title in ("订单", "库存", "same", "same")}
    paths |= {bank.plan("same")["path"] for _ in range(2)}
    assert len(paths) == 6


def test_reading_covers_every_scope_and_names_it(bank, sandbox):
    handbook = Project.create(sandbox / "handbook", bank.home)
    handbook.mb("init")
    mounted = handbook.note("Zebra in the handbook")
    write(bank.user_config, f"[mounts]\ncompany = '{handbook.root}'\n")
    for flags in ([], ["--private"], ["--global"]):
        assert f"({flags[0][2:] if flags else 'team'})" in bank.mb("note", "Zebra", *flags)
    assert {hit["scope"] for hit in bank.json("search", "zebra")["hits"]} == {
        "team",
        "private",
        "global",
        "mounted:company",
    }
    assert len(bank.titles("search", "zebra", "--scope", "private,global")) == 2
    assert "read-only" in bank.refused("forget", mounted)


def test_a_superseded_or_expired_record_is_kept_but_hidden(bank):
    old = bank.json("note", "Queue is Redis")
    bank.note("Queue is SQS", "--supersedes", old["id"])
    bank.note("Queue is frozen", "--expires", "2020-01-01")
    assert bank.titles("search", "queue") == ["Queue is SQS"]
    assert {hit["status"] for hit in bank.json("search", "queue", "--archived")["hits"]} == {
        "active",
        "superseded",
        "expired",
    }
    assert "status: superseded" in bank.read(old["path"])
    assert "Superseded by" in bank.mb("show", old["id"])


def test_set_changes_only_what_it_is_given(bank):
    before = "---\r\nid: abc1\r\n# mine\r\nversion: 1.10\r\nstatus: active\r\n---\r\n# Title\r\n\r\nText.\r\n"
    path = bank.write(".memory-bank/notes/x.md", before)
    bank.mb("set", "abc1", "--status", "resolved", "--append", "More.")
    assert path.read_bytes().decode() == before.replace("active", "resolved") + "\r\nMore.\r\n"


def test_forget_leaves_no_trace(bank):
    bank.mb("forget", bank.note("Quokka rumour", "The quokka did it."))
    assert not [
        path for path in bank.bank.rglob("*") if path.is_file() and b"quokka" in path.read_bytes().lower()
    ]


def test_remember_adds_a_rule_once(bank):
    for _ in range(2):
        assert bank.json("remember", "Never edit migrations")["path"] == ".memory-bank/INSTRUCTIONS.md"
    assert bank.read(".memory-bank/INSTRUCTIONS.md").count("- Never edit migrations\n") == 1


def test_a_file_dropped_in_by_hand_is_a_record(bank):
    bank.write(".memory-bank/notes/deploy.md", "# Deploys need the VPN\n\nAsk for access first.\n")
    [hit] = bank.json("search", "vpn")["hits"]
    bank.mb("set", hit["id"], "--tags", "ops")
    assert [each["id"] for each in bank.json("list", "--tag", "ops")["hits"]] == [hit["id"]]


def test_a_dash_reads_stdin(bank):
    saved = bank.json("note", "From a script", "-", stdin="第一行\nsecond\n")
    assert "第一行\nsecond" in bank.read(saved["path"])


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_output_is_utf8_whatever_the_code_page(bank, encoding):
    legacy = bank.having(PYTHONIOENCODING=encoding)
    legacy.note("订单 🎉")
    assert "订单 🎉" in legacy.mb("search", "订单")

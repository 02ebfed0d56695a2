import shutil
from importlib.util import find_spec

import pytest
from support import fill

NOTES = {
    "迁移sync-job后30条重复订单消失": ["重复", "job", "sync-job", "订", "订单为什么消失了", "30条"],
    "キャッシュの有効期限は五分です": ["有効期限", "キャッシュ"],
    "결제는 두번 처리되지 않습니다": ["결제", "처리"],
    "Café naïve résumé": ["cafe", "RESUME", "nai\u0308ve"],
    "getUserName reads user_id": ["user name", "get_user_name", "getusername", "userId"],
    "TypeError: Cannot read properties of undefined": ["typeerror", "cannot read properties"],
    "src/billing/invoice.py breaks SHOP-1234": ["billing/invoice.py", "SHOP-1234", "#1234"],
    "Don't use C++ in a/b tests": ["don't", "C++", "a/b"],
    "Webhooks were retried twice": ["retrying zeppelin webhook"],
    "Миграции запускаются вручную": ["миграция"],
}


def test_every_script_and_shape_of_word_is_found(bank):
    for title in NOTES:
        bank.note(title)
    for title, queries in NOTES.items():
        assert {query: bank.titles("search", query)[:1] for query in queries} == {
            query: [title] for query in queries
        }


def test_any_text_is_a_query(bank):
    bank.note("Plain note")
    for query in (
        '"',
        "NOT",
        "*",
        "a:b",
        "ask-me",
        "(",
        "NEAR(x",
        "--force",
        "",
        "\\",
        "%",
        "kangaroo",
        "x " * 9000,
    ):
        assert bank.titles("search", query, "--type", "note") == []
    assert bank.mb("search", "kangaroo") == "NO_MATCH\n"


def test_a_hit_has_a_snippet_and_a_line(bank):
    bank.write(
        ".memory-bank/reports/load.md",
        "# Load test\n\nIntro.\n\n" + "filler " * 60 + "the walrus pool ran dry\n",
    )
    [hit] = bank.json("search", "walrus")["hits"]
    assert "the walrus pool ran dry" in hit["snippet"]
    assert ".memory-bank/reports/load.md:5\n" in bank.mb("search", "walrus")


def test_filters(bank):
    bank.write(
        ".memory-bank/notes/old.md", "---\ntype: api\ntags: [a]\ncreated: 2020-05-05\n---\n# Zebra old\n"
    )
    bank.note("Zebra new", "--tags", "b")
    for flags in (["--type", "api"], ["--tag", "a"], ["--until", "2020-05-05"]):
        assert bank.titles("search", "zebra", *flags) == ["Zebra old"]
    for flags in (["--since", "7d"], ["--tag", "b", "--scope", "team"]):
        assert bank.titles("search", "zebra", *flags) == ["Zebra new"]
    assert len(bank.titles("search", "zebra", "--limit", "1")) == 1


def test_the_index_follows_edits_and_branches_and_heals(bank):
    path = bank.json("note", "Uses walrus")["path"]
    bank.commit()
    bank.git("switch", "-qc", "side")
    bank.edit(path, "walrus", "wombat")
    assert bank.titles("search", "wombat walrus") == ["Uses wombat"]
    bank.commit()
    bank.git("switch", "-q", "main")
    assert bank.titles("search", "wombat walrus") == ["Uses walrus"]
    index = next(bank.bank.glob(".local/index-*.db"))
    index.write_bytes(index.read_bytes()[:5000] + b"\xff" * 60_000)
    assert bank.titles("search", "walrus") == ["Uses walrus"]
    shutil.rmtree(index.parent)
    assert bank.titles("search", "walrus") == ["Uses walrus"]


CLEAN = "---\nid: k1\ntype: obstacle\ntags: [订单, db]\n---\n\n# 重复订单的问题\n\n同步任务会创建两次订单。\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("gbk"),
        CLEAN.replace("type: obstacle", "Type:Obstacle").replace("[订单, db]", "订单，db").encode(),
    ],
    ids=["bom", "crlf", "utf-16", "utf-16 unmarked", "gbk", "loose"],
)
def test_files_as_people_save_them(bank, data):
    bank.write(".memory-bank/notes/x.md", CLEAN)
    clean = bank.json("search", "同步任务")
    bank.write(".memory-bank/notes/x.md", data)
    assert bank.json("search", "同步任务")["hits"] == clean["hits"] != []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"---\ntype: api\n# Walrus\n", "no closing"),
        ("# Walrus\nПривет, мир и все люди".encode("koi8-r"), "UTF-8"),
    ],
)
def test_a_bad_file_is_named_and_still_searched(bank, data, cause):
    bank.write(".memory-bank/notes/bad.md", data)
    done = bank.attempt("search", "walrus")
    assert "Walrus" in done.stdout and "bad.md" in done.stderr and cause in done.stderr


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the semantic extra")
def test_meaning_is_searched_only_after_the_user_asks(bank, download_settings):
    fill(bank, 8)
    bank.note("The automobile will not start in winter")
    assert bank.titles("search", "car broken cold") == []
    bank.having(**download_settings).mb("semantic", "on")
    assert bank.titles("search", "car broken cold") == ["The automobile will not start in winter"]
    assert bank.titles("search", "ballet philosophy") == []
    assert (
        "onnx"
        not in bank.having(PYTHONPROFILEIMPORTTIME="1")
        .attempt("hook", "prompt", stdin='{"prompt": "automobile winter"}')
        .stderr
    )
    shutil.rmtree(bank.data / "models")
    assert "Searched by words alone" in bank.attempt("search", "automobile").stderr
    assert "tokenizer.json" in bank.refused("semantic", "on", "src")


def test_filters_and_ties_reach_past_the_best_scores(bank):
    def add(number, kind, day, text):
        header = f"---\nid: t{number:07}\ntype: {kind}\ncreated: 2026-01-{day:02}\n---"
        bank.write(f".memory-bank/notes/{number:03}.md", f"{header}\n\n# Gadget\n\n{text}\n")

    for number in range(300):
        add(number, "note", 20 if number == 150 else 1, "gadget")
    add(300, "decision", 1, "A long text that scores below all the others.")
    assert bank.json("search", "gadget")["hits"][0]["id"] == "t0000150"
    assert [hit["id"] for hit in bank.json("search", "gadget", "--type", "decision")["hits"]] == ["t0000300"]

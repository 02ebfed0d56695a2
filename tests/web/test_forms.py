"""What every form shares: it acts once, gives typed words back, and outlives a restart."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest
from history.samples import converse
from support import ROOT, snapshot
from web.demo import asking, furnish, serving
from web.reading_forms import Forms, form_in, forms, words

from memory_bank.bank.wording import Translator
from memory_bank.web.messages import for_the_page
from memory_bank.web.routes import ACTIONS, VIEWS


def alert(body):
    return words(re.search(r'(?s)<p[^>]*role="alert".*?</p>', body)[0])


def stored(bank):
    return snapshot(bank.root, bank.home, skip=(".local", ".git"))


@contextmanager
def started(bank):
    """One run of `ui`: its address, and how to ask it."""
    with serving(bank) as address:
        yield urlsplit(address), asking(address)


def test_no_template_posts_except_through_the_macro():
    templates = (ROOT / "src/memory_bank/web/templates").iterdir()
    posting = {path.name for path in templates if re.search(r'(?i)method="?post', path.read_text("utf-8"))}
    assert posting == {"parts.html", "restarted.html"}


def test_a_form_acts_once_and_a_fresh_one_acts_again(bank, ask):
    def new_form():
        return form_in(ask("add")[1], "add") | {"title": "Cents"}

    form = new_form()
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: ask("add", form, follow=True), range(3)))
    assert all(status == 200 and "Cents" in body for status, body in answers)
    [hit] = bank.json("list")["hits"]
    ask("archive", {"id": hit["id"]})
    assert "sent this form already" in ask("add", form, follow=True)[1]
    assert bank.titles("list") == []
    ask("add", new_form() | {"title": "Decimals"})
    assert bank.titles("list") == ["Decimals"]


def test_a_notice_belongs_to_the_tab_that_acted(ask):
    status, location = ask("task", {"action": "add", "text": "One"}, header="Location")
    assert status == 303
    assert "Added." not in ask("plans")[1]
    assert "Added." in ask(location, prefix="")[1]


def test_forms_about_different_things_have_different_stamps(bank, ask):
    furnish(bank)
    bank.edit("src/cart.py", "sum(prices)", "sum(prices) + 0")
    for view in ("review", "stale", "plans"):
        stamps = [next(iter(values)) for _, values in Forms(ask(view)[1]).found]
        assert len(set(stamps)) == len(stamps) > 1, view


def test_a_failure_is_shown_in_its_own_form_unfolded(bank, ask):
    bank.plan("Refunds", "one")
    bank.plan("Receipts", "two")
    mine = [form for form in forms(ask("plans")[1], "task") if "plan" in form][1]
    status, body = ask("task", mine | {"text": " ", "new_stage": "Later"})
    assert status == 400 and "argument" not in alert(body)
    assert [form["new_stage"] for form in forms(body, "task") if "plan" in form] == ["", "Later"]
    assert body.count('<details class="adding" open>') == body.count("autofocus") == 1


def test_words_come_back_when_their_record_is_gone(bank, ask):
    record = bank.note("Deploys", "One")
    form = form_in(ask(f"edit?id={record}")[1], "edit")
    bank.mb("forget", record)
    status, body = ask("edit", form | {"text": "An hour's work"})
    assert status == 400 and "An hour's work" in words(body)
    assert alert(body).startswith("There is no record")


def test_wording_for_a_settled_candidate_comes_back_and_goes_to_no_other(bank, ask):
    converse(bank, "Always keep dates in UTC.", "Never commit generated files.")
    first, second = forms(ask("review")[1], "promote")
    ask("promote", first)
    status, body = ask("promote", first | {"title": "My second thoughts"})
    assert status == 400 and "My second thoughts" in words(body) and "no longer waiting" in alert(body)
    assert [form["title"] for form in forms(body, "promote")] == [second["title"]]


def test_dismiss_is_undone_at_once_or_later(bank, ask):
    converse(bank, "Always keep dates in UTC.", "Never commit generated files.")
    before = bank.json("reconcile")["candidates"]
    for form in forms(ask("review")[1], "promote"):
        body = ask("dismiss", form, follow=True)[1]
    in_the_notice, latest, earlier = forms(body, "undo-dismiss")
    assert in_the_notice["id"] == latest["id"] == form["id"]
    assert bank.json("reconcile")["candidates"] == []
    ask("undo-dismiss", in_the_notice)
    assert "Dismissed" not in ask("undo-dismiss", earlier, follow=True)[1]
    assert bank.json("reconcile")["candidates"] == before


def test_a_candidate_becomes_a_rule_with_a_guard(bank, ask):
    converse(bank, "Never use npm install here.")
    [address] = re.findall(r"(rules\?candidate=\w+)#add", ask("review")[1])
    form = form_in(ask(address)[1], "add-rule")
    assert form["text"] == "Never use npm install here."

    ask("add-rule", form | {"command": "npm install"})

    [rule] = bank.json("rules")["rules"]
    assert (rule["text"], rule["guards"][0]["pattern"]) == (form["text"], "npm install")
    assert bank.json("reconcile")["candidates"] == []


def test_undo_leaves_a_promoted_candidate_alone(bank, ask):
    converse(bank, "Always keep dates in UTC.")
    form = form_in(ask("review")[1], "promote")
    ask("promote", form)
    assert "nothing to undo" in ask("undo-dismiss", {"id": form["id"]}, follow=True)[1]
    assert bank.json("reconcile")["candidates"] == []


def test_an_old_tab_gets_only_its_own_words_until_it_has_the_new_address(bank):
    record = bank.note("Walrus", "One")
    with started(bank) as (old, ask):
        sent = form_in(ask("add")[1], "add") | {"title": "Sent before"}
        ask("add", sent)
        form = form_in(ask(f"edit?id={record}")[1], "edit") | {"title": "Mine", "text": "<b>Two</b>"}
    with started(bank) as (new, ask):
        assert new.port == old.port and new.path != old.path
        from_old_tab = {"prefix": old.path, "Origin": f"http://{old.netloc}"}
        before = stored(bank)
        for action in ACTIONS:
            for pasted in ("", old.geturl()):
                status, body = ask(action, form | {"_address": pasted}, **from_old_tab)
                assert status == 403 and "<b>Two</b>" in words(body) and "<b>" not in body
                shown = body.partition("</style>")[2]
                assert not [word for word in (new.path.strip("/"), "Walrus", "shop") if word in shown]
        assert ask("edit", form, **from_old_tab) == ask("edit", form, **from_old_tab | {"prefix": "/x/"})
        for route, posted in [("edit", form), (f"record?id={record}", None), ("style.css", None)]:
            assert ask(route, posted, prefix=old.path) == (
                403,
                "Open the address that `memory-bank ui` printed.",
            )
        again = form_in(body, "") | {"_address": new.geturl()}
        assert ask("edit", again, header="Location", **from_old_tab) == (307, f"{new.path}edit")
        assert ask("edit", again, **from_old_tab | {"Origin": "http://127.0.0.1:1"})[0] == 403
        assert stored(bank) == before
        assert ask("edit", again)[0] == 303
        assert "sent this form already" in ask("add", sent, follow=True)[1]
    assert sorted(bank.titles("list")) == ["Mine", "Sent before"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"code": "../elsewhere.py"}, "../elsewhere.py is not inside the project."),
        ({"code": "src/carts.py"}, "src/carts.py does not exist. Did you mean src/cart.py?"),
        ({"about": "nowhere"}, "nowhere does not exist. Give a path"),
        ({"about": "src/cart.py::tax"}, "not a definition"),
        ({"about": "docs/**"}, "“about” docs/** matches no file"),
        ({"code": "src/cart.py", "scope": "global"}, "Make it private."),
        ({"title": "x" * 9000}, "a field is over its limit"),
    ],
)
def test_errors_speak_of_the_page(ask, typed, said):
    status, body = ask("add", form_in(ask("add")[1], "add") | {"title": "Cents"} | typed)
    assert status == 400 and said in alert(body)
    assert "--" not in alert(body) and "memory-bank" not in alert(body)


def test_a_message_keeps_what_it_quotes_and_advice_that_the_page_cannot_replace():
    english = Translator("")
    for message in (
        "Deny command 'git push --force. Now': it is taken.",
        "It broke. Run `memory-bank doctor --fix`.",
    ):
        assert for_the_page(message, english) == message
    assert (
        for_the_page("It is a plan. Use --append. `memory-bank list` shows it.", english) == "It is a plan."
    )


def test_a_view_that_fails_leads_back(bank):
    with started(bank) as (url, ask):
        came_from = f"{url.path}records?q=tax"
        status, body = ask("record?id=nothing0", Referer=f"http://{url.netloc}{came_from}")
        assert status == 404 and f'href="{came_from}">Back to where you were' in body
        assert "example.com" not in ask("nowhere", Referer="http://example.com/")[1]


def test_no_odd_query_or_form_is_a_crash(bank, ask):
    furnish(bank)
    names = (
        "view self url query page id q type tag scope since only at try_path try_command similar dismissed"
    )
    names += " said text title version action plan code about mode record-1 code-1 _from _once _form-x"
    values = [
        "x",
        "-1",
        "9" * 30,
        "²",
        '"(*:[',
        "a:" + "9" * 30,
        "\0\n",
        "../\\",
        "record?view=x",
        "9999999999d",
    ]
    queries = [urlencode(dict.fromkeys(names.split(), value)) for value in values]
    queries += ["view=x", "self=x&page=2", "%ff=%ff&id=%ed%a0%80&&=", "id=" + "a" * 5000, "page=999999"]
    requests = [(f"{view}?{query}", None) for view in VIEWS for query in queries]
    requests += [(action, dict.fromkeys(names.split(), value)) for action in ACTIONS for value in values]
    assert [request for request in requests if ask(*request)[0] >= 500] == []


def test_a_bank_that_cannot_be_opened_loses_no_words(bank, ask):
    form = form_in(ask("add")[1], "add") | {"title": "An hour's work"}
    bank.write(".memory-bank/config.toml", "format = 99\n")
    status, body = ask("add", form)
    assert status == 400 and "An hour's work" in words(body) + str(forms(body, "add"))

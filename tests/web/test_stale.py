"""Stale records on the page: what changed, and confirming only what was seen."""

import pytest
from web.reading_forms import filled, forms, words

TAX = "src/cart.py::tax"


def stale_titles(bank):
    return sorted(bank.titles("list", "--stale"))


@pytest.mark.parametrize("cited_before_its_commit", [False, True])
def test_a_stale_record_shows_the_code_before_and_after(bank, ask, cited_before_its_commit):
    bank.edit("src/cart.py", "/ 5", "/ 6")
    if not cited_before_its_commit:
        bank.commit()
    record = bank.note("Tax is a sixth", "--code", TAX)
    bank.commit()
    bank.edit("src/cart.py", "/ 6", "/ 7")
    bank.commit()

    said = words(ask(f"record?id={record}")[1])

    assert "− return amount / 6" in said and "+ return amount / 7" in said
    assert "/ 5" not in said and "sum(prices)" not in said


def test_code_that_git_never_had_is_not_guessed(bank, ask):
    bank.edit("src/cart.py", "/ 5", "/ 6")
    record = bank.note("Tax is a sixth", "--code", TAX)
    bank.edit("src/cart.py", "/ 6", "/ 7")

    said = words(ask(f"record?id={record}")[1])

    assert "The old code is not known" in said and "/ 7" in said and "/ 5" not in said


def test_neither_side_shows_a_secret(bank, ask):
    old, new = ("ghp_" + letters * 9 for letters in ("a1B2", "c3D4"))
    bank.write("src/keys.py", f'KEY = "{old}"\n')
    bank.write(".env", "COLOUR=blue\n")
    bank.commit()
    record = bank.note("The key", "--code", "src/keys.py", "--code", ".env")
    bank.edit("src/keys.py", old, new)
    bank.edit(".env", "blue", "green")

    for address in (f"record?id={record}", "stale"):
        said = words(ask(address)[1])
        assert "What changed is in a secret" in said
        assert not [text for text in (old, new, "COLOUR") if text in said]


def test_code_that_changed_after_the_page_loaded_is_shown_and_not_confirmed(bank, ask):
    record = bank.note("Tax is a fifth", "--code", TAX)
    bank.edit("src/cart.py", "/ 5", "/ 6")
    [form] = forms(ask(f"record?id={record}")[1], "confirm")
    bank.edit("src/cart.py", "/ 6", "/ 70")

    status, body = ask("confirm", form)

    assert status == 409 and "Nothing was confirmed" in body and "/ 70" in body
    assert stale_titles(bank) == ["Tax is a fifth"]
    [form] = forms(body, "confirm")
    assert "Confirmed" in ask("confirm", form, follow=True)[1]
    assert stale_titles(bank) == []


def test_words_that_changed_after_the_page_loaded_are_not_confirmed(bank, ask):
    record = bank.note("Tax is a fifth", "--code", TAX)
    [form] = forms(ask(f"record?id={record}")[1], "confirm")
    bank.mb("set", record, "--append", "Except on books.")

    status, body = ask("confirm", form)

    assert status == 409 and "Except on books." in body


def test_a_new_name_is_offered(bank, ask):
    record = bank.note("Tax is a fifth", "--code", TAX)
    bank.edit("src/cart.py", "def tax", "def sales_tax")
    body = ask(f"record?id={record}")[1]
    assert "It is now called sales_tax" in words(body)

    ask("confirm", forms(body, "confirm")[0])

    assert bank.json("show", record)["code"] == ["src/cart.py::sales_tax"]


def test_code_that_is_gone_takes_a_new_place_and_the_rest_stays(bank, ask):
    record = bank.note("Tax is a fifth", "--code", TAX, "--code", "src/cart.py::total")
    bank.write("src/cart.py", bank.read("src/cart.py").partition("def tax")[0])
    bank.write("src/vat.py", "def vat(net, rate):\n    return net * rate\n")
    [form] = forms(ask(f"record?id={record}")[1], "confirm")

    status, body = ask("confirm", filled(form, {"code-1": "../elsewhere.py"}))
    assert status == 400 and "not inside the project" in body and "--code" not in body
    [form] = forms(ask(f"record?id={record}")[1], "confirm")
    ask("confirm", filled(form, {"code-1": "src/vat.py::vat"}))

    assert bank.json("show", record)["code"] == ["src/cart.py::total", "src/vat.py::vat"]


def test_a_record_about_a_moved_file_is_offered_its_new_path(bank, ask):
    record = bank.note("Carts are small", "--about", "src/cart.py")
    assert forms(ask(f"record?id={record}")[1], "confirm")
    bank.write("shop/cart.py", bank.read("src/cart.py"))
    (bank.root / "src/cart.py").unlink()

    ask("confirm", forms(ask(f"record?id={record}")[1], "confirm")[0])

    assert bank.json("show", record)["about"] == ["shop/cart.py"]


def test_the_ticked_records_of_one_change_are_confirmed_together_or_not_at_all(bank, ask):
    for title in ("Tax is a fifth", "Books pay duty", "Rounding comes last"):
        bank.note(title, "--code", TAX)
    bank.note("Totals are sums", "--code", "src/cart.py::total")
    bank.edit("src/cart.py", "/ 5", "/ 6")
    bank.edit("src/cart.py", "sum(prices)", "sum(prices, 0)")
    of_tax, _ = forms(ask("stale")[1], "confirm-group")
    bank.edit("src/cart.py", "/ 6", "/ 70")

    status, body = ask("confirm-group", of_tax)
    assert status == 409 and "/ 70" in body and len(stale_titles(bank)) == 4
    of_tax, _ = forms(body, "confirm-group")
    ticked = {name: value for name, value in of_tax.items() if "books" not in value}

    assert "Confirmed 2 records" in ask("confirm-group", ticked, follow=True)[1]
    assert stale_titles(bank) == ["Books pay duty", "Totals are sums"]

"""The page's flows, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect
from support import fill
from web.demo import chromium, furnish, serving

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
VIEWS = (
    *("Overview", "Records", "Stale records", "Hard rules", "Plans"),
    *("Timeline", "Map", "Review", "What the agent sees", "Set-up"),
)


@pytest.fixture
def page(bank):
    """It fails the test if anything is fetched from elsewhere, or the browser has a complaint."""
    faults = []
    with serving(bank) as address, chromium(CHROMIUM) as browser:
        page = browser.new_page()
        page.set_default_timeout(15_000)
        page.on("request", lambda each: each.url.startswith((address, "data:")) or faults.append(each.url))
        page.on("console", lambda each: "status of 4" in each.text or faults.append(each.text))
        page.on("dialog", lambda each: faults.append(each.message))
        page.goto(address)
        yield page
    assert faults == []


def go(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()
    return page.inner_text("main")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()
    return page.inner_text("main")


@pytest.mark.parametrize("furnished", [False, True])
def test_every_view_fits_a_narrow_window_in_light_and_dark(bank, page, furnished):
    if furnished:
        furnish(bank)
    page.set_viewport_size({"width": 360, "height": 700})
    colours = set()
    for view, scheme in zip(VIEWS, ["light", "dark"] * 5, strict=True):
        page.emulate_media(color_scheme=scheme)
        assert go(page, view).startswith(view.removesuffix("s"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_reading_and_correcting_records(bank, page):
    furnish(bank)
    assert all(
        each in go(page, "Overview")
        for each in ("Add the refund endpoint", "2 of 4", "In beta", "cursor", "stale")
    )
    page.get_by_label("Search memory").fill("webhook")
    page.keyboard.press("Enter")
    said = go(page, "Payment webhooks are retried for three days", "ADR-001")
    assert (
        "return sum(prices)" in said
        and "def tax" not in said
        and "Linked from\napi Payment webhooks" in said.replace("\n\n", "\n")
    )
    page.get_by_text("Supersede with").click()
    page.get_by_label("What holds now").fill("Money is a Decimal")
    press(page, "Supersede")
    assert bank.titles("list", "--type", "decision") == ["Money is a Decimal"]
    assert "code changed" in go(page, "Records", "Tax is rounded once, on the total")
    assert "unchanged" in press(page, "It still holds")
    go(page, "Records")
    page.get_by_label("Type").select_option("obstacle")
    assert "同步任务" in (said := press(page, "Search")) and "Tax" not in said


def test_editing_keeps_hidden_lines_and_both_sides_of_a_conflict(bank, page):
    path = bank.json("note", "Deploys", "Step one.\n<private>wombat\n\nstill</private>\nStep two.")["path"]
    go(page, "Records", "Deploys", "Edit")
    box = page.locator("textarea")
    assert "wombat" not in page.content()
    box.fill(box.input_value().replace("Step two", "Mine"))
    bank.edit(path, "Step one", "Theirs")
    assert "Theirs" in press(page, "Save") and "Mine" in box.input_value()
    assert "Theirs" in bank.read(path) and "Mine" not in bank.read(path)
    box.fill(box.input_value().replace("Step one", "Theirs"))
    press(page, "Save")
    assert bank.read(path).endswith("Theirs.\n<private>wombat\n\nstill</private>\nMine.\n")


def test_tasks_are_ticked_by_keyboard(bank, page):
    bank.plan("x", "one", "two")
    go(page, "Plans")
    page.get_by_role("checkbox", name="one").focus()
    for keys in (["Space"], ["Tab", "Enter"]):
        page.wait_for_selector(".task :focus")
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)
    assert bank.states() == {"one": "done", "two": "done"}


def test_review_the_map_the_agents_view_and_set_up(bank, page):
    furnish(bank)
    assert "the user said “Always keep dates in UTC.”" in go(page, "Review")
    page.get_by_label("Title").first.fill("Dates are UTC")
    press(page, "Promote")
    assert "Nothing is waiting" in press(page, "Dismiss")
    assert "Nothing is waiting" not in press(page, "Undo")
    assert "Dates are UTC" in bank.titles("list", "--type", "lesson")
    go(page, "Map")
    assert page.locator("svg.diagram rect").count() == 3
    go(page, "Timeline")
    assert "The day's page" in press(page, "Write today's page")
    assert "shares payment, webhook" in go(page, "What the agent sees")
    assert page.inner_text("#brief") == bank.json("start")["text"]
    assert ".claude/projects" in go(page, "Set-up")
    page.get_by_role("radio", name="off Never").check()
    press(page, "Save")
    assert "turned off" in bank.refused("capture")


def test_a_note_cannot_act(bank, page):
    attacks = (
        "<script>alert(1)</script> <img src=x onerror=alert(2)> [a](javascript:alert(3)) "
        "![b](https://example.com/x.png) [c](//example.com)"
    )
    bank.note(
        "<b>Bold</b>", f'{attacks}\n\n```mermaid\ngraph TD\na["<script>"] --> b\n```', "--tags", '"><i>'
    )
    assert "<script>alert(1)</script>" in go(page, "Records", "<b>Bold</b>")
    assert page.locator("main :is(script, img, b, i, [href^=javascript], [href^='//'])").count() == 0


def test_lists_are_paged(bank, page):
    fill(bank, 70)
    for links, rows in ((["Records"], 30), (["Next page →", "Next page →"], 10)):
        go(page, *links)
        assert page.locator(".rows li").count() == rows


def test_recalls_answer_is_in_view_on_a_phone(bank, page):
    furnish(bank)
    page.set_viewport_size({"width": 360, "height": 640})
    go(page, "What the agent sees")
    page.get_by_label("Prompt").fill("why are payment webhooks retried")
    press(page, "Recall")
    expect(page.locator("#tried p").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#tried p").first).to_contain_text("chosen Payment webhooks")

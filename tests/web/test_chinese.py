"""With the language set to Chinese, no English of ours is left on the page."""

import re

from jinja2 import Environment, nodes
from support import ROOT
from web.demo import furnish
from web.reading_forms import words

from memory_bank.bank.wording import phrases
from memory_bank.web.routes import VIEWS

# Names, and an example of a command.
NOT_ENGLISH = {"mb", "git", "npm", "install", "left", "pad"}


def test_templates_have_no_words_outside_the_wording():
    left = {}
    for path in (ROOT / "src/memory_bank/web/templates").iterdir():
        tree = Environment().parse(path.read_text(encoding="utf-8"))
        markup = " ".join(node.data for node in tree.find_all(nodes.TemplateData))
        labels = re.findall(r'(?:aria-label|placeholder|title)="([^"/]*)"', markup)
        if found := set(re.findall("[A-Za-z]{2,}", " ".join([words(markup), *labels]))) - NOT_ENGLISH:
            left[path.name] = found
    assert left == {}


def test_screens_notices_and_errors_are_chinese(bank, ask):
    bank.user_config.parent.mkdir(parents=True, exist_ok=True)
    bank.user_config.write_text('language = "zh"\n')
    furnish(bank)
    ids = {"rule": bank.json("rules")["rules"][0]["id"]}
    pages = [ask(f"{view}?id={ids.get(view, 'ADR-001')}") for view in VIEWS]
    pages += [ask(action, {}, follow=True) for action in ("capture", "daily", "map")]
    assert {status for status, _ in pages} == {200}
    failures = [ask("nowhere"), ask("record?id=x")]
    failures += [ask(action, {"id": "x", "action": "done"}) for action in ("promote", "task", "setup", "add")]
    for _, body in pages + failures:
        assert '<html lang="zh">' in body
        for text in re.findall(r"(?s)<(?:title|h1|button)\b[^>]*>([^<]+)<", body):
            assert text not in phrases("zh")
    for _, body in pages[-3:] + failures:
        notices = re.findall(r'(?s)role="(?:status|alert)"[^>]*>(.*?)</p>', body)
        assert notices and all(re.search("[\u4e00-\u9fff]", notice) for notice in notices), notices

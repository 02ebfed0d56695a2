"""A small made-up bank. `python tests/web/demo.py docs/overview.png` (with tests/ on PYTHONPATH) takes
the README's picture."""

import http.client
import os
import random
import sys
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from history.samples import ERROR, converse
from support import Project, clean_environment


def furnish(bank):
    bank.write("src/orders/refunds.py", "from src.cart import total\n")
    bank.write("src/api/routes.py", "from src.orders import refunds\nfrom src import cart\n")
    bank.mb("remember", "Never edit an applied migration")
    stages = [
        "--stage",
        "Model",
        "--task",
        "Add Refund with its amount limit",
        "--task",
        "Store refunds beside payments",
        "--stage",
        "API",
        "--task",
        "Add POST /orders/{id}/refunds",
        "--task",
        "Send the refund receipt",
    ]
    plan = bank.plan("Partial refunds", more=[*stages, "--goal", "A paid order can be refunded in part"])
    bank.mb("task", "add", "Upgrade the payment SDK")
    bank.mb(
        "adr",
        "Money is stored as whole cents",
        "--decision",
        "Floats drifted by a cent on large carts.",
        "--code",
        "src/cart.py::total",
    )
    bank.note(
        "Payment webhooks are retried for three days",
        "Handlers must be idempotent. See [[ADR-001]].",
        "--type",
        "api",
        "--tags",
        "billing",
    )
    bank.note(
        "Tax is rounded once, on the total",
        "Rounding each line lost cents.",
        "--type",
        "lesson",
        "--code",
        "src/cart.py::tax",
    )
    bank.note("同步任务会产生重复订单", "重试时必须带幂等键。", "--type", "obstacle")
    bank.edit("src/cart.py", "/ 5", "// 5")
    choose = random.Random(4)
    for number in range(44):
        when = datetime.now().astimezone() - timedelta(days=choose.randrange(1, 30), minutes=number)
        client = choose.choice(["claude-code", "claude-code", "codex", "cursor", "opencode"])
        bank.write(
            f".memory-bank/sessions/{when:%Y-%m-%d_%H%M}_{number}.md",
            f"---\ncreated: {when.isoformat()}\nclient: {client}\n---\n# Checkout work, part {number}\n",
        )
    converse(
        bank,
        "Always keep dates in UTC.",
        ("fail", "pytest", ERROR),
        ("pass", "pip install psycopg2"),
        ("pass", "pytest"),
        ago=9000,
    )
    closing = [
        "done",
        "Refunds are modelled and stored",
        "--next",
        "Add the refund endpoint in `src/api/routes.py`, starting from its test",
        "--status",
        "In beta with two shops. Refunds are the last gap before launch.",
    ]
    bank.having(CODEX_THREAD_ID="1").mb(*closing, "--task", plan["ids"][0], "--task", plan["ids"][1])
    bank.mb("map")
    bank.hook("prompt", prompt="why are payment webhooks retried")
    return bank


@contextmanager
def serving(project, *flags):
    with project.spawn("ui", "--no-open", *flags) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def asking(address):
    url = urlsplit(address)
    assert url.hostname == "127.0.0.1"

    def ask(view="", form=None, prefix=url.path, follow=False, header=None, **headers):
        """Sends one request, a POST if there is a form, and gives the status with the body or one header."""
        with closing(http.client.HTTPConnection(url.netloc, timeout=60)) as connection:
            if form is None:
                connection.request("GET", prefix + view, headers=headers)
            else:
                connection.request("POST", prefix + view, urlencode(form), headers)
            response = connection.getresponse()
            body = response.read().decode()
        if follow and response.status == 303:
            return ask(response.getheader("Location"), prefix="")
        return response.status, response.getheader(header) if header else body

    return ask


@contextmanager
def chromium(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=program, args=["--disable-background-networking", "--disable-quic"]
        )


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch, "home")).mkdir()
        throwaway = clean_environment(home, dict(os.environ))
        os.environ.clear()
        os.environ.update(throwaway)
        shop = Project.create(Path(scratch, "shop"), home)
        shop.mb("init")
        with serving(furnish(shop)) as address, chromium("/usr/bin/chromium") as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(address)
            page.screenshot(path=target)

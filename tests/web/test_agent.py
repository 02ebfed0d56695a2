def test_the_panel_counts_hooks_and_not_the_page_itself(bank, ask):
    bank.note("Stripe retries webhooks 2**31 times")
    page = ask("agent?q=stripe+webhook+retry")[1]
    assert page.index("shares stripe, webhooks;") < page.index("Nothing has been counted")
    assert "2**31" in page
    bank.hook("prompt", prompt="stripe webhook retry")
    page = ask("agent")[1]
    assert "<dt>Recalls</dt><dd>1</dd>" in page and "<dt>Briefs</dt><dd>0</dd>" in page
    assert "Recalls 1</title>" in page

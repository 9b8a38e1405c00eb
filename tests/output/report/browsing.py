"""What the tests in Chromium do with a report and read from it."""


def marked(page):
    """The words that the text beside the charts marks."""
    return "".join(page.locator("#reader .selected").all_text_contents())


def keys(page, selector):
    return page.eval_on_selector_all(selector, "found => found.map(each => each.dataset.key)")


def card(page, event):
    return page.locator(f"#causal-chart [data-key='{event}']")


def slide(page, slider, value):
    page.locator(slider).fill(str(value))


def saved(page, chart, kind):
    with page.expect_download() as download:
        page.click(f"[data-save='{chart}'][data-format='{kind}']")
    return download.value.path().read_bytes()


def overflows(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")

import re
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    page for pattern in ("*.md", "docs/**/*.md", "training/*.md", "evaluation/*.md") for page in ROOT.glob(pattern)
)


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inlines(page):
    return [inline for block in blocks(page) for inline in block.children or ()]


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    tokens = blocks(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target.resolve()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_refers_only_to_files_and_headings_that_exist(page):
    tokens = inlines(page)
    links = {token.attrs.get("href") or token.attrs.get("src") for token in tokens} - {None}
    paths = {token.content for token in tokens if token.type == "code_inline" and token.content.startswith("src/")}

    assert [link for link in links if "://" not in link and not resolves(link, page)] == []
    assert [path for path in paths if not any(ROOT.glob(path))] == []

import pytest

from emplot.output.report import report_html


@pytest.fixture(scope="module")
def html(purse):
    return report_html(purse)


@pytest.fixture
def page(opened, html):
    return opened(html)

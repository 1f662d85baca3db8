import pytest

from tests.inspection import browsers, flights


@pytest.fixture(scope="session")
def posts():
    return flights.flights()


@pytest.fixture(scope="session")
def posts_report(posts, tmp_path_factory):
    """The path of the posts' report, by airline and day, with their stars."""
    return flights.write(posts, tmp_path_factory.mktemp("posts") / "report.html")


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    page = browsers.start(request.param)
    yield page
    page.driver.quit()


@pytest.fixture
def page(browser):
    """Demand that the test's page loads nothing and logs nothing."""
    browser.problems.clear()
    browser.size = browsers.LAPTOP
    yield browser
    assert browser.run("return performance.getEntriesByType('resource')") == []
    assert browser.problems == []


@pytest.fixture(
    params=[browsers.LAPTOP, browsers.PHONE], ids=["mouse", "390px-keyboard"]
)
def reader(request, page, posts_report):
    """The posts' report, on a laptop by mouse and on a phone by keyboard."""
    page.size = request.param
    return page.open(posts_report)

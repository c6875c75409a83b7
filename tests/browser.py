"""Real Chromium for tests. A module gets the fixture with `page = browser.page`."""

import atexit
import os
import shutil
from functools import cache

import pytest

PHONE = {"width": 390, "height": 844}


@cache
def chromium():
    """One browser for the whole test run, whichever module asks first."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page():
    """A tab that shares nothing with any other. An error in a page's script fails the test."""
    with chromium().new_context() as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")

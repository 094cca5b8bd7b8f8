import pytest


@pytest.fixture(scope="session")
def parser_tab(browser):
    """One offline tab for all the tests that only have Chromium parse text, and show nothing."""
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()

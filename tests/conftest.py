import os
import shutil

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

# Apart from the developer's own machine code. It lasts, and all processes share it, so a kernel is compiled once.
os.environ.setdefault("QUEENSIDE_CACHE", platformdirs.user_cache_dir("queenside-tests"))

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def browser():
    """Playwright occupies the thread's event loop while it runs, so it must not outlast the module that uses it."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A new tab of 1280 by 720. An error that a script does not catch fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors

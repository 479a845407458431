import shutil
import socket
from pathlib import Path

import pytest

SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 664}}

KNOWN_FAULTS = (Path(__file__).parent / "known_faults.txt").read_text("utf-8").splitlines()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid in KNOWN_FAULTS:
            item.add_marker(pytest.mark.xfail(reason="the packaged network misreads or leaves this open"))


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright runs, no other event loop can."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Through Mozilla's own driver, since Playwright needs a Firefox of its own build."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.Marionette(
        bin=program, headless=True, port=port, workspace=str(folder), gecko_log=str(folder / "log")
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.timeout.implicit = 60
        driver.set_window_rect(width=1400, height=1000)
        yield driver
    finally:
        driver.cleanup()
        driver.instance = None


@pytest.fixture(params=SIZES)
def viewport(request):
    return SIZES[request.param]

import json
import os
import shutil
from http.client import HTTPConnection

import pytest

from leastline.web.server import HOST, Server


@pytest.fixture(scope="session")
def server():
    running = Server(0)
    yield running
    running.stop()


@pytest.fixture
def send(server):
    """One raw request; the response comes with its body read as `content`."""

    def request(method, path, body=None, headers=None):
        connection = HTTPConnection(HOST, server.port, timeout=60)
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    return request


@pytest.fixture
def ask(send):
    def request(action, file=b"", **fields):
        response = send("POST", f"/api/{action}", json.dumps(fields).encode() + b"\n" + file)
        assert response.status == 200
        return response.content if response.getheader("content-disposition") else json.loads(response.content)

    return request


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, server):
    """Open a view in a fresh browser profile. A script error, or any breach of the policy, fails the test."""
    contexts, faults = [], []

    def open_view(view="fit", **device):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **device}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda note: "Failed to load" in note.text or faults.append(note.text))
        page.on("request", lambda request: server.url[:-1] in request.url or faults.append(request.url))
        page.goto(f"{server.url}#{view}")
        page.wait_for_selector(f"#view-{view}")
        return page

    yield open_view
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit):
    """The Fit view, showing its first example."""
    page = visit()
    page.wait_for_selector("#summary dl")
    return page

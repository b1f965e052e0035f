"""Time the web page: from an edit of 1,000 points until it is shown, and under 40 clients at once.

Run as `python -m benchmarks.page`. It starts its own server, and needs Chromium on the PATH.
"""

import json
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from statistics import median, quantiles
from urllib.parse import urlsplit

POINTS, EDITS, CLIENTS, REQUESTS_EACH, MOST_SECONDS = 1000, 60, 40, 50, 60
# From the key's own timestamp until the frame that holds the new equation has been drawn.
STOPWATCH = """() => {
    window.shown = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const watcher = new MutationObserver(() => {
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        watcher.observe(document.getElementById("equation"), { childList: true });
    }, { once: true, capture: true }));
}"""


@contextmanager
def served():
    command = [sys.executable, "-m", "leastline", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def rows(count):
    dice = random.Random(count)
    xs = [dice.uniform(0, 100) for _ in range(count)]
    return [[row, f"{x:.2f}", f"{2 * x + dice.gauss(50, 20):.2f}"] for row, x in enumerate(xs, 1)]


def edit_times(url):
    """Milliseconds for each edit, by the way it was made."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector("#summary dl")
        text = "x,y\n" + "".join(f"{x},{y}\n" for _, x, y in rows(POINTS))
        page.set_input_files("#file", {"name": "points.csv", "mimeType": "text/csv", "buffer": text.encode()})
        page.get_by_text(f"{POINTS:,} used").wait_for()

        def timed(key):
            page.evaluate(STOPWATCH)
            page.keyboard.press(key)
            return page.evaluate("shown")

        page.focus("[data-row='5'] [name=y]")
        page.keyboard.press("End")
        times = {"typing in a cell": [timed(key) for key in ["7", "Backspace"] * (EDITS // 2)]}
        page.focus("#fit-plot")
        return times | {"moving a point": [timed(key) for key in ["ArrowUp", "ArrowDown"] * (EDITS // 2)]}


def load(url):
    """Each request's milliseconds, or None if it failed. Every client sends the next as soon as it can."""
    mix = [
        ("fit", {"rows": rows(12), "at": ["50"]}, "summary"),
        ("fit", {"rows": rows(POINTS)}, "summary"),
        ("by-eye", {"rows": rows(12), "line": [0, 50, 100, 250]}, "verdict"),
        ("solve", {"givens": {"x": "2 3 5 6 8", "y": "65 70 85 88 95", "at_x": "7"}}, "steps"),
        ("practice", {"seed": "7", "answers": {"slope": "1"}}, "marks"),
    ]
    address, deadline = urlsplit(url), time.monotonic() + MOST_SECONDS

    def timed(connection, action, fields, wanted):
        start = time.perf_counter()
        try:
            connection.request("POST", f"/api/{action}", json.dumps(fields).encode())
            reply = json.load(connection.getresponse())
        except (OSError, HTTPException, ValueError):
            connection.close()
            return None
        return 1000 * (time.perf_counter() - start) if wanted in reply and "error" not in reply else None

    def client(first):
        with closing(HTTPConnection(address.hostname, address.port, timeout=20)) as connection:
            turns = range(first, first + REQUESTS_EACH)
            return [timed(connection, *mix[turn % len(mix)]) for turn in turns if time.monotonic() < deadline]

    with ThreadPoolExecutor(CLIENTS) as pool:
        return [taken for times in pool.map(client, range(CLIENTS)) for taken in times]


def spread(times):
    return f"median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms, worst {max(times):.0f} ms"


def main():
    with served() as url:
        if shutil.which("chromium"):
            for how, times in edit_times(url).items():
                print(f"{POINTS:,} points, {how}: {spread(times)}")
        else:
            print("Chromium is not on the PATH, so edits were not timed.")
        start = time.perf_counter()
        times = load(url)
        rate, errors = len(times) / (time.perf_counter() - start), times.count(None)
        print(f"{CLIENTS} clients, {len(times):,} requests: {errors} errors, {rate:.0f} a second")
        print(f"  {spread([taken for taken in times if taken is not None])}")


if __name__ == "__main__":
    main()

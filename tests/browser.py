"""Headless Chromium, for the tests of the report. They share one browser."""

import csv
import shutil
import subprocess

import pytest
from conftest import need

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    need("plotly", "plotly")
    need("playwright", "playwright")
    need(bool(chromium := shutil.which("chromium") or shutil.which("google-chrome")), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it raised no error and asked for nothing but itself."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_at(path, width=1200):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page

    yield open_at
    page.close()
    assert problems == []


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def row_items(page):
    """The names in each row of the table."""
    names = "rows => rows.map(row => [...row.querySelectorAll('.title b')].map(name => name.textContent))"
    return [set(row) for row in page.eval_on_selector_all("#patterns tbody tr", names)]


def figures(page, title):
    return [float(text.replace(",", "")) for text in texts(page, f"td[data-title='{title}']")]


def sort_by(page, title):
    page.click(f"#patterns th[data-title='{title}']")


def show_all(page):
    while page.is_visible("#more"):
        page.click("#more")


def point_at(page, selector, across=0.5):
    """Plotly listens on a sheet over its marks, so the mouse goes to the mark's place."""
    mark = page.locator(selector).first
    mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    box = mark.bounding_box()
    page.mouse.move(x := box["x"] + across * box["width"], y := box["y"] + box["height"] / 2)
    return x, y


def printed(page, folder):
    """The text of each page of the PDF."""
    need(bool(shutil.which("pdftotext")), "pdftotext")
    page.pdf(path=folder / "report.pdf", format="A4")
    done = subprocess.run(["pdftotext", "-layout", folder / "report.pdf", "-"], capture_output=True, check=True)
    return [" ".join(sheet.split()) for sheet in done.stdout.decode().split("\f")]


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))

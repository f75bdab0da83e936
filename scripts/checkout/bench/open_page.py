"""Opens a page in headless Chromium: open_page.py CHROMIUM URL SELECTOR_THAT_MUST_SHOW."""

import sys

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    program, url, selector = sys.argv[1:]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto(url)
        page.wait_for_selector(selector)

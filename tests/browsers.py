"""Reading the pages that Lurker writes."""

import os
import shutil
import subprocess
from html.parser import HTMLParser

from screens import unavailable


def parts_of(page):
    """A page's tags, the addresses that it refers to, and its pieces of text."""
    tags, links, words = [], [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)
            links.extend(value for name, value in attributes if name in ("src", "href"))

        handle_data = staticmethod(words.append)

    Reader().feed(page.read_text("utf-8"))
    return tags, links, words


def shown_in_browser(page):
    """A page's document, once Chromium has run its script."""
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        unavailable("Chromium is not installed")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
    flags += " --disable-background-networking --disable-component-update"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    arguments = [browser, *flags.split(), f"--user-data-dir={page.parent / 'user'}", page.as_uri()]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=120).stdout

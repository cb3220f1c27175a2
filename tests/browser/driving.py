"""Starting a dashboard on loopback and driving it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from playwright.sync_api import expect, sync_playwright

from eyemap_core.records.shipped import APP

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=PATIENCE_MS)


@dataclass
class Server:
    url: str
    process: psutil.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def serve(data_dir, *options, port=None, env=None):
    """`streamlit run app.py` from another folder, with its own data folder."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", APP, f"--server.port={port}", *options]
    return running(command, data_dir, port, env)


@contextmanager
def running(command, data_dir, port, env=None):
    data_dir.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"EYEMAP_DATA_DIR": str(data_dir), "STREAMLIT_SERVER_HEADLESS": "true"} | (env or {})
    process = psutil.Popen(command, env=environment, cwd=data_dir.parent, stdin=subprocess.DEVNULL)
    try:
        for _ in range(PATIENCE_MS // 100):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, "the dashboard did not start"
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()
        process.wait()


@contextmanager
def chromium(*flags):
    """The Chromium on PATH, else the one that `playwright install chromium` fetched."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


def new_page(browser, width=1366, height=768, **options):
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


def settle(page):
    """Wait until the script has finished, and fail if it raised."""
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)

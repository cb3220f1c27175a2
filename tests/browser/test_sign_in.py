"""Sign-in against an OpenID provider on loopback. What is checked is all that the server sends, not what is drawn."""

from contextlib import contextmanager

import pytest
import tomli_w
from playwright.sync_api import expect

from eyemap_core.records.shipped import APP
from eyemap_core.store import Location, open_store
from tests.browser.driving import free_port, new_page, serve, settle
from tests.browser.provider import openid_provider
from tests.store.clinic import ADMIN, NURSE, save

# Patients comes first, to meet the fresh server. Analyze is the front page.
PAGES = ["patients", *sorted({path.stem for path in (APP.parent / "pages").glob("*.py")} - {"patients", "analyze"}), ""]
SECRET_ID = "Hidden4711"


@pytest.fixture
def clinic(data_dir):
    store = open_store(Location(data_dir))
    save(store, SECRET_ID, 1)
    return store


@pytest.fixture
def start_server(clinic, data_dir):
    """Starts a server with sign-in, always at the same address."""
    with openid_provider() as metadata_url:
        port, secrets = free_port(), data_dir.parent / "secrets.toml"
        auth = {
            "redirect_uri": f"http://127.0.0.1:{port}/oauth2callback",
            "cookie_secret": "for this test only, and long enough to sign with",
            "client_id": "eyemap",
            "client_secret": "test",
            "server_metadata_url": metadata_url,
        }
        secrets.write_text(tomli_w.dumps({"auth": auth, "access": {"admins": [ADMIN.name], "users": [NURSE.name]}}))
        yield lambda: serve(data_dir, f"--secrets.files={secrets}", port=port)


@contextmanager
def listening(browser, **options):
    """A page, and the messages that it receives."""
    page, received = new_page(browser, **options), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    yield page, received
    page.context.close()


def turned_away(page, url, heading):
    page.goto(url)
    expect(page.get_by_role("heading")).to_have_text([heading])
    settle(page)
    expect(page.get_by_test_id("stMain").get_by_role("button").filter(has_not_text="Sign")).to_have_count(0)


def sign_in(page, email):
    page.get_by_role("button", name="Sign in").click()
    page.get_by_placeholder("E-mail").fill(email)
    page.get_by_role("button", name="Authorize").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_only_listed_users_get_data_from_any_page(browser, start_server, clinic):
    with start_server() as server, listening(browser) as (page, received):
        turned_away(page, f"{server.url}/patients", "Sign in to EyeMap")
        assert received and not any(SECRET_ID.encode() in frame for frame in received)
        sign_in(page, NURSE.name)
        page.get_by_role("link", name="Patients").click()
        page.get_by_role("button", name=SECRET_ID).click()
        expect(page.get_by_role("button", name="Erase").first).to_be_disabled()
        assert any(SECRET_ID.encode() in frame for frame in received)
        assert [entry.author for entry in clinic.audit.entries(action="viewed")] == [NURSE.name]
        page.get_by_role("link", name="Admin").click()
        expect(page.get_by_role("alert")).to_contain_text("Only an administrator")
        expect(page.get_by_role("tab")).to_have_count(0)

        page.context.clear_cookies()
        page.goto(server.url)
        sign_in(page, "stranger@elsewhere.example")
        expect(page.get_by_role("heading")).to_have_text(["This account has no access"])
        strangers_cookies = page.context.cookies()

    # A fresh server runs the first page that it is asked for without app.py.
    with start_server() as server, listening(browser) as (page, received):
        for cookies, heading in ((strangers_cookies, "This account has no access"), ([], "Sign in to EyeMap")):
            page.context.clear_cookies()
            page.context.add_cookies(cookies)
            for name in PAGES:
                turned_away(page, f"{server.url}/{name}", heading)
        assert received and not any(SECRET_ID.encode() in frame for frame in received)


def test_without_sign_in_a_foreign_host_or_a_proxy_gets_no_data(browser, clinic, dashboard):
    foreign = dashboard.url.replace("127.0.0.1", "eyemap.localhost")  # The browser itself resolves this to loopback.
    for url, headers in ((foreign, {}), (dashboard.url, {"X-Forwarded-For": "127.0.0.1"})):
        with listening(browser, extra_http_headers=headers) as (page, received):
            turned_away(page, f"{url}/patients", "Sign-in is not set up")
            assert received and not any(SECRET_ID.encode() in frame for frame in received)

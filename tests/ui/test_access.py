import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from eyemap_core.records import User
from eyemap_core.records.shipped import APP
from eyemap_ui.access import is_workstation, listed_user

PAGES = sorted((APP.parent / "pages").glob("*.py"))
ACCESS = {"admins": ["Head@clinic.example"], "users": "nurse@clinic.example"}


@pytest.mark.parametrize(
    ("address", "headers", "alone"),
    [
        ("127.0.0.1", {"Host": "127.0.0.1:8501", "Origin": "http://127.0.0.1:8501"}, True),
        ("localhost", {"Host": "LOCALHOST:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        (None, {"Host": "localhost:8501"}, False),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        ("unix:///run/eyemap.sock", {"Host": "localhost"}, False),
        ("127.0.0.1", {"Host": "eyemap.clinic.example"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1.clinic.example"}, False),
        ("127.0.0.1", {"Host": "[::1"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1:8501", "Origin": "https://eyemap.clinic.example"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        ("127.0.0.1", {"Host": "localhost", "forwarded": "for=192.0.2.1"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Real-Ip": "192.0.2.1"}, False),
    ],
)
def test_only_a_direct_request_on_loopback_needs_no_sign_in(address, headers, alone):
    assert is_workstation(address, headers) is alone


@pytest.mark.parametrize(
    ("claims", "user"),
    [
        ({"email": "head@CLINIC.example", "email_verified": True}, User("head@clinic.example", is_admin=True)),
        ({"email": "nurse@clinic.example"}, User("nurse@clinic.example")),
        ({"email": "head@clinic.example", "email_verified": False}, None),
        ({"email": "head@clinic.example", "email_verified": "false"}, None),
        ({"email": "urse@clinic.example"}, None),
        ({"name": "head@clinic.example"}, None),
    ],
)
def test_the_allow_list_decides(claims, user):
    assert listed_user(claims, ACCESS) == user
    assert listed_user(claims, {}) is None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_without_sign_in_a_server_on_another_address_shows_nothing(page, data_dir, monkeypatch):
    real = config.get_option
    monkeypatch.setattr("streamlit.get_option", lambda key: "0.0.0.0" if key == "server.address" else real(key))
    app = AppTest.from_file(page, default_timeout=60).run()
    shown = [each.value for each in app.main if each.type in ("header", "subheader", "exception", "button")]
    assert shown == ["Sign-in is not set up"]
    assert not data_dir.exists()

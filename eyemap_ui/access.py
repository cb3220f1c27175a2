"""Who may see the dashboard: anyone at a lone workstation, and otherwise only people who sign in and are listed."""

import ipaddress
from collections.abc import Mapping
from typing import Any, NoReturn
from urllib.parse import urlsplit

import streamlit as st

from eyemap_core.records import User

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "via")


def signed_in_user() -> User:
    """The person at this browser. For anyone who may not come in, the page ends here."""
    sections = set(st.secrets) if st.secrets.load_if_toml_exists() else set()
    if "auth" not in sections:
        if "access" in sections or not is_workstation(st.get_option("server.address"), st.context.headers):
            _turn_away(
                "Sign-in is not set up",
                "This EyeMap is open to other computers or users, so it shows nothing until sign-in is set up. "
                "Whoever runs it will find the steps in docs/deployment.md.",
            )
        return User.at_this_computer()
    if not st.user.get("is_logged_in"):
        _turn_away("Sign in to EyeMap", "Use your clinic's account.", "Sign in")
    user = listed_user(st.user.to_dict(), st.secrets.get("access", {}))
    if user is None:
        _turn_away("This account has no access", "Ask whoever runs EyeMap in your clinic to add you.", "Sign out")
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        st.text(user.name)
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")
    return user


def is_workstation(address: str | None, headers: Mapping[str, str]) -> bool:
    """Whether the server listens on loopback alone, and the request came straight from a page of this computer."""
    given = {name.lower(): value for name, value in headers.items()}
    urls = [f"//{given.get('host', 'localhost')}", given.get("origin", "//localhost")]
    try:
        hosts = [address or "", *(urlsplit(url).hostname or "" for url in urls)]
        on_loopback = all(host == "localhost" or ipaddress.ip_address(host).is_loopback for host in hosts)
    except ValueError:
        return False
    return on_loopback and not any(name.startswith(_PROXY_HEADERS) for name in given)


def listed_user(claims: Mapping[str, Any], access: Mapping[str, Any]) -> User | None:
    """The user whose e-mail address is under `admins` or `users`, unless the provider calls it unverified."""
    email = str(claims.get("email") or "").lower()
    if not email or str(claims.get("email_verified")).lower() == "false":
        return None
    for role in ("admins", "users"):
        listed = access.get(role, [])
        if email in {each.strip().lower() for each in ([listed] if isinstance(listed, str) else listed)}:
            return User(email, is_admin=role == "admins")
    return None


def _turn_away(title: str, advice: str, button: str = "") -> NoReturn:
    with st.columns([1, 2, 1])[1].container(border=True):
        st.subheader(title, anchor=False)
        st.write(advice)
        if button:
            st.button(button, on_click=st.login if button == "Sign in" else st.logout, type="primary")
    st.stop()

"""Users' text in a page."""

import re

_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as typed: no formatting, picture, link, emoji or formula."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Streamlit finds emoji codes and bare addresses after it has undone the escapes; an invisible mark breaks them.
    return re.sub(r"(\\[:@]|www)(?=\S)", rf"\1{_WORD_JOINER}", escaped, flags=re.IGNORECASE)

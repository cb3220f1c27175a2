"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def first_few(names: Iterable[str], most: int = 4) -> str:
    """As "a, b, c, d and 3 more"."""
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")

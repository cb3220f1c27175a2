"""A column of text, held as one small code per row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..records import Bools, Ints


@dataclass(frozen=True)
class Labels:
    """A column of text: `values[codes]`."""

    codes: Ints
    values: list[str]

    def __getitem__(self, rows: Bools | Ints | slice) -> "Labels":
        return Labels(self.codes[rows], self.values)

    def at(self, row: int) -> str:
        return self.values[self.codes[row]]

    def where(self, test: Callable[[str], object]) -> Bools:
        return np.array([bool(test(value)) for value in self.values], bool)[self.codes]

    def renamed(self, rename: Callable[[str], str]) -> "Labels":
        """With each value renamed, and those that become equal merged."""
        codes: dict[str, int] = {}
        recoded = [codes.setdefault(rename(value), len(codes)) for value in self.values]
        return Labels(np.array(recoded, np.min_scalar_type(len(codes)))[self.codes], list(codes))

    def filled_down(self) -> "Labels":
        """If each name is written only once, above empty cells, as merged cells leave it: with those filled."""
        named = self.where(bool) if "" in self.values else np.ones(2, bool)
        if not named[0] or np.any(named[1:] & named[:-1]):
            return self
        return self[np.maximum.accumulate(np.where(named, np.arange(len(named)), 0))]

    def unified(self) -> "Labels":
        """With spellings that differ in letter case or a final full stop made into the commonest of them."""
        if len({_spelling(value) for value in self.values}) == len(self.values):
            return self
        rarest_first = np.argsort(np.bincount(self.codes, minlength=len(self.values)), kind="stable")
        usual = {_spelling(self.values[code]): self.values[code] for code in rarest_first}
        return self.renamed(lambda value: usual[_spelling(value)])


def _spelling(value: str) -> str:
    return value.casefold().removesuffix(".")

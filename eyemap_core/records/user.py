"""Who is using EyeMap."""

import getpass
from dataclasses import dataclass

from .errors import StoreError


@dataclass(frozen=True)
class User:
    """Only an administrator may train, activate, erase, back up and restore."""

    name: str
    is_admin: bool = False

    @classmethod
    def at_this_computer(cls) -> "User":
        """Whoever is logged in to the operating system, and so owns the data folder."""
        return cls(getpass.getuser(), is_admin=True)

    def must_be_admin(self, action: str) -> None:
        if not self.is_admin:
            raise StoreError(f"Only an administrator may {action}. Ask whoever runs EyeMap in your clinic.")

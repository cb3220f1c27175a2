"""People who share a recording."""

from collections import defaultdict
from collections.abc import Sequence

from .profile import Profile


def duplicates(profiles: Sequence[Profile]) -> list[tuple[str, ...]]:
    owners = defaultdict(list)
    for profile in profiles:
        for mark in profile.fingerprints:
            owners[mark].append(profile.id)
    return sorted({tuple(ids) for ids in owners.values() if len(ids) > 1})

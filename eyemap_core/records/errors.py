"""Errors that are shown to the user as they stand: each says what was found and what to do."""


class EyeMapError(Exception):
    """A refusal. Any other exception is a fault in EyeMap."""


class ReadError(EyeMapError):
    """A file cannot be read as what it should be."""


class GeometryError(EyeMapError):
    """The screen's size or distance is missing, impossible or contradicted by the gaze."""


class CohortError(EyeMapError):
    """A cohort's people, labels or recordings cannot be used as they are."""


class BundleError(EyeMapError):
    """A model bundle is missing, damaged or too new."""


class StoreError(EyeMapError):
    """The clinic's store cannot do what was asked, and is unchanged."""

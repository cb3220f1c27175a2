"""A model as a folder that runs no code when loaded: a JSON manifest, LiteRT files and plain arrays."""

from .folder import check_replaceable
from .reading import load_model
from .writing import copy_bundle, save_model

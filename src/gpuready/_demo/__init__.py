"""A small made-up cluster, saved the way a user's would be."""

from pathlib import Path

BUNDLE = Path(__file__).parent / "cluster"

"""Readers that turn a cluster or saved input into a Snapshot."""

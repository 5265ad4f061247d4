"""The values that every other package exchanges."""

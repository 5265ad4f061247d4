"""YAML from kubectl, as JSON documents.

Values are built from libyaml's events. Its own loader is several times slower on a large dump,
overflows the C stack on deep nesting, and silently drops all but the last of repeated keys.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
import yaml

from gpuready._sources.decoding import MalformedError

# kubectl writes no aliases at all; people and PyYAML write a few.
_MOST_ALIASED_BYTES = 2**27
# `on`, `1.10` and dates stay the text they are, since no field that we read has such a type.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,17})")


def yaml_documents(text: bytes) -> Iterator[bytes]:
    try:
        for value in _Builder(text).objects():
            yield msgspec.json.encode(value)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise MalformedError(f"its YAML is broken{line} ({error.problem})") from None
    except yaml.YAMLError:
        raise MalformedError("it holds bytes that are not text") from None


class _Builder:
    def __init__(self, text: bytes) -> None:
        self._events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, Any] = {}
        self._aliased_bytes = 0

    def objects(self) -> Iterator[dict[str, Any]]:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                # Outputs joined with ">>" have no "---" between them.
                found: dict[str, Any] = {}
                for key, value in self._pairs():
                    if key in found:
                        yield found
                        found = {}
                    found[key] = value
                yield found

    def _pairs(self) -> Iterator[tuple[str, Any]]:
        for event in self._events:
            if isinstance(event, yaml.MappingEndEvent):
                return
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(self._value(event))
            yield key, self._value(next(self._events))

    def _value(self, event: Any) -> Any:
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = text = event.value
            if event.implicit[0]:
                value = int(text) if _INTEGER.fullmatch(text) else _WORDS.get(text, text)
        elif isinstance(event, yaml.MappingStartEvent):
            value = dict(self._pairs())
            if "<<" in value:
                value = _merged(value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._value(item))
        else:
            return self._aliased(event)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _aliased(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise yaml.MarkedYAMLError(problem="unknown alias", problem_mark=event.start_mark)
        value = self._anchors[event.anchor]
        self._aliased_bytes += len(msgspec.json.encode(value))
        if self._aliased_bytes > _MOST_ALIASED_BYTES:
            raise MalformedError(f"its aliases expand to over {_MOST_ALIASED_BYTES >> 20} MiB")
        return value


def _merged(mapping: dict[str, Any]) -> dict[str, Any]:
    bases = mapping.pop("<<")
    for base in bases if isinstance(bases, list) else [bases]:
        if isinstance(base, dict):
            mapping = base | mapping
    return mapping

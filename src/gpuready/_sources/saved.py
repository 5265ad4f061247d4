"""Saved input (kubectl's JSON or YAML, and bundles) as one snapshot."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import msgspec

from gpuready._model.errors import GpureadyError
from gpuready._model.kinds import KINDS
from gpuready._model.objects import (
    ClusterPolicy,
    Controller,
    Event,
    Node,
    Object,
    Pod,
    Policy,
    ResourceSlice,
    Time,
)
from gpuready._model.snapshot import Gap, LogName, Snapshot, TimeBasis
from gpuready._model.text import some
from gpuready._model.times import latest
from gpuready._sources.decoding import Harvest, MalformedError, split_json
from gpuready._sources.files import File, read_files
from gpuready._stack.nodes import GPU_PRESENT

BUNDLE_FORMAT = 1

_SAVE_ONE = "save it with `kubectl get nodes,pods,daemonsets,deployments -A -o json`"
_STARTS_LIKE_JSON = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[{\]])')
# Fences, comments, the command itself, and kubectl's warnings.
_LEADING_NOISE = re.compile(
    rb"(?:\s*(?:```|#|//|Warning: |[EWI]\d{4} |(?:[^\s{\[]\S{0,80} ?)?[$%>] |kubectl ).*\n){1,50}"
)
_HAS_YAML_OBJECT = re.compile(rb"^[ -]{0,8}apiVersion: ", re.MULTILINE)
_CONSEQUENCES: dict[type[Object], str] = {
    Node: ", so missing pods and GPU capacity cannot be seen",
    ClusterPolicy: ", so what should be running is inferred from what is",
}


class _BundleMeta(msgspec.Struct):
    format: int
    captured_at: Time = None


def read_saved(sources: Sequence[str], at: datetime | None = None) -> Snapshot:
    reader = _Reader()
    for source in sources:
        reader.read(source)
    return reader.snapshot(some(["standard input" if s == "-" else s for s in sources]), at)


class _Reader:
    def __init__(self) -> None:
        self._objects: list[Object] = []
        self._kinds: set[str] = set()
        self._newest: datetime | None = None
        self._logs: dict[LogName, str] = {}
        self._bundles: list[_BundleMeta] = []

    def read(self, source: str) -> None:
        found, name = False, source
        for file in read_files(source):
            name = file.name if file.member is None else source
            try:
                found |= self._take(file)
            except MalformedError as error:
                raise GpureadyError(f"Cannot use {file.name}: {error}; save it again.") from None
            except RecursionError:
                raise GpureadyError(f"{file.name} is nested too deeply; {_SAVE_ONE}.") from None
        if not found:
            raise GpureadyError(f"{name} holds no Kubernetes objects as JSON or YAML; {_SAVE_ONE}.")

    def _take(self, file: File) -> bool:
        path = file.member.parts if file.member else ()
        if len(path) >= 4 and path[-4] == "logs" and path[-1].endswith(".log"):
            container = path[-1].removesuffix(".log").removesuffix(".previous")
            name = LogName(path[-3], path[-2], container, path[-1].endswith(".previous.log"))
            self._logs[name] = file.text.decode(errors="replace")
            return False
        if path[-1:] == ("meta.json",) and b'"format"' in file.text:
            self._bundles.append(_bundle_meta(file))
            return False
        # A folder may hold anything. Only a file that is named as data has to parse.
        must_parse = not file.member or file.member.suffix in (".json", ".yaml", ".yml")
        try:
            harvest = _harvest(file.text, sniff=not must_parse)
        except MalformedError:
            if must_parse:
                raise
            return False
        self._objects += harvest.objects
        self._kinds |= harvest.kinds
        self._newest = latest([self._newest, harvest.newest])
        return bool(harvest.kinds)

    def snapshot(self, origin: str, at: datetime | None) -> Snapshot:
        objects = _newest_of_each(self._objects)
        captured = latest(bundle.captured_at for bundle in self._bundles)
        basis: TimeBasis = "given" if at else "captured" if captured else "newest"
        at = at or captured or latest([self._newest, *_timestamps(objects)]) or datetime.now(UTC)
        present = {type(found) for found in objects}
        if self._bundles or self._kinds & {"DeviceClass", "ResourceClaim", "ResourceSlice"}:
            present.add(ResourceSlice)
        gaps = tuple(
            Gap(kind, f"the input holds no {kind.__name__} objects{_CONSEQUENCES.get(kind, '')}")
            for kind in KINDS
            if kind not in present
        )
        return Snapshot(
            origin=origin,
            taken_at=at,
            time_basis=basis,
            objects=objects,
            logs=self._logs,
            gaps=gaps,
            whole=_covers_all_namespaces(objects, self._kinds, bool(self._bundles)),
        )


def _covers_all_namespaces(objects: Sequence[Object], kinds: set[str], bundle: bool) -> bool:
    """Only a bundle or a dump of everything lists Namespaces beside pods of kube-system."""
    homes = {found.namespace for found in objects if isinstance(found, Pod)}
    served = any(isinstance(found, Node) and GPU_PRESENT in found.labels for found in objects)
    return bundle or (
        "Namespace" in kinds and "kube-system" in homes and (len(homes) > 1 or not served)
    )


def _harvest(text: bytes, *, sniff: bool) -> Harvest:
    harvest = Harvest()
    text = _unwrapped(text)
    if _STARTS_LIKE_JSON.match(text):
        try:
            harvest.add(text)
        except (msgspec.DecodeError, UnicodeDecodeError):
            harvest = _harvest_all(split_json(text))
    elif _HAS_YAML_OBJECT.search(text, 0, 4096 if sniff else len(text)):
        # Importing the YAML parser costs more than judging a small cluster.
        from gpuready._sources.yaml_text import yaml_documents

        harvest = _harvest_all(yaml_documents(text))
    return harvest


def _unwrapped(text: bytes) -> bytes:
    """Blank out what comes along from a terminal or a chat, keeping the line numbers."""
    if not (lead := _LEADING_NOISE.match(text)):
        return text
    return b"\n" * lead[0].count(b"\n") + text[lead.end() :].rstrip().removesuffix(b"```")


def _harvest_all(documents: Iterator[bytes]) -> Harvest:
    harvest = Harvest()
    try:
        for document in documents:
            harvest.add(document)
    except json.JSONDecodeError as error:
        raise MalformedError(f"its JSON is broken or cut short at line {error.lineno}") from None
    except msgspec.DecodeError as error:
        raise MalformedError(f"it is not what kubectl writes ({error})") from None
    return harvest


def _bundle_meta(file: File) -> _BundleMeta:
    try:
        meta = msgspec.json.decode(file.text, type=_BundleMeta)
    except msgspec.DecodeError as error:
        raise MalformedError(f"it is not a bundle's meta.json ({error})") from None
    if meta.format != BUNDLE_FORMAT:
        raise GpureadyError(
            f"{file.name} is of bundle format {meta.format}, and this version reads format "
            f"{BUNDLE_FORMAT}; upgrade gpuready."
        )
    return meta


def _newest_of_each(objects: Iterable[Object]) -> tuple[Object, ...]:
    def age(found: Object) -> tuple[int, str]:
        version = found.metadata.resource_version
        return len(version), version

    return tuple({found.reference: found for found in sorted(objects, key=age)}.values())


def _timestamps(objects: Iterable[Object]) -> Iterator[datetime | None]:
    for found in objects:
        if isinstance(found, Event):
            yield found.seen_at
        if isinstance(found, Node | Pod | Controller | Policy):
            for condition in found.status.conditions:
                yield from (condition.last_transition_time, condition.last_heartbeat_time)
        if isinstance(found, Pod):
            for status in (*found.status.init_container_statuses, *found.status.container_statuses):
                runs = (status.state.running, status.state.terminated, status.last_state.terminated)
                yield from (run.finished_at or run.started_at for run in runs if run)

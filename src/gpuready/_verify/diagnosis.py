"""Judges every service and node, and groups what is broken by cause."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from gpuready._model.objects import Node
from gpuready._model.snapshot import Snapshot
from gpuready._stack.parts import COMPONENTS, NFD_WORKER, OPERANDS, UPSTREAM, Part
from gpuready._verify import causes
from gpuready._verify.case import Case
from gpuready._verify.faults import Cell, Fault
from gpuready._verify.host import judge_host
from gpuready._verify.services import Services, judge_services
from gpuready._verify.walk import NodeResult, NodeWalk


@dataclass
class Group:
    """The same fault wherever it occurs, and what it holds up."""

    faults: list[Fault] = field(default_factory=list)
    nodes: set[str] = field(default_factory=set)
    blocks: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Diagnosis:
    case: Case
    services: Services
    nodes: Sequence[NodeResult]
    # For parts whose pods could not be placed on nodes: what their DaemonSets report.
    shortfalls: Mapping[Part, Cell]
    groups: Sequence[Group]


def diagnose(snapshot: Snapshot, grace: timedelta) -> Diagnosis:
    case = Case(snapshot, grace)
    hosts = {node.name: judge_host(case, node) for node in case.nodes}
    services = judge_services(case, hosts)

    def walk(reported: Mapping[Part, Cell]) -> list[NodeResult]:
        return [NodeWalk(case, n, hosts[n.name], services, reported).result() for n in case.nodes]

    nodes = walk({})
    shortfalls = _shortfalls(case, nodes)
    if reported := {p: c for p, c in shortfalls.items() if c.fault and not c.fault.node}:
        nodes = walk(reported)
    groups = _group(_all_cells(services, nodes, shortfalls))
    return Diagnosis(case, services, nodes, shortfalls, groups)


def _shortfalls(case: Case, nodes: Sequence[NodeResult]) -> dict[Part, Cell]:
    cells: dict[Part, Cell] = {}
    for part in (NFD_WORKER, *OPERANDS):
        unplaced = case.pods_by_node.get("", {}).get(part, ())
        if case.sees_all_pods(part) and not case.snapshot.gap(Node) and not unplaced:
            continue
        if broken := next((c for n in nodes if (c := n.parts.get(part)) and c.fault), None):
            cells[part] = broken
        elif fault := case.pod_fault(part, unplaced) or _reported_shortfall(case, part):
            cells[part] = case.settle(
                fault, [cell for before, cell in cells.items() if before.name in UPSTREAM[part]]
            )
    return cells


def _reported_shortfall(case: Case, part: Part) -> Fault | None:
    for found in case.inventory.controllers.get(part, ()):
        ready, desired = found.status.number_ready, found.status.desired_number_scheduled
        if ready < desired:
            return Fault(
                cause=causes.CONTROLLER_SHORT,
                component=part.component,
                since=found.metadata.creation_timestamp,
                part=part,
                controller=found,
                facts=(f"DaemonSet {found.name}: {ready} of {desired} pods ready",),
            )
    return None


def _all_cells(
    services: Services, nodes: Sequence[NodeResult], shortfalls: Mapping[Part, Cell]
) -> Iterator[tuple[str, str, Cell]]:
    """Each cell with its node and its component, where it has them."""
    for part, cell in (*services.cells.items(), *shortfalls.items()):
        yield "", part.component, cell
    for cell in (services.policy, *services.driver_objects):
        yield "", "", cell
    yield "", "nfd", services.nfd_install
    for result in nodes:
        name = result.node.name
        for part, cell in result.parts.items():
            yield name, part.component, cell
        for cell in (result.host, result.capacity, *result.notes):
            yield name, "", cell


def _group(cells: Iterator[tuple[str, str, Cell]]) -> list[Group]:
    groups: dict[object, Group] = defaultdict(Group)
    seen: set[Fault] = set()
    for node, component, cell in cells:
        if not (fault := cell.fault):
            continue
        container = fault.symptom and fault.symptom.container
        group = groups[
            fault.cause,
            fault.component,
            fault.severity,
            fault.progressing,
            fault.part if fault.component == "nfd" else None,
            container.name if container else "",
        ]
        if fault not in seen:
            seen.add(fault)
            group.faults.append(fault)
        if node:
            group.nodes.add(node)
        if component not in ("", fault.component):
            group.blocks.add(component)
    return sorted(groups.values(), key=importance)


def importance(group: Group) -> tuple[int, int, int]:
    """By severity, then the earliest link of the graph, then the most nodes."""
    fault = group.faults[0]
    rank = 0 if fault.severity == "error" else 1 if fault.progressing else 2
    return rank + (fault.severity == "info"), COMPONENTS.index(fault.component), -len(group.nodes)

"""Whether a node really offers its GPUs to the scheduler."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gpuready._model.objects import Node, ResourceSlice
from gpuready._model.times import latest
from gpuready._stack.desired import Want
from gpuready._stack.nodes import DRA_DRIVER, gpu_resources
from gpuready._stack.parts import Part
from gpuready._verify import causes
from gpuready._verify.case import Case, main_log
from gpuready._verify.faults import DISABLED, OK, UNKNOWN, Cell, Fault


def gpus_on_offer(case: Case, node: Node) -> int | None:
    """Devices, so a MIG slice or a time-sliced replica counts as one. None if it is not shown."""
    if node.name not in case.seen_nodes:
        return None
    workload = case.desired.workload(node)
    through_dra = case.dra_devices.get(node.name, 0)
    if workload == "dra":
        return None if case.snapshot.gap(ResourceSlice) else through_dra
    allocatable = gpu_resources(node.status.allocatable, for_vms=workload != "container")
    return sum(allocatable.values()) or through_dra


def judge_capacity(
    case: Case, node: Node, plugin: Part, want: Want, upstream: Callable[[], Sequence[Cell]]
) -> Cell:
    offered, workload = gpus_on_offer(case, node), case.desired.workload(node)
    if want.by_label and not offered:
        return DISABLED
    if offered is None:
        return UNKNOWN
    for_vms = workload.startswith("vm-")
    allocatable = gpu_resources(node.status.allocatable, for_vms=for_vms)
    capacity = {} if workload == "dra" else gpu_resources(node.status.capacity, for_vms=for_vms)
    short = {name: total for name, total in capacity.items() if allocatable.get(name, 0) < total}
    if offered and not short:
        return OK

    links = upstream()
    facts = [
        f"{node.name}: {allocatable.get(name, 0)} of {total} {name} allocatable"
        for name, total in short.items()
    ]
    nothing = f"ResourceSlice of {DRA_DRIVER}" if workload == "dra" else "allocatable GPU resource"
    fault = Fault(
        cause=causes.GPUS_UNHEALTHY if offered else causes.GPUS_NOT_ADVERTISED,
        component=plugin.component,
        since=latest(link.ready_at for link in links),
        part=plugin,
        node=node,
        log=main_log(case.pods_by_node.get(node.name, {}).get(plugin, ())),
        facts=tuple(facts or [f"{node.name} has no {nothing}"]),
    )
    if offered and not any(allocatable.get(name) for name in short):
        # After a change of MIG layout or sharing, the kubelet keeps the old name for a while.
        return Cell("ok", replace(fault, severity="warning"))
    if want.state == "no" and not offered:
        # KubeVirt can offer devices under any name, and a DRA driver in slices that we lack.
        if for_vms or (case.snapshot.gap(ResourceSlice) and not case.snapshot.whole):
            return UNKNOWN
        fault = replace(fault, cause=causes.PLUGIN_OFF, facts=(*fault.facts, want.reason))
    return case.settle(fault, links)

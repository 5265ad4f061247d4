"""One snapshot at one time: what can be seen in it, and the rule that grades a fault."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

import msgspec

from gpuready._model.objects import (
    DaemonSet,
    Metadata,
    Node,
    Pod,
    ResourceSlice,
    Taint,
    Toleration,
)
from gpuready._model.snapshot import LogName, Snapshot
from gpuready._model.times import latest
from gpuready._stack.desired import DesiredState
from gpuready._stack.inventory import take_inventory
from gpuready._stack.nodes import DRA_DRIVER, KERNEL_LABEL, has_nfd_labels
from gpuready._stack.parts import GPUS, OPERATOR, PARTS, UPSTREAM, Part
from gpuready._stack.placement import selects, untolerated
from gpuready._verify.causes import SYMPTOMS
from gpuready._verify.faults import Cell, Fault
from gpuready._verify.symptoms import examine, ready_at

_BUILT_IN_TOLERATIONS = (Toleration("nvidia.com/gpu", "Exists", effect="NoSchedule"),)


class Case:
    def __init__(self, snapshot: Snapshot, grace: timedelta) -> None:
        self.snapshot = snapshot
        self.now = snapshot.taken_at
        self.grace = grace
        self.inventory = take_inventory(snapshot)
        self.desired = DesiredState(snapshot, self.inventory)
        self.seen_nodes = {node.name: node for node in snapshot.all(Node)}
        self.pods_by_node: dict[str, dict[Part, list[Pod]]] = defaultdict(dict)
        for part, pods in self.inventory.pods.items():
            for pod in pods if part.scope != "cluster" else ():
                self.pods_by_node[pod.node].setdefault(part, []).append(pod)
        self._sees_all = {part: self._sees_all_pods(part) for part in PARTS}

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes seen, and stand-ins for those that a partial source names only in its pods."""
        nodes = dict(self.seen_nodes)
        if self.snapshot.gap(Node) or not self.snapshot.whole:
            nodes = {name: Node(Metadata(name)) for name in self.pods_by_node if name} | nodes
        return [nodes[name] for name in sorted(nodes)]

    @cached_property
    def dra_devices(self) -> dict[str, int]:
        devices: dict[str, int] = defaultdict(int)
        for found in self.snapshot.all(ResourceSlice):
            if found.spec.driver == DRA_DRIVER:
                devices[found.spec.node_name] += len(found.spec.devices)
        return devices

    @cached_property
    def nfd_has_labelled(self) -> bool:
        return any(map(has_nfd_labels, self.seen_nodes.values()))

    @cached_property
    def nfd_labels_every_node(self) -> bool:
        """NFD can be set to label only nodes with certain hardware; all nodes have a kernel."""
        return any(KERNEL_LABEL in node.labels for node in self.seen_nodes.values())

    def pods_on(self, node: Node, part: Part) -> Sequence[Pod]:
        return self.pods_by_node.get(node.name, {}).get(part, ())

    def sees_all_pods(self, part: Part) -> bool:
        """Whether a pod that is absent from the snapshot is absent from the cluster."""
        return self._sees_all[part]

    def sees_all_daemon_sets(self) -> bool:
        seen = self.snapshot.whole or self.inventory.controllers
        return bool(seen) and not self.snapshot.gap(DaemonSet)

    def _sees_all_pods(self, part: Part) -> bool:
        inventory, snapshot = self.inventory, self.snapshot
        controllers, pods = inventory.controllers.get(part, ()), inventory.pods.get(part, ())
        homes = {found.namespace for found in (*controllers, *pods)}
        if not homes and part.component != "nfd":
            homes = set(inventory.namespaces)
        if any(snapshot.gap(Pod, home) for home in homes or [None]):
            return False
        if snapshot.whole:
            return True
        # Saved input does not say how it was filtered. With the Operator's own pod in it, it is
        # taken for a listing of whole namespaces; without, the controllers have to bear it out.
        ready = sum(c.status.number_ready + c.status.ready_replicas for c in controllers)
        listed = OPERATOR in inventory.pods or (controllers and len(pods) >= ready)
        return bool(listed and homes and homes <= self._namespaces_with_pods)

    @cached_property
    def _namespaces_with_pods(self) -> set[str]:
        return {pod.namespace for pod in self.snapshot.all(Pod)}

    def tolerations(self, part: Part, node: Node) -> tuple[Toleration, ...] | None:
        """What the part's next pod on this node would tolerate, if anything shows it."""
        controllers = self.inventory.controllers.get(part, ())
        specs = [c.spec.template.spec for c in controllers if selects(c.spec.template.spec, node)]
        if specs:
            return min((s.tolerations for s in specs), key=lambda t: len(untolerated(node, t)))
        if pods := self.pods_on(node, part) or self.inventory.pods.get(part):
            return pods[0].spec.tolerations
        if part.deploy and (policy := self.inventory.policy):
            try:
                listed = policy.setting("daemonsets", "tolerations") or ()
                return msgspec.convert(listed, tuple[Toleration, ...]) or _BUILT_IN_TOLERATIONS
            except msgspec.ValidationError:
                return None
        return None

    def taints_against(self, part: Part, node: Node) -> tuple[Taint, ...]:
        tolerations = self.tolerations(part, node) if node.spec.taints else None
        return () if tolerations is None else untolerated(node, tolerations)

    def pod_fault(self, part: Part, pods: Sequence[Pod], node: Node | None = None) -> Fault | None:
        """The oldest trouble among the pods that matter."""
        faults = [
            Fault(
                cause=SYMPTOMS[symptom.kind],
                component=part.component,
                since=symptom.since,
                allowance=symptom.allowance,
                # A pod that claims a GPU through DRA stays unscheduled for want of one.
                independent=symptom.kind == "image"
                or (symptom.kind == "unschedulable" and GPUS not in UPSTREAM[part]),
                part=part,
                node=node,
                pod=pod,
                symptom=symptom,
                log=symptom.log,
            )
            for pod in current(pods)
            if (symptom := examine(pod, self.now, self.grace))
        ]
        return min(faults, key=lambda f: f.since.timestamp() if f.since else 0, default=None)

    def settle(self, fault: Fault, upstream: Sequence[Cell] = ()) -> Cell:
        """Make the fault a victim of the first broken link before it, or grade it by its age."""
        for link in upstream:
            root = link.fault
            if root and root.counts and (not fault.independent or _same_error(root, fault)):
                return Cell("blocked", root, symptom=fault.symptom)
        since = fault.since
        if since and not fault.independent:
            # Nothing can be late before what it waits for is ready.
            since = latest([since, *(link.ready_at for link in upstream)])
        if since and max(self.now - since, timedelta(0)) < max(self.grace, fault.allowance):
            young = replace(fault, severity="warning", progressing=True, since=since)
            return Cell("starting", young, symptom=fault.symptom)
        return Cell("missing" if fault.absent else "failed", fault, symptom=fault.symptom)


def current(pods: Sequence[Pod]) -> Sequence[Pod]:
    """Evicted and terminating pods linger beside their replacements, and then do not matter."""
    alive = [pod for pod in pods if not (pod.finished or pod.metadata.deletion_timestamp)]
    return alive or pods


def ready_cell(pods: Sequence[Pod]) -> Cell:
    return Cell("ok", ready_at=latest(map(ready_at, current(pods))))


def main_log(pods: Sequence[Pod]) -> LogName | None:
    """The log to read for a fault that shows in no container's state."""
    for pod in current(pods):
        # Under DRA the first container may be the one for compute domains.
        names = sorted((c.name for c in pod.spec.containers), key=lambda name: name != "gpus")
        mains = [name for name in names if name != "config-manager"]
        if mains:
            return LogName(pod.namespace, pod.name, mains[0])
    return None


def _same_error(root: Fault, fault: Fault) -> bool:
    return root.cause is fault.cause and not root.progressing

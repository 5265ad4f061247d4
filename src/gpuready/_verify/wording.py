"""Turns a group of faults into a finding, with the user's own names in its remedy."""

import json
import re
import shlex
from collections.abc import Sequence
from itertools import groupby

from gpuready._model.objects import Node, Taint, Toleration
from gpuready._model.report import Finding
from gpuready._model.snapshot import LogName, Snapshot
from gpuready._model.text import counted, printable, quote, some
from gpuready._model.times import format_duration
from gpuready._stack.nodes import paused_labels
from gpuready._stack.parts import COMPONENTS, DRIVER, NFD_WORKER, OPERATOR, VALIDATOR
from gpuready._stack.placement import IMPLICIT_TOLERATIONS, tolerates
from gpuready._verify.case import Case, main_log
from gpuready._verify.causes import STEPS
from gpuready._verify.diagnosis import Group
from gpuready._verify.evidence import choose_lead, gather
from gpuready._verify.faults import Fault

_PLAIN_YAML = re.compile(r"(?!(?i:true|false|yes|no|on|off|null|y|n)$)[A-Za-z][\w./-]*")


def describe(group: Group, case: Case, snapshot: Snapshot) -> Finding:
    lead = choose_lead(group, snapshot)
    context, cause = Context(case, group, lead), lead.cause
    summary = cause.meanwhile if lead.progressing and cause.meanwhile else cause.summary
    # With no log to read, the command for it falls back to the one before it.
    remedy = "\n".join(line for line, _ in groupby(cause.remedy.format(c=context).split("\n")))
    if lead.progressing and lead.since:
        left = lead.since + max(case.grace, lead.allowance) - case.now
        remedy = f"Give it {format_duration(left)} more, or pass --wait. {remedy}"
    return Finding(
        id=cause.id,
        severity=lead.severity,
        component=lead.component,
        nodes=tuple(sorted(group.nodes)),
        summary=quote(summary.format(c=context)),
        evidence=gather(lead, snapshot),
        remedy=printable(remedy),
        blocks=tuple(component for component in COMPONENTS if component in group.blocks),
        progressing=lead.progressing,
    )


class Context:
    """What the templates in `causes` can refer to."""

    def __init__(self, case: Case, group: Group, lead: Fault) -> None:
        self._case = case
        self._group = group
        self._lead = lead
        self._container = lead.symptom.container if lead.symptom else None
        self.kubectl = case.snapshot.kubectl

    @property
    def title(self) -> str:
        return self._lead.part.title if self._lead.part else self._lead.component

    @property
    def nodes(self) -> str:
        names = sorted(self._group.nodes)
        return some(names) if len(names) <= 3 else counted(len(names), "node")

    @property
    def where(self) -> str:
        return f" on {self.nodes}" if self._lead.node else ""

    @property
    def node(self) -> str:
        return _word(self._lead.node.name if self._lead.node else "NODE")

    @property
    def container(self) -> str:
        return quote(self._container.name) if self._container else ""

    @property
    def image(self) -> str:
        return quote(self._container.image) if self._container else "its image"

    @property
    def step(self) -> str:
        return f" {STEPS[self.container]}" if self.container in STEPS else ""

    @property
    def logs(self) -> str:
        """The command for the fault's log or, where no container ran, for the next best thing."""
        if self._lead.log:
            return self._logs_of(self._lead.log)
        if self._lead.pod:
            return self.describe_pod
        return f"{self.kubectl} get pods -A --field-selector spec.nodeName={self.node}"

    @property
    def operator_logs(self) -> str:
        if log := main_log(self._case.inventory.pods.get(OPERATOR, ())):
            return self._logs_of(log)
        if namespace := min(self._case.inventory.namespaces, default=""):
            return self._command(namespace, "logs", "-l", "app=gpu-operator", "--tail=200")
        return f"{self.kubectl} get pods -A -l app=gpu-operator"

    @property
    def describe_pod(self) -> str:
        pod = self._lead.pod
        return self._command(pod.namespace, "describe", "pod", pod.name) if pod else self.logs

    @property
    def describe_controller(self) -> str:
        found = self._lead.controller
        if found and found.reference.kind == "DaemonSet":
            return self._on_controller("describe")
        refusals = ("get", "events", "--field-selector", "reason=FailedCreate")
        namespace = found.namespace if found else min(self._case.inventory.namespaces, default="")
        return self._command(namespace, *refusals)

    @property
    def show_controller(self) -> str:
        return f"{self._on_controller('get')} -o yaml"

    @property
    def scale_up(self) -> str:
        return f"{self._on_controller('scale')} --replicas=1"

    @property
    def unpause(self) -> str:
        labels = paused_labels(self._lead.node or Node())
        pairs = " ".join(_word(f"{label}={value}") for label, value in labels.items())
        return f"{self.kubectl} label node {self.node} --overwrite {pairs}"

    @property
    def untaint(self) -> str:
        taints = " ".join(_word(f"{taint.key}:{taint.effect}-") for taint in self._lead.taints)
        return f"{self.kubectl} taint node {self.node} {taints}"

    @property
    def tolerations(self) -> str:
        """Values for every list that has to change, since mending one alone achieves nothing."""
        case, node = self._case, self._lead.node or Node()
        taints = sorted({taint for fault in self._group.faults for taint in fault.taints})
        lines: list[str] = []
        operands = _extended(case.tolerations(VALIDATOR, node), taints)
        if operands and self._lead.severity != "info":
            lines += ["daemonsets:", "  tolerations:", *(f"  - {entry}" for entry in operands)]
        for found in case.inventory.controllers.get(DRIVER, ()):
            if found.owner.kind == "NVIDIADriver" and found.owner.name != "default":
                lines.append(
                    f"# Also in spec.tolerations of NVIDIADriver {quote(found.owner.name)}"
                )
        if worker := _extended(case.tolerations(NFD_WORKER, node), taints):
            block = ["worker:", "  tolerations:", *(f"  - {entry}" for entry in worker)]
            if self._nfd_is_bundled:
                lines += ["node-feature-discovery:", *(f"  {line}" for line in block)]
            else:
                lines += ["# In the values of NFD's own release:", *block]
        if not lines:
            lines = [f"- {entry}" for entry in _extended((), taints)]
        return "\n".join(f"  {line}" for line in lines)

    @property
    def _nfd_is_bundled(self) -> bool:
        inventory = self._case.inventory
        workers = (*inventory.controllers.get(NFD_WORKER, ()), *inventory.pods.get(NFD_WORKER, ()))
        operators = (*inventory.controllers.get(OPERATOR, ()), *inventory.pods.get(OPERATOR, ()))
        releases = {(o.namespace, o.labels.get("app.kubernetes.io/instance")) for o in operators}
        return not operators or any(
            (w.namespace, w.labels.get("app.kubernetes.io/instance")) in releases for w in workers
        )

    def _logs_of(self, log: LogName) -> str:
        previous = ["--previous"] if log.previous else []
        return self._command(log.namespace, "logs", log.pod, "-c", log.container, *previous)

    def _on_controller(self, verb: str) -> str:
        found = self._lead.controller
        if found is None:
            return self.logs
        return self._command(found.namespace, verb, found.reference.kind.lower(), found.name)

    def _command(self, namespace: str, *words: str) -> str:
        scope = ("-n", namespace) if namespace else ()
        return " ".join([self.kubectl, *map(_word, (*scope, *words))])


def _word(text: str) -> str:
    """People paste our commands into a shell, and a saved name can hold anything."""
    return shlex.quote(quote(text))


def _extended(present: Sequence[Toleration] | None, taints: Sequence[Taint]) -> list[str]:
    """The list with the taints added, as YAML entries. Empty if it needs no change."""
    if present is None:
        return []
    added = [
        Toleration(taint.key, "Exists", effect=taint.effect)
        for taint in taints
        if not any(tolerates(toleration, taint) for toleration in present)
    ]
    kept = [toleration for toleration in present if toleration not in IMPLICIT_TOLERATIONS]
    return [_as_yaml(toleration) for toleration in dict.fromkeys([*kept, *added])] if added else []


def _as_yaml(toleration: Toleration) -> str:
    fields = {
        "key": toleration.key,
        # Equal is the default.
        "operator": toleration.operator if toleration.operator != "Equal" else "",
        "value": toleration.value,
        "effect": toleration.effect,
    }
    pairs = (
        f"{name}: {value if _PLAIN_YAML.fullmatch(value) else json.dumps(value)}"
        for name, value in fields.items()
        if value
    )
    return f"{{{', '.join(pairs)}}}"

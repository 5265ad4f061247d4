"""Which events and logs a finding needs, and the lines of them worth showing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from gpuready._model.objects import Event, Pod, Reference
from gpuready._model.snapshot import LogName, Snapshot, Wants
from gpuready._model.text import counted, quote
from gpuready._model.times import format_duration
from gpuready._verify.diagnosis import Group
from gpuready._verify.faults import Fault

# One pod stands for its finding, so these bound the requests however many nodes are broken.
_MOST_FINDINGS_RESEARCHED = 10
_MOST_EVENTS = 3
_MOST_LOG_LINES = 5
_ALARMING = re.compile(
    r"(?i:error|fail|fatal|panic|could not|cannot|unable|denied|refused|not found|no such|xid)"
    r"|^[EF][:\d]"
)
_SHELL_TRACE = re.compile(r"\++ ")


def wanted_evidence(groups: Sequence[Group]) -> Wants:
    worth_it = [group.faults[0] for group in groups if group.faults[0].severity != "info"]
    leads = worth_it[:_MOST_FINDINGS_RESEARCHED]
    return Wants(
        events=tuple(dict.fromkeys(filter(None, map(_event_subject, leads)))),
        logs=tuple(dict.fromkeys(lead.log for lead in leads if lead.log)),
    )


def unfetched_evidence(lead: Fault, snapshot: Snapshot) -> Iterator[str]:
    for what, wanted in (("events", _event_subject(lead)), ("log", lead.log)):
        if wanted and wanted in snapshot.unfetched:
            yield f"{what} not read: {snapshot.unfetched[wanted]}"


def choose_lead(group: Group, snapshot: Snapshot) -> Fault:
    """The fault that speaks for its group: one whose log we have, if there is any."""
    return next((f for f in group.faults if _log_text(f.log, snapshot)), group.faults[0])


def gather(lead: Fault, snapshot: Snapshot) -> tuple[str, ...]:
    lines = []
    if lead.pod and lead.symptom:
        lines.append(_pod_line(lead.pod, lead.symptom.status, lead.symptom.since, snapshot))
        lines += lead.symptom.facts
    elif (controller := lead.controller) and not lead.facts:
        lines.append(f"{controller.reference.kind} {controller.name} has no ready pod")
    lines += lead.facts
    lines += [f"event: {line}" for line in _event_lines(lead, snapshot) if line not in lines]
    lines += [f"log: {line}" for line in telling_lines(_log_text(lead.log, snapshot))]
    return tuple(dict.fromkeys(quote(line) for line in lines if line))


def telling_lines(log: str) -> list[str]:
    """The last lines that sound like errors. A log's very end is usually clean-up."""
    lines = [line for line in log.splitlines() if line.strip() and not _SHELL_TRACE.match(line)]
    alarming = [line for line in lines if _ALARMING.search(line)]
    last_of_each = list(dict.fromkeys(reversed(alarming or lines)))
    return last_of_each[:_MOST_LOG_LINES][::-1]


def _pod_line(pod: Pod, status: str, since: datetime | None, snapshot: Snapshot) -> str:
    containers = pod.status.container_statuses
    restarts = sum(c.restart_count for c in (*pod.status.init_container_statuses, *containers))
    ready = f"{sum(c.ready for c in containers)}/{len(pod.spec.containers)}"
    line = f"{pod.name}{f' on {pod.node}' if pod.node else ''}: {ready} {status}"
    if since:
        line += f" for {format_duration(snapshot.taken_at - since)}"
    return f"{line}, {counted(restarts, 'restart')}" if restarts else line


def _event_subject(fault: Fault) -> Reference | None:
    if fault.pod:
        return fault.pod.reference
    if not fault.controller or fault.taints:
        return None
    subject = fault.controller.reference
    # A Deployment's refusals land on its ReplicaSets, whose names we do not know.
    return (
        Reference("ReplicaSet", "", subject.namespace) if subject.kind == "Deployment" else subject
    )


def _event_lines(fault: Fault, snapshot: Snapshot) -> Iterator[str]:
    subject = _event_subject(fault)
    if subject is None:
        return

    def is_about(found: Reference) -> bool:
        if subject.name or not fault.controller:
            return found == subject
        same_place = (found.kind, found.namespace) == (subject.kind, subject.namespace)
        return same_place and found.name.rpartition("-")[0] == fault.controller.name

    events = [event for event in snapshot.all(Event) if is_about(event.subject)]
    events.sort(key=lambda event: event.seen_at or snapshot.taken_at)
    warnings = [event for event in events if event.type == "Warning"]
    # "Back-off" and a bare "Error: ErrImagePull" only repeat the pod's status.
    messages = [event.message or event.note for event in warnings if event.reason != "BackOff"]
    messages = [message for message in messages if not re.fullmatch(r"Error: \w+", message)]
    if events and events[-1].reason == "Pulling":
        messages.append(events[-1].message or events[-1].note)
    yield from list(dict.fromkeys(messages))[-_MOST_EVENTS:]


def _log_text(name: LogName | None, snapshot: Snapshot) -> str:
    if name is None:
        return ""
    return snapshot.logs.get(name) or snapshot.logs.get(
        replace(name, previous=not name.previous), ""
    )

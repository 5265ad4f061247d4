"""The raw results of judging, before they are grouped and put into words."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from gpuready._model.objects import Controller, Node, Pod, Taint
from gpuready._model.report import Severity, State
from gpuready._model.snapshot import LogName
from gpuready._stack.parts import Part
from gpuready._verify.causes import Cause
from gpuready._verify.symptoms import Symptom


@dataclass(frozen=True, kw_only=True, eq=False)
class Fault:
    """One broken link, on one node or in one cluster-wide service."""

    cause: Cause
    component: str
    severity: Severity = "error"
    progressing: bool = False
    # None is a fault with no time on it, or one that waiting cannot mend: an error at once.
    since: datetime | None = None
    # Stands in for the grace period where it is longer.
    allowance: timedelta = timedelta(0)
    # A different fault upstream cannot explain it.
    independent: bool = False
    absent: bool = False
    part: Part | None = None
    node: Node | None = None
    pod: Pod | None = None
    symptom: Symptom | None = None
    log: LogName | None = None
    controller: Controller | None = None
    taints: tuple[Taint, ...] = ()
    facts: tuple[str, ...] = ()

    @property
    def counts(self) -> bool:
        """Whether it stands in the way of "healthy"."""
        return self.severity == "error" or self.progressing


@dataclass(frozen=True)
class Cell:
    """The state of one link. For a blocked one, `fault` is the root that blocks it."""

    state: State
    fault: Fault | None = None
    ready_at: datetime | None = None
    symptom: Symptom | None = None


OK, DISABLED, UNKNOWN = Cell("ok"), Cell("disabled"), Cell("unknown")

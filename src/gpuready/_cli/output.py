"""Writes reports to the terminal or a pipe."""

import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from gpuready._model.report import VerifyReport


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def print_report(report: "VerifyReport", output: str) -> None:
    if output == "json":
        content = report.to_json().encode()
    else:
        from gpuready._render.text import render_text

        text = render_text(report, colour=wants_colour(sys.stdout))
        content = text.encode(sys.stdout.encoding, errors="replace")
    try:
        sys.stdout.buffer.write(content + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # `| head` must not change the exit code, nor make Python complain at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

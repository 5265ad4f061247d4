import os
import sys
from typing import NoReturn

import click

from gpuready import __version__
from gpuready._cli.completion import completion
from gpuready._cli.demo import demo
from gpuready._cli.verify import verify
from gpuready._model.errors import GpureadyError

_COULD_NOT_RUN = 2
_INTERRUPTED = 130


@click.group(
    commands=[verify, demo, completion], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="gpuready %(version)s")
def cli() -> None:
    """Does the NVIDIA GPU stack on Kubernetes work, and if not, why?"""


def main(name: str = "gpuready") -> NoReturn:
    try:
        sys.exit(cli.main(prog_name=name, standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(_COULD_NOT_RUN)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else name
        _give_up(f"{error.format_message().rstrip('.')}; see `{command} --help`.")
    except GpureadyError as error:
        _give_up(str(error))
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if os.environ.get("GPUREADY_DEBUG"):
            raise
        # Python's own exit code would be 1, which scripts take for "unhealthy".
        _give_up(f"Internal error ({error!r}); report it with the output under GPUREADY_DEBUG=1.")


def kubectl_plugin() -> NoReturn:
    main("kubectl gpuready")


def _give_up(sentence: str) -> NoReturn:
    from gpuready._model.text import safe

    click.echo(f"gpuready: {' '.join(safe(sentence).split())}", err=True)
    sys.exit(_COULD_NOT_RUN)

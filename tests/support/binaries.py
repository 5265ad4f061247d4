"""Installs etcd and the Kubernetes programs from conda-forge, once for each user."""

import asyncio
import os
from pathlib import Path

from rattler import VirtualPackage, install, solve

KUBERNETES = "1.34.3"
_PACKAGES = [f"kubernetes-server=={KUBERNETES}", f"kubernetes-client=={KUBERNETES}", "etcd"]
# Read at import, before the tests point HOME elsewhere.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gpuready-tests")


def kubernetes_binaries():
    if given := os.environ.get("GPUREADY_TEST_BIN"):
        return Path(given)
    prefix = _CACHE / f"kubernetes-{KUBERNETES}"
    if not (prefix / ".complete").exists():
        asyncio.run(_install(prefix))
        (prefix / ".complete").touch()
    return prefix / "bin"


async def _install(prefix):
    records = await solve(["conda-forge"], _PACKAGES, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)

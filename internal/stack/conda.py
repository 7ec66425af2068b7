"""Install conda-forge packages without a conda tool: conda.py PREFIX DOWNLOADS SPEC..."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: str, downloads: Path, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


asyncio.run(install(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
# rattler's threads can crash the interpreter as it shuts down, after all is installed.
os._exit(0)

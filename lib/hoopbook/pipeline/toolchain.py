"""CmdStan and the compiled Stan programs, set up on first use and kept in the cache."""

import asyncio
import hashlib
import itertools
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from filelock import FileLock, Timeout

from hoopbook.errors import HoopbookError
from hoopbook.paths import ASSETS, cache_folder, written_whole

STAN_FOLDER = ASSETS / "stan"
CMDSTAN_VERSION = "2.39"
MAKE_OPTIONS = ["STANCFLAGS=--O1", "PRECOMPILED_HEADERS=false"]
# For the program alone: CmdStan's own main.o comes prebuilt, and takes 100 s to build again.
CXXFLAGS = ["-DSTAN_NO_RANGE_CHECKS"]
# These nearly halve the cost of a gradient. Eigen must go on allocating as it does in main.o, on
# 16 bytes, and so no instruction may count on 32.
AVX2_CXXFLAGS = [
    "-mavx2",
    "-mfma",
    "-DEIGEN_MAX_ALIGN_BYTES=16",
    "-DEIGEN_MALLOC_ALREADY_ALIGNED=1",
    "-Wa,-muse-unaligned-vector-move",
]
MEMORY_FOR_TWO_COMPILES = 12e9  # bytes; each takes up to 3 GB, beside the fits and the system
WAY_OUT = "Set CMDSTAN to a working CmdStan (2.37 or later), or unset it to have one installed."


@dataclass(frozen=True)
class Toolchain:
    """A CmdStan, and how to run its make.

    Attributes:
        cmdstan: The folder that has its makefile.
        make: The command, with the make variables that this CmdStan needs.
        path: Folders to search for programs before the user's own.
        dlls: On Windows, where a compiled program finds TBB and the compiler's libraries.
        cxxflags: What this compiler and processor allow, beyond `CXXFLAGS`.
    """

    cmdstan: Path
    make: list[str]
    path: list[Path] = field(default_factory=list)
    dlls: Path | None = None
    cxxflags: list[str] = field(default_factory=list)


def compiled(program: Path, optimised: bool = True) -> Path:
    """The executable for a Stan file, compiled once for each text and CmdStan.

    Call it in the process that runs the executable, since on Windows it extends the PATH.
    Unless `optimised`, it is built with CmdStan's defaults.
    """
    own_cmdstan = os.environ.get("CMDSTAN")
    # Even a finished executable needs the installed toolchain's libraries.
    toolchain = _own_toolchain(Path(own_cmdstan)) if own_cmdstan else _installed_toolchain()
    cxxflags = [f"CXXFLAGS_PROGRAM+={flag}" for flag in (*CXXFLAGS, *toolchain.cxxflags)]
    options = [*MAKE_OPTIONS, *cxxflags] if optimised else []
    recipe = [program.read_text("utf-8"), own_cmdstan or CMDSTAN_VERSION, *options]
    key = hashlib.sha256("\n".join(recipe).encode()).hexdigest()[:16]
    folder = cache_folder() / "stan" / key
    executable = folder / (program.stem + ".exe" * (platform.system() == "Windows"))
    if toolchain.dlls and str(toolchain.dlls) not in os.environ["PATH"].split(os.pathsep):
        os.environ["PATH"] = _path_with([toolchain.dlls])
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not executable.exists():
            with _turn_to_compile():
                print(f"Compiling {program.name} (once)...", file=sys.stderr)
                _make(toolchain, program, options, executable)
    return executable


def conda_toolchain(prefix: Path, system: str) -> Toolchain:
    """Where conda-forge's recipe puts CmdStan and its tools, for a `platform.system()`.

    make splits a path at its spaces, so the tools go by name and the headers by a relative path.
    """
    programs = prefix / "Library" / "bin" if system == "Windows" else prefix / "bin"
    # CmdStan's prebuilt objects link only with the compiler that came with them.
    name = "clang++" if system == "Darwin" else "g++"
    found = programs.glob(f"*-{name}" + ".exe" * (system == "Windows"))
    compiler = next((path.name for path in found), name)
    if system == "Windows":
        msys = prefix / "Library" / "usr" / "bin"
        make = [str(msys / "make.exe"), f"CXX={compiler}"]
        return Toolchain(programs / "cmdstan", make, [msys, programs], dlls=programs)
    make = [str(programs / "make"), f"CXX={compiler}", "TBB_INC=../../include/"]
    cxxflags = AVX2_CXXFLAGS if system == "Linux" and _has_avx2() else []
    return Toolchain(programs / "cmdstan", make, [programs], cxxflags=cxxflags)


def install_from_conda_forge(specs: Sequence[str], prefix: Path) -> Path:
    """Install conda-forge packages in `prefix`, unless that is done, and return `prefix`.

    A marker is written last, so an install that was killed starts again from nothing.
    """
    marker = prefix / ".hoopbook-installed"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if marker.exists():
            return prefix
        import rattler
        from rattler.exceptions import GatewayError, InstallerError, SolverError

        async def solve_and_install() -> None:
            system = rattler.VirtualPackage.detect()
            records = await rattler.solve(["conda-forge"], specs, virtual_packages=system)
            await rattler.install(records, prefix, show_progress=False)

        print(f"Installing {', '.join(specs)} from conda-forge (once)...", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            # In a thread of its own, since a notebook's kernel already runs an event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, solve_and_install()).result()
        except (GatewayError, InstallerError, SolverError) as error:
            raise HoopbookError(
                f"Could not install {', '.join(specs)} from conda-forge: {error}\n"
                "Check the network, or set CMDSTAN to a CmdStan that you already have."
            ) from error
        _escape_rpath(prefix)
        marker.touch()
    return prefix


def _installed_toolchain() -> Toolchain:
    prefix = cache_folder().resolve() / f"cmdstan-{CMDSTAN_VERSION}"
    install_from_conda_forge([f"cmdstan={CMDSTAN_VERSION}"], prefix)
    return conda_toolchain(prefix, platform.system())


def _own_toolchain(cmdstan: Path) -> Toolchain:
    """The user's CmdStan, built with the user's own tools. cmdstanpy finds its TBB."""
    return Toolchain(cmdstan, [os.environ.get("MAKE", "make")])


def _has_avx2() -> bool:
    """Whether this processor has AVX2 and FMA, which newer NumPys report as one level."""
    extensions = np.show_config("dicts").get("SIMD Extensions", {})
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return "X86_V3" in found or {"AVX2", "FMA3"} <= found


def _escape_rpath(prefix: Path) -> None:
    """The installer writes the prefix into gcc's specs as it is, where a space would end it."""
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        folder = os.fsencode(prefix)
        with written_whole(specs) as draft:
            draft.write_bytes(specs.read_bytes().replace(folder, folder.replace(b" ", rb"\ ")))


@contextmanager
def _turn_to_compile() -> Iterator[None]:
    """Waits until no more programs are being compiled, by any process, than the memory allows."""
    at_once = 2 if psutil.virtual_memory().total >= MEMORY_FOR_TWO_COMPILES else 1
    for turn in itertools.cycle(range(at_once)):
        with (
            suppress(Timeout),
            FileLock(cache_folder() / "stan" / f"turn-{turn}.lock", timeout=0.5),
        ):
            yield
            return


def _make(toolchain: Toolchain, program: Path, options: Sequence[str], executable: Path) -> None:
    # Not cmdstanpy's compile, which takes its tools from this process's environment.
    environment = os.environ | {"PATH": _path_with(toolchain.path)}
    if platform.system() == "Darwin" and not environment.get("SDKROOT"):
        environment["SDKROOT"] = _apple_sdk()
    # Inside CmdStan's folder the target's path is relative, and so has no space.
    inside = os.access(toolchain.cmdstan, os.W_OK)
    with tempfile.TemporaryDirectory(dir=toolchain.cmdstan if inside else None) as scratch:
        shutil.copyfile(program, Path(scratch, "program.stan"))
        built = Path(scratch, f"program{executable.suffix}")
        target = Path(built.parent.name, built.name) if inside else built
        try:
            subprocess.run(
                [*toolchain.make, *options, target.as_posix()],
                cwd=toolchain.cmdstan,
                env=environment,
                check=True,
                capture_output=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", b"").decode("utf-8", "replace")[-1500:] or error
            raise HoopbookError(
                f"The CmdStan in {toolchain.cmdstan} could not compile {program.name}. "
                f"{WAY_OUT}\n{cause}"
            ) from error
        with written_whole(executable) as draft:
            shutil.copy(built, draft)


def _apple_sdk() -> str:
    """The system's headers and libraries, which conda-forge may not distribute."""
    try:
        return os.fsdecode(subprocess.check_output(["xcrun", "--show-sdk-path"])).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise HoopbookError(
            "Compiling a Stan program needs Apple's SDK. Run `xcode-select --install`, then this "
            "command again."
        ) from error


def _path_with(folders: Sequence[Path]) -> str:
    return os.pathsep.join([*map(str, folders), os.environ["PATH"]])

import os
import platform
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cmdstanpy
import numpy as np
import psutil
import pytest

from hoopbook.errors import HoopbookError
from hoopbook.pipeline import toolchain


@pytest.fixture
def own_cmdstan(tmp_path, monkeypatch):
    """A stand-in for a user's CmdStan, whose "compiler" copies the program and keeps a log."""
    if os.name == "nt":
        pytest.skip("the stand-in needs make and a POSIX shell")
    folder = tmp_path / "my cmdstan"
    folder.mkdir()
    (folder / "makefile").write_text(
        "%: %.stan\n\techo $@ >> log\n\tcp $< $@\n\tgrep -q model $< || (echo empty >&2; false)\n"
    )
    monkeypatch.setenv("CMDSTAN", str(folder))
    monkeypatch.setenv("HOOPBOOK_CACHE", str(tmp_path / "my cache"))
    return folder


def test_a_program_is_compiled_once_for_each_text(own_cmdstan, tmp_path, capsys):
    program = tmp_path / "my tiny.stan"
    for text in ["model {}", "model {}", "model { }"]:
        program.write_text(text)
        assert toolchain.compiled(program).read_text() == text
    assert len((own_cmdstan / "log").read_text().splitlines()) == 2
    assert capsys.readouterr().err.count("Compiling my tiny.stan") == 2


def test_a_failed_compilation_leaves_nothing_to_reuse(own_cmdstan, tmp_path):
    program = tmp_path / "broken.stan"
    program.write_text("nonsense")
    for _ in range(2):
        with pytest.raises(HoopbookError, match=r"(?s)could not compile broken\.stan.*empty"):
            toolchain.compiled(program)


def test_a_missing_cmdstan_is_explained(own_cmdstan, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(own_cmdstan / "absent"))
    with pytest.raises(HoopbookError, match="Set CMDSTAN"):
        toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out conda-forge's packages for a system, and records each command in place of it."""
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.delenv("SDKROOT", raising=False)
    monkeypatch.setenv("PATH", "elsewhere")
    monkeypatch.setenv("HOOPBOOK_CACHE", str(tmp_path / "Ann Lee"))
    prefix = tmp_path.resolve() / "Ann Lee" / f"cmdstan-{toolchain.CMDSTAN_VERSION}"
    calls = []

    def run(command, cwd, env, **_):
        calls.append(SimpleNamespace(command=command, cwd=cwd, env=env))
        (cwd / command[-1]).touch()

    def install(system, programs, compiler):
        (prefix / programs / "cmdstan").mkdir(parents=True)
        (prefix / programs / compiler).touch()
        (prefix / ".hoopbook-installed").touch()
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(subprocess, "run", run)
        monkeypatch.setattr(subprocess, "check_output", lambda _: b"/Library/MacOSX.sdk\n")
        return prefix, calls

    return install


@pytest.mark.parametrize(
    ("system", "programs", "make", "compiler"),
    [
        ("Linux", "bin", "bin/make", "x86_64-conda-linux-gnu-g++"),
        ("Darwin", "bin", "bin/make", "arm64-apple-darwin20.0.0-clang++"),
        ("Windows", "Library/bin", "Library/usr/bin/make.exe", "x86_64-w64-mingw32-g++.exe"),
    ],
)
def test_each_system_compiles_with_the_installed_tools(install, system, programs, make, compiler):
    prefix, calls = install(system, programs, compiler)
    executable = toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")
    (call,) = calls
    assert call.command[:2] == [str(prefix / make), f"CXX={compiler}"]
    assert call.cwd == prefix / programs / "cmdstan"
    assert " " not in "".join(call.command[1:])
    assert str(prefix / programs) in call.env["PATH"].split(os.pathsep)[:-1]
    assert call.env.get("SDKROOT") == ("/Library/MacOSX.sdk" if system == "Darwin" else None)
    assert executable.name == ("poisson.exe" if system == "Windows" else "poisson")
    assert executable.exists()


@pytest.mark.parametrize(
    ("system", "found", "uses_avx2"),
    [
        ("Linux", ["X86_V3"], True),
        ("Linux", ["AVX", "AVX2", "FMA3"], True),
        ("Linux", ["AVX"], False),
        ("Linux", ["ASIMDHP"], False),
        ("Darwin", ["X86_V3"], False),
    ],
)
def test_avx2_is_used_only_where_it_runs(install, monkeypatch, system, found, uses_avx2):
    _, calls = install(system, "bin", "g++")
    for extensions in (found, []):
        monkeypatch.setattr(
            np, "show_config", lambda _, e=extensions: {"SIMD Extensions": {"found": e}}
        )
        toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")
    # A cache that an older processor shares gets a second executable.
    assert ["-mavx2" in " ".join(call.command) for call in calls] == [True] * uses_avx2 + [False]


def test_on_windows_even_a_finished_program_gets_tbb_on_the_path(install):
    prefix, _ = install("Windows", "Library/bin", "x86_64-w64-mingw32-g++.exe")
    toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")
    os.environ["PATH"] = "elsewhere"
    for _ in range(2):
        toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")
    assert os.environ["PATH"].split(os.pathsep) == [str(prefix / "Library" / "bin"), "elsewhere"]


def test_a_mac_without_the_sdk_is_told_how_to_get_it(install, monkeypatch):
    install("Darwin", "bin", "clang++")

    def no_sdk(command):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "check_output", no_sdk)
    with pytest.raises(HoopbookError, match="xcode-select --install"):
        toolchain.compiled(toolchain.STAN_FOLDER / "poisson.stan")


@pytest.mark.parametrize(("memory", "most"), [(8e9, 1), (32e9, 2)])
def test_no_more_compiles_at_once_than_the_memory_allows(
    install, tmp_path, monkeypatch, memory, most
):
    install("Linux", "bin", "g++")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=memory))
    room, together = threading.Semaphore(most), threading.Barrier(most, timeout=60)

    def make(*_):
        assert room.acquire(blocking=False), "one too many"
        together.wait()
        threading.Event().wait(0.05)
        room.release()

    monkeypatch.setattr(toolchain, "_make", make)
    programs = [tmp_path / f"{number}.stan" for number in range(4)]
    for program in programs:
        program.write_text(program.stem)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(toolchain.compiled, programs))) == 4


@pytest.mark.full
def test_a_real_install_and_fit_in_a_cache_with_a_space(tmp_path, monkeypatch):
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("HOOPBOOK_CACHE", str(tmp_path / "Ann O'Neil"))
    program = tmp_path / "three.stan"
    program.write_text("parameters { real x; } model { x ~ normal(3, 1); }")
    model = cmdstanpy.CmdStanModel(exe_file=toolchain.compiled(program))
    assert model.optimize(seed=1).stan_variable("x") == pytest.approx(3, abs=1e-3)

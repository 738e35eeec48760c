"""Timing functions and whole processes, taking turns so that both meet the same machine."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
LAB = [sys.executable, "-m", "bookstore_lab"]


class Run(NamedTuple):
    seconds: float
    gigabytes: float = 0.0
    output: str = ""

    def __str__(self):
        memory = f", {self.gigabytes:.2f} GB" if self.gigabytes > 0.5 else ""
        return f"{self.seconds:.3g} s{memory}"


def environment(name, *packages):
    """The Python of a peer that needs an environment of its own."""
    python = ROOT / f".venv-{name}" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True, stdout=sys.stderr)
    return python


def release(folder):
    """A folder with the code of version 0.1.0, which Python uses when it is started there."""
    packages = ["git", "archive", "6ff920b", "bookstore_lab", "data_gen"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(packages, cwd=ROOT))) as files:
        files.extractall(folder / "release", filter="data")
    return folder / "release"


def call(function):
    def timed():
        start = time.perf_counter()
        function()
        return Run(time.perf_counter() - start)

    return timed


def process(*command, cwd=ROOT):
    def timed():
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            child = subprocess.Popen([*map(str, command)], stdout=out, stderr=err, cwd=cwd)
            _, status, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - start, status
            out.seek(0)
            err.seek(0)
            if status:
                raise RuntimeError(f"{command} failed:\n{err.read()}")
            peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            return Run(seconds, peak / 1e9, out.read())

    return timed


def side_by_side(*contestants, rounds):
    """Each one's median time and highest memory."""
    runs = zip(*[[contestant() for contestant in contestants] for _ in range(rounds)], strict=True)
    return [
        Run(median(r.seconds for r in own), max(r.gigabytes for r in own), own[0].output)
        for own in runs
    ]


def report(work, ours, theirs, result, target, met):
    print(
        f"| {work} | {ours} | {theirs} | {result} | {target} | {'yes' if met else 'NO'} |",
        flush=True,
    )


def report_ratio(work, ours, name, theirs, target, also=True, also_target=""):
    ratio = theirs.seconds / ours.seconds
    met = ratio >= target and also
    report(work, ours, f"{name}: {theirs}", f"{ratio:.1f}x", f"{target:.2g}x{also_target}", met)

"""The real reduction and writers on simulated ranks. RANKS="64 256" chooses other sizes."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import heading, run, values
from harness import BUILD, SCT, have

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="c" prefix="n" suffix="" radical="0-{last}" speed="1Gf" bw="10GBps" lat="1us"/>
</platform>
"""
OPTIONS = [
    "smpi/simulate-computation:no",
    "contexts/stack-size:256",
    "contexts/guard-size:0",
    "network/model:CM02",
]


def expected(ranks):
    """Seconds by name and rank."""
    return {
        f"timer_{i:03}": {
            r: (1 + i + r % 7) / 1000 for r in range(ranks) if i < 280 or r % 256 == i - 280
        }
        for i in range(300)
    }


def close(found, wanted):
    assert math.isclose(found, wanted, rel_tol=1e-9, abs_tol=1e-7), (found, wanted)


def check_json(file, times):
    profile = json.loads(file.read_text())
    assert sorted(timer["path"][0] for timer in profile["timers"]) == sorted(times)
    for timer in profile["timers"]:
        own = times[timer["path"][0]]
        assert timer["ranks"] == timer["calls"] == len(own)
        for statistic in (min, max, sum):
            close(timer["time"][statistic.__name__], statistic(own.values()))
        close(own[timer["time"]["max_rank"]], max(own.values()))
        series, calls = timer["series"], timer["call_times"]
        close(sum(series["mean"]), timer["time"]["mean"])
        pairs = zip(series["max"], series["mean"], strict=True)
        assert all(most >= mean - 1e-9 for most, mean in pairs)
        close(calls["slowest"][0]["seconds"], max(own.values()))
        close(own[calls["slowest"][0]["rank"]], max(own.values()))
        median = sorted(own.values())[(len(own) - 1) // 2]
        assert math.isclose(calls["p50"], median, rel_tol=0.1), (calls["p50"], median)
    if "reduced" not in profile:
        assert len(profile["rows"]) == sum(map(len, times.values()))
        for row in profile["rows"]:
            close(row["time"], times[row["path"][0]][row["rank"]])


def check_stacks(file, times):
    check_json(file, times)
    (frames,) = (t["stacks"] for t in json.loads(file.read_text())["timers"] if "stacks" in t)
    assert len(frames) == 2048, len(frames)
    for frame in frames[:20]:
        close(frame["time"]["sum"], 0.1 * len(times["timer_279"]))


def check_replay(file, times):
    ranks = len(times["timer_000"])
    loss, *others = json.loads(file.read_text())["diagnosis"]
    assert not others, (loss, others)
    assert (loss["path"][-1], loss["ranks"]) == ("uneven", [1]), loss
    assert loss["waiting_ranges"] == [[0, 0], [2, ranks - 1]], loss
    close(loss["seconds"], 20 * 0.09 * (ranks - 1) / ranks)


def check_text(file, times):
    rows = [line.replace("|", " ").split() for line in file.open() if line.startswith(" timer_")]
    assert len(rows) == sum(map(len, times.values()))
    for name, rank, time in rows:
        close(float(time), times[name][int(rank)])


def check_hdf5(file, times):
    converted = file.with_suffix(".txt")
    run(SCT, "report", file, "--format=classic", "-o", converted)
    check_text(converted, times)


def simulate(ranks, folder, **env):
    (folder / "platform.xml").write_text(PLATFORM.format(last=ranks - 1))
    (folder / "hosts").write_text("".join(f"n{rank}\n" for rank in range(ranks)))
    command = [
        "smpirun",
        "-platform",
        folder / "platform.xml",
        "-hostfile",
        folder / "hosts",
        "-np",
        ranks,
    ]
    command += [*(f"--cfg={option}" for option in OPTIONS), BUILD / "tests/bench/scale"]
    # In CI it runs on what the other stages leave of the cores, which can be nothing for minutes.
    return values(run(*command, timeout=2400, SCT_CLOCK="monotonic", **env).stdout)


def main():
    heading("300 timers on simulated ranks: what reaches the root, and its memory")
    if not (shutil.which("smpicc") and have("mpi")):
        print("  skipped: this needs a build with MPI, and SimGrid's smpicc")
        return
    subprocess.run(["make", "-s", "tests/bench/scale"], cwd=BUILD, check=True)
    reports = [
        ("reduced JSON", "json", "reduce_all", check_json),
        ("with stacks", "json", "reduce_all", check_stacks),
        ("replay alone", "json", "reduce_all", check_replay),
        ("text", "file", "select_all", check_text),
        ("JSON", "json", "select_all", check_json),
    ]
    reports += [("HDF5", "hdf5", "select_all", check_hdf5)] * (have("hdf5") and have("cli"))
    print("  report         ranks  transfers  received (MB)  memory (MB)  network (ms)  file (MB)")
    for name, output, choice, check in reports:
        for ranks in map(int, os.environ.get("RANKS", "1024 4096").split()):
            with tempfile.TemporaryDirectory(prefix="sct-bench-") as folder:
                file = Path(folder) / "report"
                env = {"SCT_OUT": output, "SCT_PROC_CHOICE": choice, "SCT_FILENAME": file}
                env |= {"STACKS": 1} if check is check_stacks else {}
                env |= {"REPLAY": 1, "SCT_IDEAL_NETWORK": 1} if check is check_replay else {}
                cost = simulate(ranks, Path(folder), **env)
                check(file, expected(ranks))
                if check is check_replay:
                    cost["seconds"] = math.nan  # SimGrid makes each further poll take longer
                print(
                    f"  {name:<14}{ranks:>6}{cost['senders']:>11.0f}{cost['bytes'] / 1e6:>15.2f}"
                    f"{cost['memory'] / 1e6:>13.2f}{cost['seconds'] * 1e3:>14.2f}"
                    f"{file.stat().st_size / 1e6:>11.1f}",
                    flush=True,
                )
            if choice == "reduce_all" and cost["senders"] != math.ceil(math.log2(ranks)):
                sys.exit("a reduction must take log2 P rounds")


main()

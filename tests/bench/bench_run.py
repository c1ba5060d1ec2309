"""What sct run, sampling included, adds to the CPU time of a solver's loop.

A shared machine changes speed by several percent between one run and the next. So the solvers of a
round take short turns on one CPU, and so meet the same speeds.
Each is one rank that sends to itself, since a rank that waited for another would count the wait.
"""

import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack

from figures import HERE, heading, show
from harness import ENV, SCT, build, have

SECONDS = float(os.environ.get("DURATION", "50"))
LEAST_ROUNDS = 6  # fewer have no 95% interval
BLOCKS = 15  # in a round
TURNS = 4  # in a block, which is long enough to hold two samples
STEPS = 50  # in a turn
PLANTED = 2
# What comes before the solver, and its percent of extra steps.
WAYS = {
    "plain": ((), 0),
    "control": ((), 0),
    "planted": ((), PLANTED),
    "sampled": (("SCT_SAMPLE=1", SCT, "run"), 0),
    "unsampled": (("SCT_SAMPLE=0", SCT, "run"), 0),
    "unlogged": (("SCT_SAMPLE=1", "SCT_IDEAL_NETWORK=0", SCT, "run"), 0),
    # With this, malloc writes to all that it hands out.
    "mapped": (("SCT_SAMPLE=1", "MALLOC_PERTURB_=1", SCT, "run"), 0),
}
# Other tools, each of which runs beside ours if its variable names its installation.
PEERS = {}
if perf := os.environ.get("PERF"):
    RECORD = (f"{perf}/bin/perf", "record", "-qNB", "-o", "perf.data", "--call-graph", "dwarf")
    PEERS["perf record with stacks, at 250 Hz"] = ((*RECORD, "-F", 250, "--"), 0)
    PEERS["perf record with stacks, at its own rate"] = ((*RECORD, "--"), 0)
if mpip := os.environ.get("MPIP"):
    PEERS["mpiP"] = ((f"LD_PRELOAD={mpip}/lib/libmpiP.so",), 0)
WAYS.update(PEERS)
ALONE = {
    "OMP_NUM_THREADS": "1",
    "OMPI_MCA_mpi_yield_when_idle": "0",
    "OMPI_MCA_ess_singleton_isolated": "1",
}


def start(solver, way, stack):
    before, _ = WAYS[way]
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="sct-bench-"))
    command = ["timeout", "-k", "2", "60", "env", *before, solver]
    process = subprocess.Popen(
        list(map(str, command)),
        env={**ENV, **ALONE, "TMPDIR": folder},
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    return stack.enter_context(process)


def take_turn(way, process):
    _, extra = WAYS[way]
    print(STEPS * (100 + extra) // 100, file=process.stdin, flush=True)
    # A tool may print its banner among the answers.
    for line in process.stdout:
        if line.startswith("seconds "):
            return float(line.split()[1])
    raise SystemExit(f"The {way} solver failed:\n{process.stderr.read()}")


def one_block(running):
    """The turns come in a random order, so that a drift of the machine favours no way."""
    seconds = dict.fromkeys(WAYS, 0)
    for _ in range(TURNS):
        for way in random.sample(list(WAYS), len(WAYS)):
            seconds[way] += take_turn(way, running[way])
    return seconds


def one_round(solver):
    """New processes, so that no way keeps a lucky place in memory."""
    with ExitStack() as stack:
        running = {way: start(solver, way, stack) for way in random.sample(list(WAYS), len(WAYS))}
        one_block(running)  # waits until all have started, and warms them up
        blocks = [one_block(running) for _ in range(BLOCKS)]
        for process in running.values():
            process.stdin.close()
        reports = {way: process.stderr.read() for way, process in running.items()}
    if "MPI" not in reports["sampled"]:
        raise SystemExit(f"sct run did not measure the solver:\n{reports['sampled']}")
    return blocks


def added(rounds, way):
    """The median percent, and the 95% interval of the sign test, which suits any noise.
    The blocks of a round share their processes, so each round counts as one observation."""
    costs = sorted(
        statistics.median(100 * (seconds[way] / seconds["plain"] - 1) for seconds in blocks)
        for blocks in rounds
    )
    outside = max(0, math.floor(len(costs) / 2 - 0.98 * math.sqrt(len(costs)) - 0.5))
    return statistics.median(costs), costs[outside], costs[-1 - outside]


def show_check(name, figure, expected):
    median, low, high = figure
    resolved = expected - 1 < low and high < expected + 1
    verdict = f"{'within' if resolved else 'NOT WITHIN'} 1 of {expected}"
    show(name, median, "%", remark=f"95% interval {low:.2f} to {high:.2f}, {verdict}")
    return resolved


def show_cost(name, figure, trusted):
    median, low, high = figure
    doubt = "" if trusted and not low <= 1 <= high else ", which leaves 1% open: raise DURATION"
    show(name, median, "%", 1, f"95% interval {low:.2f} to {high:.2f}{doubt}")


def show_beside(name, figure):
    median, low, high = figure
    show(name, median, "%", remark=f"95% interval {low:.2f} to {high:.2f}")


def main():
    solver = build(HERE / "solver.c", "-O2", openmp=True, libs=())
    floor = build(HERE / "solver_floor.c", "-O2", "-shared", "-fPIC", libs=())
    WAYS["floor"] = ((f"LD_PRELOAD={floor}",), 0)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rounds, end = [], time.monotonic() + SECONDS
    while len(rounds) < LEAST_ROUNDS or time.monotonic() < end:
        rounds.append(one_round(solver))
    heading(f"CPU time of a solver's loop, in {len(rounds)} rounds of turns on one CPU")
    block = statistics.median(seconds["plain"] for blocks in rounds for seconds in blocks)
    show("a step", 1e6 * block / (TURNS * STEPS), "us")
    control = show_check("added by nothing", added(rounds, "control"), 0)
    planted = show_check(f"added by {PLANTED}% more steps", added(rounds, "planted"), PLANTED)
    show_cost("added by sct run", added(rounds, "sampled"), control and planted)
    show_beside("the same with SCT_SAMPLE=0", added(rounds, "unsampled"))
    show_beside("the same once the log's pages are mapped", added(rounds, "mapped"))
    show_beside("the same with no log", added(rounds, "unlogged"))
    show_beside("floor: counter reads and an empty signal", added(rounds, "floor"))
    for peer in PEERS:
        show_beside(f"by {peer}", added(rounds, peer))


if all(map(have, ("intercept", "cli", "mpi", "openmp"))):
    main()

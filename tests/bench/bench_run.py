"""What all of sct run costs a solver, with its confidence interval."""

import math
import os
import random
import statistics

from figures import HERE, heading, run, show
from harness import SCT, build, have

ROUNDS = int(os.environ.get("ROUNDS", "60"))
RANKS = int(os.environ.get("RANKS", "2"))
WAYS = {
    "alone": ((), {}),
    "sct run": ((SCT, "run"), {"SCT_SAMPLE": 1}),
    "sct run with SCT_SAMPLE=0": ((SCT, "run"), {"SCT_SAMPLE": 0}),
}
BOUND = {
    "OMP_NUM_THREADS": 1,
    "OMPI_MCA_mpi_yield_when_idle": 0,
    "OMPI_MCA_hwloc_base_binding_policy": "core",
}


def one_round(program):
    """In a random order, so that a drift of the machine favours none."""
    return {
        way: float(run(*before, program, ranks=RANKS, **BOUND, **variables).stdout)
        for way, (before, variables) in random.sample(list(WAYS.items()), len(WAYS))
    }


def median_interval(values):
    """The 95% interval of the sign test, which assumes nothing about the noise."""
    values = sorted(values)
    outside = max(0, math.floor(len(values) / 2 - 0.98 * math.sqrt(len(values)) - 0.5))
    return values[outside], values[-1 - outside]


if all(map(have, ("intercept", "cli", "mpi", "openmp"))):
    heading(f"A solver on {RANKS} ranks, in {ROUNDS} rounds of interleaved runs")
    solver = build(HERE / "solver.c", "-O2", openmp=True, libs=())
    rounds = [one_round(solver) for _ in range(ROUNDS)]
    for way in list(WAYS)[1:]:
        costs = [100 * (seconds[way] / seconds["alone"] - 1) for seconds in rounds]
        low, high = median_interval(costs)
        doubt = ", too wide to resolve 1%: raise ROUNDS" if high - low > 1 else ""
        remark = f"95% interval {low:.2f} to {high:.2f}{doubt}"
        show(f"added by {way}", statistics.median(costs), "%", 1, remark)

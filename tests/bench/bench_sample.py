"""What one sample costs with its call stack: the kernel's signal, the walk and the tallies."""

import statistics

from figures import heading, run, show, values
from harness import BUILD

ROUNDS = 7


def costs_of_a_sample():
    """In us. The kernel's ticks interrupt the loop in any case, and are taken off."""
    program = BUILD / "tests/bench/sample_cost"
    alone, sampled = (values(run(program, SCT_SAMPLE=on).stdout) for on in (0, 1))
    added = sampled["interrupted"] - alone["interrupted"]
    return [ns / 1000 / sampled["samples"] for ns in (sampled["in_samples"], added)]


def main():
    heading("The mean cost of a sample, 20 frames deep and with cold caches")
    own, whole = zip(*(costs_of_a_sample() for _ in range(ROUNDS)), strict=True)
    for name, costs, limit in (("in libsct", own, 10), ("with the kernel's signal", whole, None)):
        show(name, statistics.median(costs), "us", limit, f"{min(costs):.1f} to {max(costs):.1f}")


main()

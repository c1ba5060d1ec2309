"""What sct run adds to MPI calls and to parallel regions.

While another guest runs on the same core, these cost several times as much, and the counter reads
do not. So a figure is from the least disturbed process, and the median of all stands beside it.
"""

import statistics
import subprocess

from figures import HERE, allowed, heading, run, show
from harness import SCT, SOURCE, build, have

PROCESSES = 21
# Each rank or thread has a core of its own here, and may spin as it does in production.
SPINNING = {
    "OMPI_MCA_mpi_yield_when_idle": 0,
    "OMP_WAIT_POLICY": "active",
    "OMPI_MCA_hwloc_base_binding_policy": "core",
}
CALLS = {
    "exchange": "8-byte exchange of three calls",
    "floor": "floor: the same with only counter reads",
    "allreduce": "MPI_Allreduce",
    "nobody": "MPI_Send to MPI_PROC_NULL",
}
# The exchanges that come first, the settings, and the limit for an exchange. Only the first window
# writes to new pages. With MALLOC_PERTURB_ they are mapped beforehand, as later windows find them.
STATES_OF_THE_LOG = {
    "between the windows of the log": (1_000_000, {}, 3.5),
    "inside a window": (0, {"MALLOC_PERTURB_": 1}, 5),
    "while the log first fills its 8 MB": (0, {}, None),
    "with no log": (0, {"SCT_IDEAL_NETWORK": 0}, None),
}


def several_runs(*command, **options):
    """For each process, the two numbers after each name that it prints."""
    for _ in range(PROCESSES):
        lines = run(SCT, "run", *command, SCT_EVENTCOUNTERS=0, **options).stdout.splitlines()
        yield {name: (float(a), float(b)) for name, a, b in map(str.split, lines)}


def mpi_calls():
    program = build(HERE / "mpi_calls.c", "-O2", f"-I{SOURCE}/src", libs=())
    for state, (before, env, most) in STATES_OF_THE_LOG.items():
        heading(f"What MPI calls on 2 ranks gain, against two counter reads: {state}")
        runs = list(several_runs(program, before, ranks=2, **SPINNING, **env))
        reads = statistics.median(one["reads"][1] for one in runs)
        for name, label in CALLS.items():
            bare, added = min((one[name] for one in runs), key=sum)
            usual = statistics.median(one[name][1] for one in runs) / reads
            remark = f"{added:.0f} ns more than {bare:.0f} ns; median {usual:.2f}"
            show(label, added / reads, "x", allowed(most) if name == "exchange" else None, remark)


def openmp_region():
    heading("An empty parallel region on 2 threads, over a bare one")
    program = build(HERE / "openmp_region.c", "-O2", openmp=True, libs=())
    for name, env in (("spinning", SPINNING), ("sleeping", {})):
        try:
            runs = list(several_runs(program, **env))
        except subprocess.CalledProcessError as failure:
            if failure.returncode != 77:
                raise
            print("  skipped: the compiler's OpenMP runtime is not libgomp")
            return
        for line, label, most in (
            ("region", f"threads that wait by {name}", allowed(1.15)),
            ("floor", "floor: a wrapper that only passes it on", None),
        ):
            bare, wrapped = min((one[line] for one in runs), key=sum)
            usual = statistics.median(one[line][1] / one[line][0] for one in runs)
            remark = f"{wrapped:.0f} ns against {bare:.0f} ns; median {usual:.2f}"
            show(label, wrapped / bare, "x", most, remark)


if have("intercept") and have("cli"):
    if have("mpi"):
        mpi_calls()
    if have("openmp"):
        openmp_region()

"""What libsct-intercept adds to MPI calls, to parallel regions and to the example solver."""

import json
import statistics
import tempfile
from pathlib import Path

from figures import HERE, heading, run, show
from harness import BUILD, SCT, SOURCE, build, have

# Each rank or thread has a core of its own here, and may spin as it does in production.
SPINNING = {
    "OMPI_MCA_mpi_yield_when_idle": 0,
    "OMP_WAIT_POLICY": "active",
    "OMPI_MCA_hwloc_base_binding_policy": "core",
}
NO_EVENTS = {"SCT_EVENTCOUNTERS": 0}


def mpi_calls():
    heading("Wrapped MPI calls on 2 ranks")
    program = build(
        HERE / "mpi_calls.c", "-O2", f"-I{SOURCE}/src", libs=("-lsct-intercept", "-lsct")
    )
    for ideal in ({}, {"SCT_IDEAL_NETWORK": 1}):
        for line in run(program, ranks=2, **SPINNING, **ideal).stdout.splitlines():
            print(f"  {line}")


def openmp_region():
    heading("An empty parallel region on 2 threads, under sct run")
    program = build(HERE / "openmp_region.c", "-O2", openmp=True, libs=())
    for name, env in (("spinning", SPINNING), ("sleeping", {})):
        runs = [
            [
                float(run(*before, program, **env, **NO_EVENTS).stdout)
                for before in ((), (SCT, "run"))
            ]
            for _ in range(11)
        ]
        bare, wrapped = map(statistics.median, zip(*runs))
        show(
            f"threads that wait by {name}",
            wrapped / bare,
            "x",
            1.1,
            f"{wrapped:.0f} ns against {bare:.0f} ns",
        )


def solver_seconds(*before):
    with tempfile.TemporaryDirectory(prefix="sct-bench-") as folder:
        file = Path(folder) / "heat.json"
        run(
            *before,
            BUILD / "examples/heat",
            ranks=2,
            OMP_NUM_THREADS=1,
            SCT_OUT="json",
            SCT_FILENAME=file,
            **SPINNING,
        )
        timers = json.loads(file.read_text())["timers"]
    return next(timer["time"]["max"] for timer in timers if timer["path"][-1] == "total")


def solver():
    heading("The example solver on 2 ranks, in 21 alternating runs")
    pairs = [(solver_seconds(), solver_seconds(SCT, "run")) for _ in range(21)]
    low, median, high = statistics.quantiles(wrapped / bare for bare, wrapped in pairs)
    show(
        "under sct run: the median ratio", median, "x", 1.01, f"quartiles {low:.3f} and {high:.3f}"
    )


if have("intercept") and have("cli"):
    if have("mpi"):
        mpi_calls()
    if have("openmp"):
        openmp_region()
    if have("mpi") and have("openmp"):
        solver()

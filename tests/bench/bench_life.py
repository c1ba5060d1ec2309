"""What sct run adds to the start and end of threads and jobs, and to their memory."""

import os
import statistics
import time

from figures import HERE, heading, run, show, values
from harness import SCT, build, have

KIB = 1 << 10
WAYS = ((), (SCT, "run"))


def in_turns(measure, turns):
    """The medians of each of its figures, alone and under sct run."""
    runs = [[measure(before) for before in WAYS] for _ in range(turns)]
    return [
        {name: statistics.median(one[name] for one in way) for name in way[0]} for way in zip(*runs)
    ]


def churn(program):
    heading("Starting and ending a thread, under sct run against alone")
    everywhere = os.sched_getaffinity(0)
    # Waking another core can take longer than all the rest, which would hide our part.
    for label, cores in (("on one core", {max(everywhere)}), ("on any core", everywhere)):
        os.sched_setaffinity(0, cores)
        alone, wrapped = (
            1e6 * way["thread"]
            for way in in_turns(lambda before: values(run(*before, program, "churn").stdout), 9)
        )
        show(label, wrapped / alone, "x", 2, f"{wrapped:.1f} us against {alone:.1f} us")


def added_memory(program, threads):
    alone, wrapped = in_turns(
        lambda before: values(run(*before, program, "threads", threads).stdout), 3
    )
    return (wrapped["memory"] - alone["memory"]) / KIB


def thread_memory(program):
    heading("The memory that sct run adds")
    one, many = added_memory(program, 1), added_memory(program, 33)
    show("to a process", one, "KiB")
    show("to each further thread", (many - one) / 32, "KiB")


def job(program, ranks):
    def measure(before):
        start = time.monotonic()
        output = run(*before, program, "job", ranks=ranks).stdout
        return {"seconds": time.monotonic() - start, **values(output)}

    heading(f"What sct run adds to a job of {ranks} ranks that each work for 20 ms")
    alone, wrapped = in_turns(measure, 11 if ranks == 2 else 5)
    remark = f"{wrapped['seconds']:.3f} s against {alone['seconds']:.3f} s"
    show("from start to end", 1e3 * (wrapped["seconds"] - alone["seconds"]), "ms", remark=remark)
    show("a rank's memory before the report", (wrapped["memory"] - alone["memory"]) / KIB, "KiB")


def main():
    program = build(HERE / "life.c", "-O2", openmp=have("openmp"), libs=())
    churn(program)
    if have("openmp"):
        thread_memory(program)
    for ranks in (2, 64) if have("mpi") else ():
        job(build(HERE / "life.c", "-O2", "-DWITH_MPI", libs=()), ranks)


if have("intercept") and have("cli"):
    main()

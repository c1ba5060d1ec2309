"""Start-up, memory, the clock's accuracy, and how reports grow."""

from figures import HERE, heading, run, show, values
from harness import build, have

MIB = 1 << 20


def report(program, timers, ranks=0, **env):
    runs = [values(run(program, "report", timers, ranks=ranks, **env).stderr) for _ in range(3)]
    return {name: min(each[name] for each in runs) for name in runs[0]}


def main():
    costs = build(HERE / "costs.c", "-O2", openmp=have("openmp"))
    heading("Start-up, memory and accuracy")
    init = min(values(run(costs, "init").stdout)["init"] for _ in range(5))
    show("sct_init", 1e3 * init, "ms", 2)
    memory = values(run(costs, "memory").stdout)
    show("a used timer, per thread", memory["timer"], "bytes")
    show("an unused context", memory["context"], "bytes")
    drift = min(abs(values(run(costs, "drift").stdout)["drift"]) for _ in range(3))
    show("difference from CLOCK_MONOTONIC over 1 s", 100 * drift, "%", 0.01)

    heading("Reports of one process: 10,000 timers on 2 threads, against 1,000")
    for output in ["stdout", "summary", "json", "csv", "html", "cubex"] + ["hdf5"] * have("hdf5"):
        small, large = (
            report(costs, timers, SCT_OUT=output, SCT_NESTEDTIMERS=1) for timers in (1000, 10000)
        )
        show(output, large["report"] / small["report"], "x", 15, f"{1e3 * large['report']:.0f} ms")

    if have("openmp"):
        heading("1,000 timers on 256 threads, against 26")
        for name, env in (
            ("every thread", {}),
            ("threads reduced", {"SCT_THREAD_CHOICE": "reduce_all"}),
        ):
            small, large = (
                report(costs, 1000, OMP_NUM_THREADS=threads, **env) for threads in (26, 256)
            )
            remark = f"{1e3 * large['report']:.0f} ms, {large['memory'] / MIB:.0f} MiB"
            show(name, large["report"] / small["report"], "x", 15, remark)

    if have("mpi"):
        heading("A report reduced over ranks")
        with_mpi = build(HERE / "costs.c", "-O2", "-DWITH_MPI")
        small, large = (
            report(with_mpi, timers, 2, SCT_PROC_CHOICE="reduce_all") for timers in (2000, 20000)
        )
        show(
            "20,000 timers against 2,000, on 2 ranks",
            large["report"] / small["report"],
            "x",
            15,
            f"{1e3 * large['report']:.0f} ms",
        )
        for ranks in (2, 8, 32):
            memory = report(with_mpi, 2000, ranks, SCT_PROC_CHOICE="reduce_all")["memory"]
            show(f"the root's memory: 2,000 timers, {ranks} ranks", memory / MIB, "MiB")


main()

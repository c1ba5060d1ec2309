"""The start/stop pair. With GPTL=PREFIX in the environment, that installation runs beside ours."""

import os
import subprocess
import tempfile
from collections import defaultdict

from figures import HERE, heading, run, show
from harness import BUILD, build, have, setting

PROCESSES = 5


def ratios(program, *arguments, **env):
    """For each contender its worst thread, in the least disturbed of several processes."""
    found = defaultdict(list)
    for _ in range(PROCESSES):
        worst = {}
        for line in run(program, *arguments, SCT_CALLSTATS=1, **env).stdout.splitlines():
            name, own, bare = line.split()
            result = (float(own) / float(bare), float(own), float(bare))
            worst[name] = max(worst.get(name, result), result)
        for name, result in worst.items():
            found[name].append(result)
    # Not the lowest ratio, which would be that of a process whose reference ran slow.
    return {name: min(each, key=lambda one: one[1] + one[2]) for name, each in found.items()}


def show_pair(name, result, most=None):
    ratio, own, reference = result
    show(name, round(ratio, 3), "x", most, f"{own:.1f} ns against {reference:.1f} ns")


def floor():
    return str(build(HERE / "floor.c", "-O2", "-shared", "-fPIC", "-fno-plt", libs=()))


def build_pair(folder):
    flags, libs = ["-O2"], ["-lsct", floor()]
    if have("fortran"):
        source = HERE / "pair_fortran.f90"
        subprocess.run(
            [*setting("fc"), *flags, f"-I{BUILD}/src", "-c", source], cwd=folder, check=True
        )
        flags += ["-DWITH_FORTRAN", f"{folder}/pair_fortran.o"]
    if gptl := os.environ.get("GPTL"):
        flags += ["-DWITH_GPTL", f"-I{gptl}/include"]
        libs += [f"-L{gptl}/lib", f"-Wl,-rpath,{gptl}/lib", "-lgptl"]
    return build(HERE / "pair.c", *flags, openmp=have("openmp"), libs=tuple(libs))


def show_layout(title, results, most):
    heading(title)
    labels = {"main": "main thread", "team": "slowest thread of a team", "fortran": "Fortran"}
    for name, label in labels.items():
        if name in results:
            show_pair(label, results[name], most)
    if "gptl" in results:
        show_pair("GPTL's handle calls", results["gptl"])


def show_events():
    heading("A pair that reads an event, against two PAPI_read calls")
    program = build(
        HERE / "pair.c",
        "-O2",
        "-DWITH_PAPI",
        *setting("papi_cflags"),
        libs=("-lsct", floor(), *setting("papi_libs")),
    )
    for event in ("PAPI_TOT_INS", "perf::TASK-CLOCK:u=1"):
        try:
            show_pair(event, ratios(program, 256, "warm", SCT_EVENT_LIST=event)["events"], 1.1)
        except subprocess.CalledProcessError:
            print(f"  {event} is skipped: this PAPI cannot count it here")


def main():
    with tempfile.TemporaryDirectory() as folder:
        pair = build_pair(folder)
    title = "A pair against two bare counter reads"
    warm = ratios(pair, 256, "warm")
    show_layout(f"{title}: 256 timers", warm, 1.1)
    show_pair("floor: two calls that only read the counter", warm["calls"])
    show_pair("floor: the same, and omp_get_level", warm["query"])
    show_layout("The same with nesting", ratios(pair, 256, "warm", SCT_NESTEDTIMERS=1), 1.2)
    show_layout("4,096 timers", ratios(pair, 4096, "warm"), None)
    cold = ratios(pair, 4096, "cold")
    del cold["team"]
    show_layout("4,096 timers in random order, with cold caches", cold, None)
    heading("Other settings, on the main thread")
    for variable, value in (
        ("SCT_CLOCK", "tsc-ordered"),
        ("SCT_CLOCK", "monotonic"),
        ("SCT_ENABLE", 0),
    ):
        show_pair(f"{variable}={value}", ratios(pair, 256, "warm", **{variable: value})["main"])
    if have("papi"):
        show_events()


main()

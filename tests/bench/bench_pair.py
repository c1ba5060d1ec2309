"""The start/stop pair. With GPTL=PREFIX in the environment, that installation runs beside ours."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict

from figures import HERE, allowed, heading, run, show
from harness import BUILD, SCT, build, have, setting

PROCESSES = 5
OTHER_USES = (
    ("counted", "on a thread that has called sct_count", 1.05),
    ("scope", "SCT_SCOPE", 1.25),
    ("literal", "sct_timer with a literal, at start and stop", 1.25),
    ("team_literal", "the same, slowest thread of a team", 1.25),
    ("buffer", "sct_timer with 256 names in buffers", 1.25),
    ("fortran_name", "by name in Fortran", 1.25),
    ("counting", "a pair that holds one sct_count", None),
)


def ratios(program, *arguments, **env):
    """For each contender its worst thread, in the least disturbed of several processes."""
    found = defaultdict(list)
    for _ in range(PROCESSES):
        worst = {}
        output = run(program, *arguments, SCT_CALLSTATS=1, **env).stdout
        # Under sct run, a summary follows.
        for name, own, bare in re.findall(r"^(\w+) ([\d.]+) ([\d.]+)$", output, re.M):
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


def build_with_gptl(source, flags, libs):
    if gptl := os.environ.get("GPTL"):
        flags = [*flags, "-DWITH_GPTL", f"-I{gptl}/include"]
        libs = [*libs, f"-L{gptl}/lib", f"-Wl,-rpath,{gptl}/lib", "-lgptl"]
    return build(HERE / source, *flags, openmp=have("openmp"), libs=tuple(libs))


def build_pair(folder, *first_libs):
    flags, libs = ["-O2"], [*first_libs, "-lsct", floor()]
    if have("fortran"):
        source = HERE / "pair_fortran.f90"
        subprocess.run(
            [*setting("fc"), *flags, f"-I{BUILD}/src", "-c", source], cwd=folder, check=True
        )
        flags += ["-DWITH_FORTRAN", f"{folder}/pair_fortran.o"]
    return build_with_gptl("pair.c", flags, libs)


def show_layout(title, results, most):
    heading(title)
    labels = {"main": "main thread", "team": "slowest thread of a team", "fortran": "Fortran"}
    for name, label in labels.items():
        if name in results:
            show_pair(label, results[name], allowed(most))
    if "gptl" in results:
        show_pair("GPTL's handle calls", results["gptl"])


def show_real_call(label, results, name="sct", most=None):
    ratio, own, reference = results[name]
    remark = f"{own:.1f} ns against {reference:.1f} ns; median {results[f'{name}_usual'][0]:.2f}"
    show(label, round(ratio, 3), "x", allowed(most), remark)


def show_real_calls():
    heading("What a pair adds to a call of 6 us, against two bare counter reads")
    program = build_with_gptl("real_call.c", ["-O2"], ["-lsct", floor()])
    alone = ratios(program)
    show_real_call("with its history", alone, most=1.6)
    if have("intercept") and have("cli"):
        under_run = ratios(SCT, "run", program, SCT_EVENTCOUNTERS=0)
        show_real_call("under sct run", under_run, most=1.8)
    if have("intercept") and have("cli") and have("mpi"):
        with_mpi = build(HERE / "real_call.c", "-O2", "-DWITH_MPI", libs=("-lsct", floor()))
        # With MALLOC_PERTURB_ the log's pages are mapped, as for every window but the first.
        logged = ratios(SCT, "run", with_mpi, SCT_EVENTCOUNTERS=0, MALLOC_PERTURB_=1)
        show_real_call("under sct run, inside a window of the log", logged, most=1.8)
    show_real_call("floor: two calls that only read the counter", alone, "floor")
    if "gptl" in alone:
        show_real_call("GPTL's handle calls", alone, "gptl")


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
    show_real_calls()
    with tempfile.TemporaryDirectory() as folder:
        pair = build_pair(folder)
        linked = have("intercept") and build_pair(folder, "-Wl,--no-as-needed", "-lsct-intercept")
    title = "A pair against two bare counter reads"
    warm = ratios(pair, 256, "all")
    show_layout(f"{title}: 256 timers", warm, 1.05)
    show_pair("floor: two calls that only read the counter", warm["calls"])
    show_pair("floor: the same, and omp_get_level", warm["query"])
    heading("Names and counts")
    for name, label, most in OTHER_USES:
        if name in warm:
            show_pair(label, warm[name], allowed(most))
    show_layout("With nesting", ratios(pair, 256, "warm", SCT_NESTEDTIMERS=1), 1.05)
    if linked:
        show_layout("With libsct-intercept linked", ratios(linked, 256, "warm"), 1.05)
    if linked and have("cli"):
        under_run = ratios(SCT, "run", pair, 256, "warm", SCT_EVENTCOUNTERS=0)
        show_layout("Under sct run, with no events", under_run, 1.05)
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

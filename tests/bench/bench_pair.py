"""The start/stop pair. With GPTL=PREFIX in the environment, that installation runs beside ours."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from figures import HERE, heading, run, show
from harness import BUILD, SCT, build, have, setting

PROCESSES = 5
# Intel's processors run no other work in the shadow of rdtsc, which adds this much to any pair.
ALLOWANCE = 0.13 if "GenuineIntel" in Path("/proc/cpuinfo").read_text() else 0
OTHER_USES = (
    ("counted", "on a thread that has called sct_count", 1.15),
    ("scope", "SCT_SCOPE", 1.25),
    ("literal", "sct_timer with a literal, at start and stop", 1.25),
    ("team_literal", "the same, slowest thread of a team", 1.25),
    ("buffer", "sct_timer with 256 names in buffers", 1.25),
    ("fortran_name", "by name in Fortran", 1.6),
    ("counting", "a pair that holds one sct_count", None),
    ("long", "what a pair adds to a call of 6 us", None),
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


def target(on_amd):
    return on_amd and round(on_amd + ALLOWANCE, 2)


def floor():
    return str(build(HERE / "floor.c", "-O2", "-shared", "-fPIC", "-fno-plt", libs=()))


def build_pair(folder, *first_libs):
    flags, libs = ["-O2"], [*first_libs, "-lsct", floor()]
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
            show_pair(label, results[name], target(most))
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
        linked = have("intercept") and build_pair(folder, "-Wl,--no-as-needed", "-lsct-intercept")
    title = "A pair against two bare counter reads"
    warm = ratios(pair, 256, "all")
    show_layout(f"{title}: 256 timers", warm, 1.05)
    show_pair("floor: two calls that only read the counter", warm["calls"])
    show_pair("floor: the same, and omp_get_level", warm["query"])
    heading("Names, counts and long calls")
    for name, label, most in OTHER_USES:
        if name in warm:
            show_pair(label, warm[name], target(most))
    show_layout("With nesting", ratios(pair, 256, "warm", SCT_NESTEDTIMERS=1), 1.1)
    if linked:
        show_layout("With libsct-intercept linked", ratios(linked, 256, "warm"), 1.15)
    if linked and have("cli"):
        under_run = ratios(SCT, "run", pair, 256, "warm", SCT_EVENTCOUNTERS=0)
        show_layout("Under sct run, with no events", under_run, 1.15)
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

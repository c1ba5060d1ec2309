"""What measuring GPU time adds to a launch, on the stand-in for CUPTI and on a real device."""

import subprocess
import unittest

from figures import HERE, heading, run, show, values
from gpu_programs import NO_DEVICE, build_cuda, cupti_options, header_flags, stand_in
from harness import build, have


def best(*command, **variables):
    runs = [values(run(*command, SCT_OUT="json", **variables).stdout) for _ in range(3)]
    return {name: min(figures[name] for figures in runs) for name in runs[0]}


def on_the_stand_in():
    heading("GPU launches, on the stand-in for CUPTI")
    program = build(HERE / "gpu_launches.c", "-O2", *header_flags(), libs=("-lsct", *stand_in()))
    bare = best(program, 1000000, "bare")
    short, long = (best(program, launches, SCT_GPU=1) for launches in (1000000, 5000000))
    added = {name: short[name] - bare[name] for name in bare}
    show("added to a launch", added["thread"], "ns", 500)
    show("accounting for it, on CUPTI's thread", added["process"] - added["thread"], "ns")
    show("peak memory added, 1 million launches", added["peak"] / 1024, "MiB")
    show("peak memory added, 5 million launches", (long["peak"] - bare["peak"]) / 1024, "MiB")


def on_a_device():
    heading("GPU launches, on a real device")
    program = build_cuda(HERE / "gpu_launches.cu", *cupti_options())
    try:
        alone = best(program)
    except subprocess.CalledProcessError as error:
        if error.returncode != NO_DEVICE:
            raise
        raise unittest.SkipTest(f"no GPU: {error.stdout.strip()}") from None
    bare, measured = best(program, "bare"), best(program, SCT_GPU=1)
    show("a launch alone", alone["launch"], "ns")
    show("added by CUPTI's records", bare["launch"] - alone["launch"], "ns")
    show("added beyond them", measured["launch"] - bare["launch"], "ns", 500)
    show("slowdown of 50 us kernels", 100 * (measured["kernel"] / alone["kernel"] - 1), "%", 2)


if have("cuda"):
    for part in (on_the_stand_in, on_a_device):
        try:
            part()
        except unittest.SkipTest as reason:
            print(f"  skipped: {reason}")

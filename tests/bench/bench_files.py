"""The writers on large made-up jobs, and snapshots."""

from figures import heading, run
from harness import BUILD, have

for title, program, built in (
    ("HTML and Cube files of 300 timers", "large_report", True),
    ("HDF5 files", "hdf5", have("hdf5")),
    ("Snapshots", "snapshots", have("cli")),
):
    if built:
        heading(title)
        for line in run(BUILD / "tests/bench" / program).stdout.splitlines():
            print(f"  {line}")

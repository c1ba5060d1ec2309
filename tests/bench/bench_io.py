"""What libsct-intercept adds to a call on a file."""

from figures import HERE, heading, run, show
from harness import SCT, build, have

if have("intercept") and have("cli"):
    heading("Wrapped file I/O, under sct run")
    program = build(HERE / "io_calls.c", "-O2", libs=())
    bare, wrapped = (
        map(float, run(*before, program).stdout.split()) for before in ((), (SCT, "run"))
    )
    for name, alone, measured in zip(("pread", "fwrite"), bare, wrapped):
        show(f"added to {name}", measured - alone, "ns", 60, f"{alone:.0f} ns alone")

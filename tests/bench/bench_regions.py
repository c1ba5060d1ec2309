"""What sct run adds to a region of DR_HOOK."""

from figures import HERE, heading, run, show, values
from harness import SCT, build, have

CASES = {
    "tiny": "too short, and only counted",
    "timed": "around 2 us",
    "deep": "30 levels around 2 us",
    "callers": "with four callers in turn",
    "model": "10,000 names in turn, 30 levels",
}


if have("intercept") and have("cli"):
    heading("Added to a region, under sct run")
    library = build(HERE / "regions.c", "-O2", "-DLIBRARY", "-shared", "-fPIC", libs=())
    program = build(HERE / "regions.c", "-O2", libs=(str(library),))
    alone, measured = (values(run(*before, program).stdout) for before in ((), (SCT, "run")))
    for case, label in CASES.items():
        show(label, measured[case] - alone[case], "ns", 60)

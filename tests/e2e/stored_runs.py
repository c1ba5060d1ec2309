"""The reports of the stored runs in tests/fixtures. As a script, it renews the expected ones."""

import re
import shutil
import subprocess

from harness import ENV, SCT, SOURCE, runnable

FIXTURES = SOURCE / "tests/fixtures"
EXPECTED = FIXTURES / "expected"

PROFILES = {
    "coupled": "coupled-v1/profile.json",
    "gpu": "gpu-v1/profile.json",
    "heat": "runs/heat-uneven.json",
    "lammps": "runs/lammps.json",
}
VIEWS = {
    "summary.txt": "summary",
    "classic.txt": "classic",
    "page.json": "html",
    "profile.json": "json",
    "timers.csv": "csv",
    "operations.csv": "operations-csv",
}
DIFF = "diff runs/heat-2.json runs/heat-uneven.json"
SCALING = "scaling runs/heat-1.json runs/heat-2.json"

# The file in EXPECTED, and the arguments of sct.
REPORTS = {
    **{
        f"{run}/{file}": f"report {profile} -f {view}"
        for run, profile in PROFILES.items()
        for file, view in VIEWS.items()
    },
    "coupled/all.txt": f"report {PROFILES['coupled']} --all",
    "heat/all.txt": f"report {PROFILES['heat']} --all",
    "heat/replayed.txt": "report runs/heat-replayed.json --all",
    "heat/replayed-page.json": "report runs/heat-replayed.json -f html",
    "heat/summary.md": f"report {PROFILES['heat']} -f markdown",
    "heat/stacks.folded": f"report {PROFILES['heat']} -f folded",
    "gpu/tables.csv": f"report {PROFILES['gpu']} -f tables-csv",
    "coupled/perfetto.json": "report snapshots-v2 --job a6a4641f3cb6 -f perfetto",
    "heat/diff.txt": DIFF,
    "heat/diff.md": f"{DIFF} -f markdown",
    "heat/diff.json": f"{DIFF} -f json",
    "heat/scaling.txt": SCALING,
    "heat/scaling.csv": f"{SCALING} -f csv",
    "heat/scaling-page.json": f"{SCALING} -f html",
}


def report(arguments):
    """Of a page, only its data."""
    command = [*runnable(SCT), *arguments.split()]
    output = subprocess.check_output(command, cwd=FIXTURES, env=ENV | {"TZ": "UTC"}, timeout=60)
    if arguments.endswith("-f html"):
        return re.search(rb'(?s)<script id="data"[^>]*>\s*(.*?)\s*</script>', output)[1] + b"\n"
    return output


def renew():
    reports = {file: report(arguments) for file, arguments in REPORTS.items()}
    shutil.rmtree(EXPECTED, ignore_errors=True)
    for file, content in reports.items():
        (EXPECTED / file).parent.mkdir(parents=True, exist_ok=True)
        (EXPECTED / file).write_bytes(content)


if __name__ == "__main__":
    renew()

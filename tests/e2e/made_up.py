"""JSON profiles with known values, for the tests of the pages and of Cube files."""

import json
from collections import Counter, defaultdict

from harness import BUILD, runnable

LARGE_REPORT = runnable(BUILD / "tests/bench/large_report")

AWKWARD_NAMES = [
    "</script><script>document.title='run'</script>",
    "<!--<script>",
    "<img src=x onerror=\"document.title='run'\">",
    '"DATA" &amp; ]]> \\',
    "__proto__",
    "größe  熱 🔥",
]


def row(path, rank, time, thread=None, **more):
    """`path` is a list, or names joined by " > ". Without a thread it is the serial phase."""
    return {
        "context": "",
        "path": path.split(" > ") if isinstance(path, str) else path,
        "rank": rank,
        "thread": thread or 0,
        "phase": "serial" if thread is None else "parallel",
        "calls": 1,
        "time": time,
        **more,
    }


def timers_of(rows):
    grouped = defaultdict(list)
    for entry in rows:
        grouped[(entry["context"], *entry["path"])].append(entry)
    for (context, *path), entries in grouped.items():
        times = defaultdict(float)
        for entry in entries:
            times[entry["rank"]] = max(times[entry["rank"]], entry["time"])
        total = sum(times.values())
        time = {
            "min": min(times.values()),
            "max": max(times.values()),
            "sum": total,
            "mean": total / len(times),
            "min_rank": min(times, key=times.get),
            "max_rank": max(times, key=times.get),
        }
        calls = sum(entry["calls"] for entry in entries)
        counters = Counter()
        for entry in entries:
            counters.update(entry.get("counters", {}))
        sums = {"ranks": len(times), "calls": calls, "time": time, "counters": counters}
        yield {"context": context, "path": path, **sums}


def write(file, rows, reduced=False, inputs=None, **more):
    """`inputs` gives the inputs of the efficiencies, by the name of the timer."""
    timers = list(timers_of(rows))
    for timer in timers:
        if timer["path"][-1] in (inputs or {}):
            timer["efficiency"] = {"inputs": inputs[timer["path"][-1]]}
    run = {
        "program": "./model",
        "elapsed": max((entry["time"] for entry in rows), default=0),
        "ranks": 1 + max((entry["rank"] for entry in rows), default=0),
        "threads": 1 + max((entry["thread"] for entry in rows), default=0),
    }
    profile = {"format": "sct-profile", "version": 1, "run": run, "timers": timers, **more}
    ranks = defaultdict(set)
    for entry in rows:
        ranks[entry["context"]].add(entry["rank"])
    profile["contexts"] = [
        {
            "name": name,
            "size": len(own),
            "ranks": len(own),
            "first_rank": min(own),
            "last_rank": max(own),
            "thread_sum": len(own) * run["threads"],
        }
        for name, own in ranks.items()
    ]
    if not reduced:
        profile["rows"] = rows
    file.write_text(json.dumps(profile), encoding="utf-8")
    return file.name


def model():
    """3 ranks of 2 threads. In "radiation", thread 1 of rank 2 takes 6 s and the others 1.2 s."""
    rows = []
    for rank in range(3):
        rows += [
            row("total", rank, 10, counters={"PAPI_TOT_INS": 3000, "PAPI_TOT_CYC": 2000}),
            row("total > physics", rank, 7, calls=5, counters={"PAPI_TOT_INS": 1000}),
            row("total > physics > radiation", rank, 1.2, 0, calls=20),
            row("total > physics > radiation", rank, 6 if rank == 2 else 1.2, 1, calls=20),
            row("total > dynamics", rank, 2, calls=100),
        ]
    return [*rows, row("total > output", 0, 0.5, calls=2)]

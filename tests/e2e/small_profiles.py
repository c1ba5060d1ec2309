"""Profiles with only what the format requires, as a person or a script would write them."""

import json


def timer(path, time, *, context="model", ranks=1, mean=None, slowest=0, inputs=None, **more):
    mean = time if mean is None else mean
    times = {"min": 2 * mean - time, "mean": mean, "max": time, "sum": mean * ranks}
    entry = {
        "context": context,
        "path": path.split("/") if isinstance(path, str) else path,
        "ranks": ranks,
        "time": {**times, "max_rank": slowest},
        **more,
    }
    if inputs:
        entry["efficiency"] = {"inputs": {"elapsed": time, "cpus": ranks, **inputs}}
    return entry


def save(path, timers, *, attributes=None, ranks=1, **run):
    profile = {"format": "sct-profile", "version": 1, "run": {"ranks": ranks, **run}}
    if attributes:
        profile["attributes"] = attributes
    path.write_text(json.dumps({**profile, "timers": timers}), encoding="utf-8")
    return path.name

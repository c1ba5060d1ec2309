"""What the reports make of timers' histories and of progress. Most profiles are made up, so that
every figure is exact."""

import csv
import io
import json
import math
from collections import Counter

from harness import Case, build, have, main, needs
from machine import build_job, scripted
from small_profiles import timer

START, INTERVAL = 1_800_000_000, 1 / 16
STEPS = {
    "flat": [0.1] * 20,
    "warmup": [1.05] + [0.05] * 19,
    "spike": [0.05] * 13 + [1.05] + [0.05] * 6,
    "drift": [0.005 + 0.01 * step for step in range(20)],
}


def timer_with_calls(name, *ranks):
    """An entry of `timers`, for a list of calls per rank that follow each other without a gap."""
    count = math.ceil(max(map(sum, ranks)) / INTERVAL)
    times, counts, calls = [[0] * len(ranks) for _ in range(count)], [0] * count, []
    for rank, steps in enumerate(ranks):
        at = 0
        for number, seconds in enumerate(steps, 1):
            calls.append({"rank": rank, "call": number, "at": START + at, "seconds": seconds})
            for i in range(count):
                part = max(0, min(at + seconds, (i + 1) * INTERVAL) - max(at, i * INTERVAL))
                times[i][rank] += part
                counts[i] += part / seconds
            at += seconds
    calls.sort(key=lambda call: -call["seconds"])
    buckets = Counter(math.floor(16 * math.log2(call["seconds"] / 1e-9)) for call in calls)
    return timer(
        name,
        max(map(sum, ranks)),
        mean=sum(map(sum, ranks)) / len(ranks),
        ranks=len(ranks),
        calls=len(calls),
        call_times={
            "first": max(steps[0] for steps in ranks),
            "shortest": calls[-1]["seconds"],
            "shortest_rank": calls[-1]["rank"],
            "slowest": calls[:5],
            "buckets": {"index": list(buckets), "calls": list(buckets.values())},
        },
        series={
            "interval": INTERVAL,
            "start": START,
            "mean": [sum(each) / len(ranks) for each in times],
            "max": [max(each) for each in times],
            "max_rank": [each.index(max(each)) for each in times],
            "calls": counts,
        },
    )


def progress(unit, amount, elapsed):
    """Ten equal steps, of which the first takes half of the time."""
    first = {"first_amount": amount / 10, "first_elapsed": elapsed / 2}
    return [{"unit": unit, "steps": 10, "amount": amount, "elapsed": elapsed, **first}]


class MadeUp(Case):
    def save(self, timers, name="run.json", ranks=2, **more):
        profile = {"format": "sct-profile", "version": 1, "run": {"ranks": ranks}, **more}
        (self.dir / name).write_text(json.dumps({**profile, "timers": timers}))
        return name

    def summary(self, *ranks):
        text = self.sct("report", "--all", self.save([timer_with_calls("step", *ranks)])).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        return text

    def as_json(self, *arguments):
        return json.loads(self.sct(*arguments, "--format=json").stdout)


@needs("cli")
class Trends(MadeUp):
    def test_a_flat_timer_has_its_calls_and_no_trend(self):
        text = self.summary([0.1] * 20, [0.11] * 19 + [0.09])
        self.assertRegex(text, r"Longest +Rank +Call\nstep +90.0 ms +101 ms( +110 ms){4} +1 +1\n")
        self.assertNotRegex(text, "warm-up|spike|drift|▁|█")

    def test_a_warm_up(self):
        text = self.summary(STEPS["warmup"], STEPS["warmup"])
        self.assertRegex(text, "A warm-up in 'step' .*: call 1 took 1.05 s")
        self.assertIn("warm-up  █▁▁▁▁▁▁▁▁▁\n", text)

    def test_a_spike_on_one_rank(self):
        text = self.summary([min(step, 1.04) for step in STEPS["spike"]], STEPS["spike"])
        self.assertRegex(text, "A spike in 'step' .*: call 14 took 1.05 s")
        self.assertRegex(text, "spike +[▁▂]+█[▁▂]+\n")

    def test_a_drift_either_way(self):
        for word, steps in ("rise", STEPS["drift"]), ("fall", STEPS["drift"][::-1]):
            self.assertRegex(self.summary(steps, steps), f"A drift in 'step' .*calls {word} from")
            trend = self.as_json("report", "run.json")["timers"][0]["call_times"]["trend"]
            self.assertAlmostEqual(trend["from"], steps[0], delta=0.003)
            self.assertAlmostEqual(trend["to"], steps[-1], delta=0.003)

    def test_a_slow_last_call_is_no_drift(self):
        steps = STEPS["warmup"][::-1]
        self.assertRegex(self.summary(steps, steps), "A spike in 'step' .*: call 20")

    def test_a_rank_that_is_always_slow_has_no_spike(self):
        self.assertNotRegex(self.summary([0.01] * 10, [0.2] * 10), "warm-up|spike|drift")

    def test_a_change_that_costs_the_run_little_is_not_named(self):
        timers = [timer("all", 1000), timer_with_calls("step", STEPS["spike"])]
        self.assertNotIn("spike", self.sct("report", self.save(timers, ranks=1)).stdout)


def steps_with(count, *plans, usual=0.01, **more):
    """Each plan is a period, a first step counted from 0, and the seconds that it adds. A keyword
    such as at13 adds seconds to that step."""
    steps = [usual + more.get(f"at{step}", 0) for step in range(count)]
    for period, first, seconds in plans:
        for step in range(first, count, period):
            steps[step] += seconds
    return steps


@needs("cli")
class LongByPlan(MadeUp):
    def trend(self, steps, ranks=1):
        """The shape, its excess, and the causes of the diagnosis."""
        each = [[step * (1 + 1e-4 * (number % 7)) for number, step in enumerate(steps)]] * ranks
        profile = self.as_json("report", self.save([timer_with_calls("step", *each)], ranks=ranks))
        trend = profile["timers"][0]["call_times"]["trend"]
        causes = [loss["cause"] for loss in profile["diagnosis"]]
        return trend["shape"], round(trend.get("excess", 0), 2), causes

    def test_any_period_and_phase(self):
        plans = [(period, first) for period in (2, 3, 6, 11, 16) for first in (0, 1, period - 1)]
        for ranks in 1, 8:
            for period, first in (*plans, (16, 16), (24, 0), (24, 23), (20, 20), (47, 0), (11, 5)):
                with self.subTest(ranks=ranks, period=period, first=first):
                    steps = steps_with(48, (period, first, 0.3))
                    self.assertEqual(self.trend(steps, ranks), ("steady", 0, []))

    def test_several_periods(self):
        for ranks in 1, 8:
            for count, *plans in (
                (48, (6, 0, 0.08), (24, 23, 0.5)),
                (48, (6, 0, 0.08), (16, 0, 0.5)),
                (30, (6, 0, 0.2), (10, 0, 0.2)),
            ):
                with self.subTest(ranks=ranks, plans=plans):
                    steps = steps_with(count, *plans)
                    self.assertEqual(self.trend(steps, ranks), ("steady", 0, []))

    def test_what_is_beyond_the_plan_is_found(self):
        radiation = (6, 0, 0.08)
        for steps, expected in (
            (steps_with(48, radiation, at0=0.4), ("warm-up", 0.4, ["warm_up"])),
            (steps_with(48, radiation, at12=0.4), ("spike", 0.4, ["spike"])),
            (steps_with(48, radiation, at14=0.4), ("spike", 0.4, ["spike"])),
            (steps_with(48, (24, 23, 1), at14=0.4), ("spike", 0.4, ["spike"])),
            (steps_with(48, at12=0.4, at30=0.4), ("spike", 0.4, ["spike"])),
            (steps_with(48, at3=0.4, at9=0.4, at40=0.4), ("spike", 0.4, ["spike"])),
        ):
            with self.subTest(steps=steps):
                shape, excess, causes = self.trend(steps)
                self.assertEqual((shape, causes), (expected[0], expected[2]))
                self.assertAlmostEqual(excess, expected[1], delta=0.011)

    def test_a_warm_up_of_several_calls_is_no_plan(self):
        for ranks in 1, 8:
            for first in [0.3] + [0.29] * 4, [0.3, 0.24, 0.19, 0.15, 0.12]:
                self.assertEqual(self.trend(first + [0.01] * 43, ranks)[0], "warm-up")

    def test_a_timer_that_runs_only_in_the_long_steps(self):
        program = build("planned.c")
        for period, first, late, expected in (
            (6, 0, -1, {}),
            (25, 7, -1, {}),
            (100, 0, -1, {}),
            (100, 30, -1, {}),
            (100, 30, 12, {"step": "spike"}),
            (6, 0, 0, {"step": "warm-up"}),
        ):
            with self.subTest(period=period, first=first, late=late):
                variables = {"SCT_OUT": "json", "SCT_NESTEDTIMERS": 1, "SCT_CALLSTATS": 1}
                self.call(program, period, first, late, under=scripted(), **variables)
                shapes = {
                    timer["path"][-1]: timer["call_times"]["trend"]["shape"]
                    for timer in self.load()["timers"]
                }
                self.assertEqual(shapes, dict.fromkeys(shapes, "steady") | expected)


@needs("cli")
class Stored(MadeUp):
    def setUp(self):
        super().setUp()
        self.timers = [timer_with_calls(name, STEPS["flat"], STEPS[name]) for name in STEPS]

    def test_json_keeps_the_history(self):
        self.sct("report", self.save(self.timers, progress=progress("s", 9, 3)), "-o", "again.json")
        for given, kept in zip(self.timers, self.load("again.json")["timers"]):
            self.assertEqual(kept["series"], given["series"])
            self.assertAlmostEqual(sum(kept["series"]["mean"]), kept["time"]["mean"])
            self.assertEqual(kept["call_times"]["first"], given["call_times"]["first"])
            self.assertAlmostEqual(kept["call_times"]["p50"], 0.1, delta=0.01)
            slowest = {**given["call_times"]["slowest"][0], "thread": 0, "phase": "serial"}
            self.assertEqual(kept["call_times"]["slowest"][0], slowest)
        summaries = [self.sct("report", name).stdout for name in ("run.json", "again.json")]
        self.assertEqual(*summaries)

    def test_choosing_a_timer_keeps_its_history(self):
        whole = self.as_json("report", self.save(self.timers))
        chosen = self.as_json("report", "run.json", "--timer=spike", "--depth=1")
        for member in "call_times", "series":
            self.assertEqual(chosen["timers"][0][member], self.timer(whole, "spike")[member])

    def test_damaged_members(self):
        for member, damage, message in [
            ("series", {"interval": 0}, '"interval" must be above 0'),
            ("series", {"max": [1]}, '"max" must have as many entries as "mean"'),
            ("series", {"mean": None}, '"mean" is missing'),
            ("call_times", {"slowest": [3]}, '"slowest[0]" must be an object'),
            ("call_times", {"slowest": [{"seconds": -1}]}, '"seconds" cannot be negative'),
            ("call_times", {"buckets": {"index": [1e9], "calls": [1]}}, "from 0 to 1024"),
            ("call_times", {"buckets": {"index": [1], "calls": ["x"]}}, "must be a number"),
        ]:
            entry = {**self.timers[0], member: {**self.timers[0][member], **damage}}
            error = self.sct("report", self.save([entry]), status=2).stderr
            self.assertIn("in timers[0]: ", error)
            self.assertIn(message, error)
        twice = self.save([], progress=progress("s", 1, 1) * 2)
        self.assertIn('"s" is listed twice', self.sct("report", twice, status=2).stderr)

    def test_a_trace_of_the_slowest_calls(self):
        done = self.sct("report", self.save(self.timers), "-f", "perfetto")
        self.assertIn("only each timer's slowest", done.stderr)
        events = [event for event in json.loads(done.stdout)["traceEvents"] if event["ph"] == "X"]
        self.assertEqual(len(events), 20)
        spike = next(event for event in events if event["args"]["call"] == 14)
        self.assertEqual((spike["name"], spike["pid"]), ("spike", 2))
        self.assertAlmostEqual(spike["ts"], 650_000, delta=1)
        self.assertAlmostEqual(spike["dur"], 1_050_000, delta=1)
        # These timers overlap, which Perfetto takes only on tracks of their own.
        for i, outer in enumerate(events):
            end = outer["ts"] + outer["dur"]
            for inner in (event for event in events[i + 1 :] if event["tid"] == outer["tid"]):
                self.assertFalse(inner["ts"] + 1e-4 < end < inner["ts"] + inner["dur"] - 1e-4)

    def test_a_child_that_starts_first_by_rounding_stays_inside_its_parent(self):
        def with_call(path, at, seconds):
            slowest = [{"rank": 0, "call": 1, "at": START + at, "seconds": seconds}]
            return timer(path, seconds, calls=1, call_times={"slowest": slowest})

        timers = [with_call("step", 1 + 2**-22, 2), with_call("step/halo", 1, 1)]
        trace = json.loads(self.sct("report", self.save(timers), "-f", "perfetto").stdout)
        parent, child = (event for event in trace["traceEvents"] if event["ph"] == "X")
        self.assertEqual((parent["name"], parent["tid"]), ("step", child["tid"]))
        self.assertLessEqual(parent["ts"], child["ts"])

    def test_a_trace_of_nothing(self):
        done = self.sct("report", self.save([timer("step", 1)]), "-f", "perfetto")
        self.assertIn("is empty", done.stderr)
        self.assertEqual(json.loads(done.stdout)["traceEvents"], [])


@needs("cli")
class Throughput(MadeUp):
    def run_of(self, name, elapsed, unit="s", amount=36525, ranks=1):
        timers = [timer("step", elapsed, ranks=ranks)]
        return self.save(timers, name, ranks, progress=progress(unit, amount, elapsed))

    def test_the_measure_fits_the_unit(self):
        for unit, amount, words in [
            ("Seconds", 36525, "2.00 simulated years per day, or 3.60 without the first step."),
            ("steps", 500, "10.0 steps per second, or 18.0 without"),
            ("ns", 10, "720 ns per hour, or 1,296 without"),
        ]:
            self.assertIn(words, self.sct("report", self.run_of("a.json", 50, unit, amount)).stdout)

    def test_json(self):
        (rates,) = self.as_json("report", self.run_of("a.json", 50))["progress"]
        self.assertEqual((rates["per_second"], rates["years_per_day"]), (730.5, 2))
        self.assertAlmostEqual(rates["years_per_day_after_first"], 3.6)

    def test_diff(self):
        sides = self.run_of("old.json", 50), self.run_of("new.json", 100)
        for form in "text", "markdown":
            text = self.sct("diff", *sides, "--format", form).stdout.replace("\\", "")
            self.assertRegex(
                text, r"years per day[ |]+2.00[ |]+1.00[ |]+-1.00[ |]+-50.0%[ |]+slower"
            )
            self.assertRegex(text, r"(?s)without the first step.*per day[ |]+3.60[ |]+1.80")
        rate = self.as_json("diff", *sides)["progress"][0]["per_second"]
        self.assertEqual((rate["old"], rate["new"], rate["percent"]), (730.5, 365.25, -50))

    def test_diff_with_progress_on_one_side(self):
        sides = self.save([timer("step", 1)]), self.run_of("new.json", 100)
        self.assertRegex(self.sct("diff", *sides).stdout, r"years per day +1.00 +new\n")

    def test_scaling(self):
        runs = self.run_of("b.json", 50, ranks=2), self.run_of("a.json", 100)
        self.assertRegex(
            self.sct("scaling", *runs).stdout, r"(?s)per day +1.00 +2.00\n.*per day +1.80 +3.60\n"
        )
        rows = csv.DictReader(io.StringIO(self.sct("scaling", *runs, "--format=csv").stdout))
        self.assertEqual([float(row["years_per_day"]) for row in rows], [1, 2])


@needs("cli")
class WholeRun(MadeUp):
    def setUp(self):
        super().setUp()
        self.ranks = 2 if have("mpi") else 0

    def start(self, **env):
        program = (build_job if self.ranks else build)("slow_step.c")
        return self.call(program, ranks=self.ranks, under=scripted(), SCT_NESTEDTIMERS=1, **env)

    def test_json_gives_the_summary_of_the_run(self):
        for choice in "SCT_SELECT_ALL", "SCT_REDUCE_ALL":
            text = self.start(SCT_OUT="summary,json", SCT_PROC_CHOICE=choice).stdout
            self.assertIn("Single calls", text)
            self.assertIn("39.4 simulated years per day", text)
            self.assertIn("call 4 took 200 ms", " ".join(text.split()))
            self.assertEqual(self.sct("report", "sct-timings.json").stdout, text)
            step = self.timer(self.load(), "step")
            self.assertAlmostEqual(sum(step["series"]["mean"]), step["time"]["mean"], places=5)

    def test_watch_and_the_trace_of_snapshots(self):
        self.start(SCT_SNAPSHOT_DIR="snaps")
        self.assertRegex(self.sct("watch", "snaps").stdout, r"up to step 6: [\d.,]+ simulated")
        each = {"total (running)": 1, "step": 6}
        for options, wanted in ([], each), (["--depth=1"], {"total (running)": 1}):
            done = self.sct("report", "snaps", "-f", "perfetto", *options)
            self.assertNotIn("no recent calls", done.stderr)
            events = [own for own in json.loads(done.stdout)["traceEvents"] if own["ph"] == "X"]
            for pid in range(1, max(self.ranks, 1) + 1):
                self.assertEqual(
                    Counter(own["name"] for own in events if own["pid"] == pid), wanted
                )
            self.assertEqual(len({own["tid"] for own in events}), max(self.ranks, 1))


if __name__ == "__main__":
    main()

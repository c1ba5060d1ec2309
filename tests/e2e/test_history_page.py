"""The histories of timers on the report page, as a browser shows them."""

import itertools
import json
import math
from collections import Counter

import made_up
from browser import PageCase
from harness import SOURCE, main, needs
from machine import build_job, scripted

STARTED = 1_800_000_000  # 2027-01-15 08:00:00 UTC
INTERVAL = 1 / 16
UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6}
STEPS = {
    "steady": [0.1] * 20,
    "warm-up": [1.05] + [0.05] * 19,
    "spike": [0.05] * 13 + [1.05] + [0.05] * 6,
    "drift": [0.005 + 0.01 * step for step in range(20)],
}


def history(*ranks):
    """The JSON members of a timer whose calls follow each other; a list of seconds per rank."""
    calls = [
        {"rank": rank, "call": i + 1, "at": sum(steps[:i]), "seconds": seconds}
        for rank, steps in enumerate(ranks)
        for i, seconds in enumerate(steps)
    ]
    count = math.ceil(max(map(sum, ranks)) / INTERVAL - 1e-9)
    times, counts = [[0] * len(ranks) for _ in range(count)], [0] * count
    for call in calls:
        for i in range(count):
            end = min(call["at"] + call["seconds"], (i + 1) * INTERVAL)
            part = max(end - max(call["at"], i * INTERVAL), 0)
            times[i][call["rank"]] += part
            counts[i] += part / call["seconds"]
    buckets = Counter(int(16 * math.log2(call["seconds"] / 1e-9)) for call in calls)
    slowest = sorted(calls, key=lambda call: -call["seconds"])[:5]
    return {
        "call_times": {
            "first": max(steps[0] for steps in ranks),
            "shortest": min(map(min, ranks)),
            "slowest": [{**call, "at": STARTED + call["at"]} for call in slowest],
            "buckets": {"index": list(buckets), "calls": list(buckets.values())},
        },
        "series": {
            "start": STARTED,
            "interval": INTERVAL,
            "mean": [sum(each) / len(ranks) for each in times],
            "max": [max(each) for each in times],
            "max_rank": [each.index(max(each)) for each in times],
            "calls": counts,
        },
    }


@needs("cli")
class Stored(PageCase):
    def report(self, timers, members=None, **more):
        """`timers` gives, by name, the calls of each rank. `members` replaces their history."""
        rows = [
            made_up.row([name], rank, sum(steps), calls=len(steps))
            for name, ranks in timers.items()
            for rank, steps in enumerate(ranks)
        ]
        file = self.dir / made_up.write(self.dir / "p.json", rows, **more)
        profile = json.loads(file.read_text(encoding="utf-8"))
        profile["run"]["started"] = "2027-01-15T08:00:00Z"
        for timer in profile["timers"]:
            timer.update(history(*timers[timer["path"][0]]) if members is None else members)
        file.write_text(json.dumps(profile), encoding="utf-8")
        self.sct("report", "p.json", "--format", "html", "-o", "p.html", TZ="UTC")
        self.show("p.html")

    def heights(self, plot):
        """What a plot draws in each interval, in percent of its highest."""
        ys = self.page.each(f"{plot} polygon", "[...e.points].map(point => point.y)")[0]
        return [round(100 * (ys[0] - y) / (ys[0] - min(ys))) for y in ys[1:-1:2]]

    def test_time_per_call_tells_the_shapes_apart(self):
        self.report({shape: [steps] for shape, steps in STEPS.items()})
        drawn = {}
        for shape in STEPS:
            self.page.click("#timers tbody bdi", shape)
            self.assertRegex(self.page.text("#trend"), "^$" if shape == "steady" else shape)
            self.assertEqual(self.heights("#per-interval"), [100] * 32)
            drawn[shape] = self.heights("#per-call")
        self.assertEqual(drawn["steady"], [100] * 32)
        self.assertEqual([drawn["warm-up"][i] for i in (0, 15, 31)], [100, 100, 5])
        self.assertEqual([drawn["spike"][i] for i in (0, 15, 31)], [5, 100, 5])
        self.assertEqual(drawn["drift"], sorted(drawn["drift"]))
        self.assertGreater(len(set(drawn["drift"])), 15)

    def test_the_slow_call_is_named_and_one_click_away(self):
        self.report({"long": [[0.15] * 20] * 2, "step": [[0.05] * 20, STEPS["spike"]]})
        named = "has a spike: call 14 took 1.05 s on rank 1"
        self.assertRegex(self.page.text(".lead"), "(?i)call 14")
        self.page.click(".lead a", "step")
        self.assertIn(named, self.page.text("#trend"))
        self.assertEqual(self.page.text("#per-call .label"), "slowest: call 14 on rank 1: 1.05 s")
        self.assertEqual(
            self.page.rows("[data-table=slowest_calls] tbody")[0],
            ["call 14", "step", "1.05 s", "1", "2027-01-15 08:00:00", "650 ms"],
        )
        units = self.page.texts("#per-call text:not(.label)")
        self.assertEqual([text for text in units if not text.endswith("s")], [])

    def test_times_lie_inside_the_run_that_is_shown(self):
        """Its start is in whole seconds, and MPI_Init comes before "(program)"."""
        self.sct("report", SOURCE / "tests/fixtures/runs/heat-uneven.json", "-o", "p.html")
        self.show("p.html")
        self.page.click("#timers tbody bdi", "(program)")
        self.page.click("[data-table=slowest_calls] button")
        moments = self.page.each("[data-table=slowest_calls] td:last-child", "e.textContent")
        lengths = [float(text.split()[0]) * UNITS[text.split()[1]] for text in moments]
        self.assertLess(min(lengths), 0.01)
        self.assertTrue(0.55 < max(lengths) < 0.576, lengths)

    def test_the_histogram_marks_its_percentiles_on_a_log_axis(self):
        self.report({"step": [[0.1] + [0.001] * 79 + [0.01] * 19 + [1]]})
        figures = self.page.table("calls")["step"]
        self.assertEqual([figures["p99"], figures["First"]], ["100 ms"] * 2)
        labels = self.page.texts("#call-histogram .label")
        self.assertCountEqual(labels, ["median", "p90", "p99", "first"])
        boxes = self.page.each("#call-histogram .label", "e.getBoundingClientRect().toJSON()")
        for a, b in itertools.combinations(boxes, 2):
            beside = a["right"] <= b["left"] or b["right"] <= a["left"]
            self.assertTrue(beside or abs(a["top"] - b["top"]) > 12, (a, b))
        median, p90, p99, _ = self.page.each("#call-histogram .mark", "e.x1.baseVal.value")
        self.assertAlmostEqual((p99 - p90) / (p90 - median), 1, delta=0.05)
        bars = self.page.texts("#call-histogram rect")
        self.assertEqual([int(bar.split()[0]) for bar in bars], [79, 19, 1, 1])

    def test_mouse_and_keys_read_an_interval(self):
        self.report({"step": [[0.05] * 10, STEPS["steady"]]})
        self.page.click("#per-interval")
        self.assertIn("rank 1 the slowest", self.page.text("#interval"))
        self.page.press("End", "ArrowLeft")
        self.assertRegex(
            self.page.text("#interval"),
            r"^At 1.88 s into the run: 100 ms per call; mean 31.\d ms, "
            r"rank 1 the slowest with 62.5 ms$",
        )

    def test_it_fits_a_narrow_window(self):
        self.report({"step": [STEPS["spike"]] * 2})
        self.show("p.html", width=420, scheme="dark")
        self.assertLessEqual(self.page.value("document.documentElement.scrollWidth"), 420)
        unscaled = "Math.abs(e.viewBox.baseVal.width - e.clientWidth) < 2"
        self.assertEqual(self.page.each(".plot", unscaled), [True] * 3)

    def test_histories_with_parts_missing(self):
        whole = history(STEPS["spike"])
        idle = {"series": {"interval": 1, "mean": [0, 0]}, "call_times": {}}
        short = {"call_times": {"short_calls": 20, "short_time": 2e-6}}
        for members, plots in [
            ({}, 0),
            ({"series": whole["series"]}, 2),
            ({"call_times": whole["call_times"]}, 1),
            (idle, 0),
            (short, 0),
        ]:
            with self.subTest(members=list(members)):
                self.report({"step": [STEPS["spike"]]}, members)
                self.assertEqual(len(self.page.texts(".plot")), plots)
        self.assertIn("20 calls of under about 4 us", self.page.text("#call-histogram"))

    def test_thousands_of_timers_keep_their_figures_and_the_longest_their_plots(self):
        timers = {f"t{i}.": [[(1 + i / 1000) / 20] * 20] for i in range(3000)}
        self.report(timers, {})
        plain = (self.dir / "p.html").stat().st_size
        self.report(timers, history(STEPS["drift"] * 2))
        self.assertLess((self.dir / "p.html").stat().st_size - plain, 2.2e6)
        self.assertEqual(len(self.page.texts(".plot")), 3)
        self.page.press(*"/t0.", "Enter")
        self.assertEqual(self.page.texts(".plot"), [])
        self.assertIn("only for the longest timers", self.page.text("#series"))
        self.assertEqual(self.page.table("calls")["t0."]["Longest"], "195 ms")

    def test_throughput_follows_the_verdict(self):
        year = {"unit": "s", "amount": 365.25 * 4, "elapsed": 2, "steps": 1}
        self.report({"step": [[2]]}, progress=[year, {**year, "unit": "<b>x", "amount": 50}])
        self.assertRegex(
            self.page.text("#remarks"), r"(?s)2.00 simulated years per day.*25.0 <b>x per second"
        )


@needs("mpi", "cli", "intercept")
class InAJob(PageCase):
    def test_the_slow_step_of_a_run_is_named(self):
        self.sct("run", "-o", "p.html", build_job("page_spike.c"), ranks=2, under=scripted())
        self.show("p.html")
        self.assertIn("simulated years per day", self.page.text("#remarks"))
        self.assertRegex(self.page.text(".lead"), "(?i)call 14")
        self.page.click(".lead a", "step")
        slowest = self.page.rows("[data-table=slowest_calls] tbody")[0]
        self.assertEqual(slowest[:4], ["call 14", "step", "900 ms", "1"])
        self.assertEqual(len(self.page.texts("#history .plot")), 3)


if __name__ == "__main__":
    main()

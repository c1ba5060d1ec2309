"""sct scaling, on profiles whose answers are known."""

import csv
import io
import itertools
import os

from harness import Case, main, needs
from small_profiles import save, timer

# A strong-scaling study of the EPOCH code, as published with NAG's PyPOP.
EPOCH_KEYS = ("elapsed", "ideal", "useful_max", "useful_sum", "instructions", "cycles")
EPOCH = {
    1: (21.89865914, 21.88475897, 21.88236282, 21.88236282, 84790848422, 45294421893),
    16: (2.33956072, 2.31033596, 2.24298113, 35.61791565, 93158874793, 60494538119),
}
EPOCH_PERCENT = {
    "parallel": 95.151184,
    "load_balance": 99.248259,
    "communication": 95.871892,
    "serialisation": 97.084630,
    "transfer": 98.750844,
    "computation": 61.436394,
    "global": 58.457456,
    "ipc": 82.262861,
    "instruction": 91.017467,
    "frequency": 82.053509,
}


def limits(text):
    return text.split("Timers that limit scaling")[1].split("Timer: Max")[0]


@needs("cli")
class Scaling(Case):
    def save(self, ranks, timers, name=None, **run):
        return save(self.dir / f"{name or ranks}.json", timers, ranks=ranks, **run)

    def table(self, *arguments):
        text = self.sct("scaling", *arguments, "--format", "csv").stdout
        return list(csv.DictReader(io.StringIO(text)))

    def text(self, *arguments):
        return " ".join(self.sct("scaling", *arguments).stdout.split())

    def epoch(self):
        return [
            self.save(n, [timer("all", values[0], ranks=n, inputs=dict(zip(EPOCH_KEYS, values)))])
            for n, values in EPOCH.items()
        ]

    def plain(self):
        """No efficiencies: `work` scales, `serial` does not, and `halo` grows."""
        files = []
        for n in (1, 2, 8):
            parts = {"t/work": 80 / n, "t/serial": 4, "t/halo": n - 0.5}
            times = {"t": sum(parts.values()), **parts}
            files.append(self.save(n, [timer(path, t, ranks=n) for path, t in times.items()]))
        return files

    def test_the_names_of_files_stay_text(self):
        latin1 = save(self.dir / os.fsdecode(b"\xe9\x1b.json"), [timer("t", 4)], complete=False)
        files = latin1, save(self.dir / "b.json", [timer("t", 2, ranks=2)], ranks=2)
        done = self.sct("scaling", *files, "-o", "table.csv")
        self.assertIn(r"\xe9\x1b.json is of an unfinished run", done.stderr)
        self.sct("scaling", *files, "-o", "s.html")
        self.assertIn(r'"\\xe9\u001b.json"', (self.dir / "s.html").read_text(encoding="utf-8"))
        diff = self.sct("diff", *files, "-f", "json").stdout
        self.assertIn(r'"\\xe9\u001b.json"', diff)

    def test_reproduces_the_epoch_study(self):
        first, last = self.table(*reversed(self.epoch()))
        self.assertEqual((first["cpus"], first["speedup"], last["cpus"]), ("1", "1", "16"))
        self.assertAlmostEqual(float(last["speedup"]), 21.89865914 / 2.33956072)
        for column, percent in EPOCH_PERCENT.items():
            self.assertAlmostEqual(100 * float(last[column]), percent, places=5, msg=column)
        text = self.text(*self.epoch())
        self.assertIn("Global efficiency 99.9% 58.5%", text)
        self.assertIn("is 61.4%, with frequency scalability at 82.1%", text)
        self.assertIn("Strong scaling is assumed", text)
        self.assertNotIn("not measured", text)

    def test_weak_scaling_multiplies_by_the_growth(self):
        strong, weak = self.table(*self.epoch())[1], self.table(*self.epoch(), "--weak")[1]
        for column in ("speedup", *EPOCH_PERCENT):
            grows = column in ("speedup", "global", "computation", "instruction")
            self.assertAlmostEqual(float(weak[column]) / float(strong[column]), 16 if grows else 1)
        self.assertIn("Weak scaling is assumed", self.text("--weak", *self.epoch()))

    def test_without_interception_it_gives_what_is_known(self):
        last = self.table(*self.plain())[2]
        self.assertAlmostEqual(float(last["speedup"]), 84.5 / 21.5)
        self.assertEqual({last[column] for column in EPOCH_PERCENT}, {""})
        text = self.text(*self.plain())
        self.assertIn("Speed-up over the ideal 100.0% 92.9% 49.1%", text)
        self.assertRegex(text, r"not measured: .*sct run.*PAPI_TOT_INS")
        self.assertRegex(text, r"t > halo 500 ms 7.50 s 7.44 s .* t > serial 4.00 s 4.00 s 3.50 s")
        self.assertNotIn("t > work", limits(text))

    def test_blames_the_uneven_timer_and_not_the_wait_for_it(self):
        def run(ranks, longest, mean):
            def entry(path, time, average, useful_max, useful_mean):
                useful = {"useful_max": useful_max, "useful_sum": useful_mean * ranks}
                return timer(
                    path, time, ranks=ranks, mean=average, slowest=ranks - 1, inputs=useful
                )

            timers = [entry("t", longest, longest, longest, mean)]
            timers.append(entry("t/work", longest, mean, longest, mean))
            timers.append(entry("t/wait", 2 * (longest - mean), longest - mean, 0, 0))
            return self.save(ranks, timers)

        text = self.text(run(1, 10, 10), run(2, 8, 5))
        report = " ".join(self.sct("report", "2.json", "--format", "summary").stdout.split())
        headline = (
            text.split("would be ideal. ")[1]
            .split(" The timer furthest")[0]
            .split(" Profile CPUs")[0]
        )
        self.assertIn("work", headline)
        self.assertIn(headline, report)
        self.assertIn("t > work 10.0 s 8.00 s 3.00 s 37.5% 60% 1", limits(text))
        self.assertNotIn("t > wait", limits(text))

    def test_own_time_is_the_timers_own(self):
        def run(n):
            children = [timer(f"t/{name}", 6 / n, ranks=n, mean=5 / n) for name in "ab"]
            return self.save(n, [timer("t", 10 / n + 1, ranks=n, self=n), *children])

        self.assertIn(" t 1.00 s 1.00 s 500 ms ", self.text(run(1), run(2)))

    def test_operations_and_metrics(self):
        def run(n):
            time = {"min": n, "mean": n, "max": n, "sum": n * n}
            calls = [{"name": "MPI_Bcast", "ranks": n, "calls": n, "time": time}]
            more = {"ranks": n, "operations": calls, "counters": {"cells": 10 * n}}
            return self.save(n, [timer("t", 9, **more), timer("t/a", 4, **more)])

        files = run(2), run(1)
        self.assertRegex(self.text(*files), r"\[MPI_Bcast\] t > a 1.00 s 2.00 s .*cells .* t 10 20")
        last = self.table(*files, "--timer", "a")[1]
        self.assertEqual((last["operation:MPI_Bcast"], last["counter:cells"]), ("2", "20"))

    def test_a_counter_is_not_added_to_that_of_the_whole_program(self):
        paths = "(program)", "(program)/t"
        files = [
            self.save(n, [timer(path, 9, ranks=n, counters={"cells": 10}) for path in paths])
            for n in (1, 2)
        ]
        self.assertEqual([run["counter:cells"] for run in self.table(*files)], ["10", "10"])

    def test_order_never_matters_even_with_equal_cpus(self):
        files = [
            self.save(1, [timer("t", 5)], "threads", threads=2),
            self.save(2, [timer("t", 4, ranks=2)]),
            self.save(4, [timer("t", 2, ranks=4)]),
        ]
        (text,) = {self.text(*order) for order in itertools.permutations(files)}
        self.assertIn("threads.json is the reference", text)
        self.assertEqual([run["speedup"] for run in self.table(*files)], ["1", "1.25", "2.5"])
        self.assertIn("shows no scaling", self.text(*files[:2]))

    def test_one_timer(self):
        for name in ("work", "t/work", "t > work", "model: t > work"):
            table = self.table(*self.plain(), "--timer", name)
            self.assertEqual([run["speedup"] for run in table], ["1", "2", "8"])
        self.assertNotIn("halo", self.text(*self.plain(), "--timer", "serial"))

    def test_elapsed_time_stands_in_when_no_timer_covers_the_run(self):
        files = [self.save(n, [timer("io", 1, ranks=n)], elapsed=12 / n) for n in (1, 3)]
        self.assertEqual(self.table(*files)[1]["speedup"], "3")

    def test_mistakes_are_named(self):
        twice = self.save(1, [timer(path, 1) for path in ("a", "a/x", "b", "b/x")], "twice")
        other = self.save(2, [timer("c", 1)], "other")
        for words, message in [
            ([], "needs the profiles"),
            ([twice, "--timer", "x"], "'a > x' or 'b > x'"),
            ([twice, "--timer", "y"], "no run has a timer 'y'"),
            ([twice, other, "--timer", "c"], "twice.json: the timer 'c' did not run"),
            ([twice, other], "no timer in common"),
            ([twice, "--weak", "--strong"], "not both"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.sct("scaling", *words, status=2).stderr)

    def test_names_stay_text_in_csv(self):
        name = '=SUM(1,"2")'
        self.sct("scaling", self.save(1, [timer([name], 1)], "@run"), "-o", "table.csv")
        (row,) = csv.DictReader(io.StringIO((self.dir / "table.csv").read_text(encoding="utf-8")))
        self.assertEqual((row["timer"][1:], row["file"][1:]), (name, "@run.json"))


if __name__ == "__main__":
    main()

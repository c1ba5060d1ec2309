"""sct diff, on profiles whose answers are known."""

import json
import re

from harness import Case, main, needs
from small_profiles import save, timer


@needs("cli")
class Diff(Case):
    def profile(self, name, times, **options):
        timers = [timer(path, time) for path, time in times.items()]
        return save(self.dir / f"{name}.json", timers, **options)

    def diff(self, *arguments, status=0):
        return json.loads(self.sct("diff", *arguments, "--format", "json", status=status).stdout)

    def paths(self, entries):
        return ["/".join(entry["path"]) for entry in entries]

    def series(self, name, times):
        return [self.profile(f"{name}{i}", {"solve": time}) for i, time in enumerate(times)]

    def test_lists_changes_by_seconds_then_the_rest(self):
        old = [timer("t", 100), timer("t/a", 60, calls=7), timer("t/b", 1), timer("t/a/x", 5)]
        new = [timer("t", 98), timer("t/a", 50, calls=9), timer("t/b", 4), timer("t/b/x", 2)]
        files = (
            save(self.dir / "a.json", old, attributes={"grid": "R2B4", "dt": 3, "gone": 1}),
            save(self.dir / "b.json", new, attributes={"grid": "R2B5", "dt": 3.0}),
        )
        diff = self.diff(*files)
        self.assertEqual(self.paths(diff["changes"]), ["t/a", "t/b", "t"])
        self.assertEqual([change["seconds"] for change in diff["changes"]], [-10, 3, -2])
        self.assertEqual(diff["changes"][1]["percent"], 300)
        self.assertIsNone(diff["changes"][0]["significant"])
        self.assertEqual(self.paths(diff["added"]), ["t/b/x"])
        self.assertEqual(self.paths(diff["removed"]), ["t/a/x"])
        self.assertEqual(
            diff["calls"], [{"context": "model", "path": ["t", "a"], "old": 7, "new": 9}]
        )
        self.assertEqual(
            diff["attributes"],
            {"gone": {"old": "1", "new": None}, "grid": {"old": "R2B4", "new": "R2B5"}},
        )
        self.assertRegex(
            self.sct("diff", *files).stdout,
            r"(?s)t > a +60.0 s +50.0 s +-10.0 s +-16.7% +faster.*t > b .*slower"
            r".*t > b > x +5.00 s +2.00 s .* moved, faster.*Calls.*t > a +7 +9.*grid +R2B4 +R2B5",
        )

    def test_efficiencies_operations_metrics_and_headlines(self):
        def run(name, time, operation, cells):
            wait = {"min": 0, "mean": time - 5, "max": 2 * time - 10, "sum": 2 * time - 10}
            more = {
                "inputs": {"useful_sum": 10, "useful_max": time},
                "operations": [{"name": operation, "ranks": 2, "calls": 8, "time": wait}],
                "counters": {"cells": cells},
            }
            return save(self.dir / name, [timer("t", time, ranks=2, **more)], ranks=2)

        files = run("a.json", 10, "MPI_Barrier", 100), run("b.json", 6.25, "MPI_Wait", 150)
        diff = self.diff(*files)

        def sides(key):
            return {entry["name"]: (entry["old"], entry["new"]) for entry in diff[key]}

        self.assertEqual(sides("efficiency")["load_balance"], (0.5, 0.8))
        self.assertEqual(sides("timer_efficiency")["load_balance"], (0.5, 0.8))
        self.assertEqual(sides("operations"), {"MPI_Barrier": (5, 0), "MPI_Wait": (0, 1.25)})
        self.assertEqual(diff["operations"][0]["calls"], {"old": 8, "new": 0})
        self.assertEqual(sides("metrics"), {"cells": (100, 150)})
        for side, file in zip(("old", "new"), files):
            summary = self.sct("report", file, "--format", "summary").stdout
            self.assertIn(diff["headline"][side], " ".join(summary.split()))
        for form in ("text", "markdown"):
            text = self.sct("diff", *files, "--format", form).stdout.replace("|", " ")
            self.assertRegex(
                " ".join(text.replace("\\", "").split()),
                r"Old: .* New: .*oad balance 50.0% 80.0% \+30.0 points"
                r".*\[MPI_Barrier\] t 5.00 s 0 s -5.00 s -100.0% gone.*\[MPI_Barrier\] t 4 0 "
                r".*cells .* t 100 150 \+50 \+50.0%",
            )

    def test_gate(self):
        old = self.profile("old", {"t": 100, "t/big": 50, "t/tiny": 0.1}, elapsed=100)
        for big, tiny, options, status in [
            (55, 0.1, ["--fail-above", "10"], 0),
            (55.1, 0.1, ["--fail-above", "10%"], 1),
            (55.1, 0.1, [], 0),
            (25, 0.1, ["--fail-above=0"], 0),
            (50, 0.9, ["--fail-above=10"], 0),
            (50, 0.9, ["--fail-above=10", "--min-share", "0.5"], 1),
            (50, 1.5, ["--fail-above=10"], 1),
        ]:
            with self.subTest(big=big, tiny=tiny, options=options):
                new = self.profile("new", {"t": 100, "t/big": big, "t/tiny": tiny}, elapsed=100)
                text = self.sct("diff", *options, old, new, status=status).stdout
                self.assertEqual("FAILS" in text, status == 1)

    def gate(self, old, new, *options, status):
        return self.sct("diff", old, new, "--fail-above=5", *options, status=status).stdout

    def test_the_gate_sees_a_longer_run_under_a_new_parent(self):
        old = self.profile("old", {"init": 1, "init/read": 1, "solve": 10}, elapsed=11)
        new = self.profile(
            "new", {"init": 1, "init/read": 1, "all": 100, "all/solve": 100}, elapsed=101
        )
        text = self.gate(old, new, status=1)
        self.assertIn("The run went from 11.0 s to 101 s", text)
        self.assertRegex(text, r"solve +10.0 s +100 s .* moved, slower: FAILS")
        self.assertIn("With one run a side", text)
        untimed = self.profile("untimed", {"init": 1, "solve": 10}, elapsed=101)
        self.assertTrue(self.diff(old, untimed, "--fail-above=5", status=1)["failed"])

    def test_the_gate_sees_a_lower_throughput(self):
        def run(name, amount):
            file = self.dir / self.profile(name, {"step": 10}, elapsed=10)
            progress = [{"unit": "cells", "amount": amount, "elapsed": 10, "steps": 1}]
            file.write_text(json.dumps(json.loads(file.read_text()) | {"progress": progress}))
            return file.name

        self.assertRegex(self.gate(run("a", 100), run("b", 80), status=1), "cells .*FAILS")
        self.gate(run("a", 100), run("b", 99), status=0)

    def test_waiting_does_not_trip_the_gate(self):
        def run(name, halo, useful):
            inputs = {"useful_sum": useful, "useful_max": useful}
            timers = [timer("t", 100), timer("t/halo", halo, inputs=inputs)]
            return save(self.dir / name, timers, elapsed=100)

        old, waits = run("a.json", 10, 1), run("b.json", 20, 1)
        self.gate(old, waits, status=0)
        self.gate(old, run("c.json", 20, 11), status=1)
        self.gate(old, waits, "--timer", "halo", status=1)

    def test_timer_chooses_what_is_gated(self):
        old = self.profile("old", {"t": 100, "t/a": 50, "t/b": 10}, elapsed=100)
        new = self.profile("new", {"t": 150, "t/a": 100, "t/b": 10}, elapsed=150)
        self.gate(old, new, "--timer", "b", status=0)
        self.gate(old, new, "--timer", "t/a", status=1)
        self.gate(old, new, "--timer", "absent", status=2)

    def test_microseconds_get_no_verdict_unless_all_is_asked_for(self):
        old = self.profile("old", {"t": 10, "t/tiny": 14e-6})
        new = self.profile("new", {"t": 12, "t/tiny": 28e-6})
        self.assertNotIn("tiny", self.sct("diff", old, new).stdout)
        self.assertIn("tiny", self.sct("diff", old, new, "--all").stdout)

    def test_a_gate_with_nothing_to_compare_does_not_pass(self):
        files = self.profile("a", {"x": 1}), self.profile("b", {"y": 9})
        self.assertIn("in common", self.sct("diff", *files, "--fail-above=5", status=2).stderr)

    def test_tells_change_from_noise(self):
        old = self.series("old", [9, 10, 11])
        noisy = self.diff(*old, "--", *self.series("noisy", [10, 11, 12]), "--fail-above=5")
        # Student's t for 4 degrees of freedom, times the standard error of the difference.
        self.assertAlmostEqual(noisy["changes"][0]["noise"], 2.776 * (2 / 3) ** 0.5)
        self.assertIs(noisy["changes"][0]["significant"], False)
        slow = self.series("slow", [14, 15, 16])
        self.assertTrue(self.diff(*old, "--", *slow, "--fail-above=5", status=1)["failed"])
        many = self.series("many", [9, 11] * 10)
        noise = self.diff(*many, "--", slow[0])["changes"][0]["noise"]
        self.assertAlmostEqual(noise, 2.093 * (20 / 19 * 21 / 20) ** 0.5, places=3)

    def test_every_way_to_name_the_sides(self):
        a, b = self.series("old", [1, 2])
        c, d = self.series("new", [3, 4])
        for words in [
            f"{a} {b} -- {c} {d}",
            f"{a} {b} vs {c} {d}",
            f"--old {a} {b} --new {c} {d}",
            f"--new {c} --old={a} --new {d} --old {b}",
            f"{a},{b} {c},{d}",
            "old*.json new*.json",
        ]:
            with self.subTest(words):
                diff = self.diff(*words.split())
                self.assertEqual((diff["old"], diff["new"]), ([a, b], [c, d]))

    def test_mistakes_are_named(self):
        a, b, c = self.series("run", [1, 2, 3])
        for words, message in [
            ([a], "an old and a new"),
            ([a, b, c], "between the two sides"),
            ([a, "absent.json"], "absent.json"),
            ([a, b, "--fail-above", "2,5"], "--fail-above takes a number"),
            ([a, b, "--format", "xml"], "text, json, markdown"),
            ([a, b, "--fail"], "needs a value"),
            ([a, b, "-o", "no/folder.txt"], "no/folder.txt"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.sct("diff", *words, status=2).stderr)

    def test_matches_across_interception_and_default_contexts(self):
        old = [timer("t", 4), timer("t/a", 2), timer("t", 1, context="ice")]
        new = [timer(f"(program){path}", 5, context="other") for path in ("", "/t", "/t/a")]
        new.append(timer("t", 3, context="ice"))
        diff = self.diff(save(self.dir / "a.json", old), save(self.dir / "b.json", new))
        self.assertEqual(
            [(change["context"], change["path"], change["seconds"]) for change in diff["changes"]],
            [("model", ["t", "a"], 3), ("ice", ["t"], 2), ("model", ["t"], 1)],
        )
        self.assertEqual(diff["added"] + diff["removed"], [])

    def test_a_flat_profile_is_matched_with_a_nested_one_by_name(self):
        flat = self.profile("flat", {"t": 9, "a": 5, "x": 3})
        diff = self.diff(flat, self.profile("tree", {"t": 9, "t/a": 5, "t/x": 1, "t/a/x": 4}))
        self.assertEqual((diff["changes"][0]["path"], diff["changes"][0]["new"]), (["x"], 5))
        self.assertIn("matched by name", diff["notes"][0])

    def test_names_stay_text(self):
        name = "a|b\n<img src=x> *c* [d](e) \x1b[31m\x9b1m" + "ü" * 200
        old = save(self.dir / "a.json", [timer([name], 1)])
        new = save(self.dir / "b.json", [timer([name], 2)])
        text = self.sct("diff", old, new).stdout
        self.assertNotIn("\x1b", text)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.sct("diff", old, new, "-o", "diff.md")
        lines = (self.dir / "diff.md").read_text(encoding="utf-8").splitlines()
        (row,) = (line for line in lines if "ü" in line and line.startswith("|"))
        self.assertIn(r"a\|b\\n&lt;img src=x> \*c\* \[d\](e)", row)
        self.assertIn(r"\\x1b\[31m\\x9b1m", row)
        self.assertEqual(len(re.findall(r"(?<!\\)\|", row)), 7)
        self.assertEqual(self.diff(old, new)["changes"][0]["path"], [name])

    def test_long_tables_are_cut_but_keep_what_fails(self):
        old = self.profile("a", {"culprit": 2, **{f"t{i}": 100 for i in range(50)}})
        new = self.profile("b", {"culprit": 3, **{f"t{i}": 50 for i in range(50)}})
        text = self.sct("diff", old, new, "--fail-above=5", status=1).stdout
        self.assertRegex(text, r"(?s)culprit .*FAILS.*--all shows")
        self.assertLessEqual(len(text.splitlines()), 45)
        self.assertEqual(self.sct("diff", old, new, "--all").stdout.count("faster"), 50)


if __name__ == "__main__":
    main()

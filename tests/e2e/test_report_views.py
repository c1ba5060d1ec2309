"""One profile gives one set of figures, in every text format and in every narrowed view."""

import copy
import csv
import io
import json

import made_up
from harness import SCT, SOURCE, Case, main, needs
from made_up import row
from small_profiles import save, timer
from test_cube import piped

HYBRID = SOURCE / "tests/fixtures/hybrid-ideal-v1/profile.json"


def observed(path, rank, time, mpi=0, **metrics):
    return row(path, rank, time, metrics={"mpi_time": mpi, **metrics})


class Views(Case):
    def report(self, profile, *options):
        return self.sct("report", profile, *options).stdout

    def json(self, profile, *options):
        return json.loads(self.report(profile, "-f", "json", *options))

    def csv(self, profile, kind, *options):
        return list(csv.DictReader(io.StringIO(self.report(profile, "-f", kind, *options))))

    def job(self, ranks):
        """Each rank is its program, and its seconds in 'step' and in 'init', of 10 in all."""
        rows, processes = [], []
        for rank, (program, step, init) in enumerate(ranks):
            rows += [
                observed("(program)", rank, 10, 10 - step - init),
                observed("(program) > step", rank, step),
                observed("(program) > init", rank, init),
            ]
            processes.append({"rank": rank, "program": program, "observed": True, "threads": 1})
        inputs = {"(program)": {"elapsed": 10, "cpus": len(ranks)}}
        return made_up.write(self.dir / "p.json", rows, inputs=inputs, processes=processes)

    def uneven(self):
        return self.job([("./model", 2, 1), ("./model", 7, 3)])


@needs("cli")
class Narrowed(Views):
    def test_it_says_so_and_keeps_the_verdict_of_the_whole_run(self):
        profile = self.uneven()
        for options in (
            ("--ranks", "1"),
            ("--threads", "0"),
            ("--timer", "init"),
            ("--depth", "1"),
        ):
            text = self.report(profile, *options)
            self.assertIn(f"narrowed by {' '.join(options)}.", text)
            verdict = " ".join(text.split("\n\n")[1].split())
            self.assertEqual(verdict, f"Of the whole run: {self.json(profile)['verdict']['text']}")
            self.assertNotRegex(text, "Cause of loss| Ranks ")
            self.assertNotIn("diagnosis", self.json(profile, *options))
            self.assertNotIn("narrowed", self.report(profile, "-f", "classic", *options))

    def test_the_run_keeps_its_length_when_stored_too(self):
        profile = save(self.dir / "p.json", [timer("all", 8), timer("all/step", 2)])
        text = self.report(profile, "--timer", "step")
        self.assertRegex(text, r"(?s)\n8.00 s\n.*step +25.0%")
        self.report(profile, "--timer", "step", "-o", "part.json")
        self.assertEqual(self.report("part.json"), text)

    def test_a_timer_is_chosen_by_its_path(self):
        timers = [timer(path, 1) for path in ("a", "a/halo", "b", "b/halo")]
        profile = save(self.dir / "p.json", timers)
        for name in ("b/halo", "b > halo", "model: b > halo"):
            chosen = self.json(profile, "--timer", name)["timers"]
            self.assertEqual([entry["path"] for entry in chosen], [["b", "halo"]])


@needs("cli")
class Summary(Views):
    def test_causes_are_ranked_as_in_json(self):
        profile = self.uneven()
        first, second = self.json(profile)["diagnosis"]
        self.assertEqual(
            [
                (one["cause"], one["path"][-1], one["ranks"], one["seconds"])
                for one in (first, second)
            ],
            [("imbalance", "step", [1], 2.5), ("imbalance", "init", [1], 1)],
        )
        text = " ".join(self.report(profile).split())
        self.assertLess(text.index(first["text"]), text.index(second["text"]))
        self.assertEqual(text.count(first["advice"]), 1)

    def test_each_executable_has_its_own_tree_when_reduced_too(self):
        profile = self.job([("./atm", 9, 1)] * 2 + [("./oce", 3, 1)] * 2)
        self.report(profile, "--reduce", "ranks", "-o", "reduced.json")
        text = self.report(profile)
        self.assertEqual(self.report("reduced.json"), text)
        title, atm, oce, groups = text.split("\nGroup ")
        self.assertIn("SCT summary of ./atm and ./oce\n", title)
        self.assertIn("'./oce', ranks 2-3 ", oce)
        self.assertRegex(groups, r"./oce +2-3 +2 +10.0 s +100.0% +60.0%\n")
        self.assertRegex(atm, r"step +45.0% +9.00 s +9.00 s .* 0%")
        self.assertRegex(oce, r"step +15.0% +3.00 s +3.00 s .* 0%")
        groups = self.json(profile)["groups"]
        self.assertEqual([group["rank_ranges"] for group in groups], [[[0, 1]], [[2, 3]]])

    def test_the_parts_of_the_time_add_up(self):
        inputs = {"useful_sum": 13, "useful_max": 9}
        whole = timer("(program)", 10, ranks=2, inputs=inputs, metrics={"io_time": 2})
        parts = self.json(save(self.dir / "p.json", [whole], ranks=2))["breakdown"]
        percents = {name: round(100 * part, 9) for name, part in parts.items() if part}
        self.assertEqual(
            percents, {"computing": 55, "io": 10, "waiting_for_ranks": 25, "communication": 10}
        )

    def test_siblings_add_up_to_their_parent(self):
        cells = self.csv(HYBRID, "tables-csv")
        shares = {
            cell["timer"]: float(cell["value"])
            for cell in cells
            if (cell["table"], cell["column"]) == ("tree", "share")
            and cell["timer"].endswith(cell["row"])
        }
        self.assertGreater(len(shares), 3)
        for parent, share in shares.items():
            children = [own for path, own in shares.items() if path.rpartition(" > ")[0] == parent]
            self.assertLessEqual(sum(children), share + 1e-9, parent)

    def test_ranks_that_are_placed_in_turn_have_their_real_hosts(self):
        rows = [observed("(program)", rank, 10, 0 if rank < 3 else 8) for rank in range(8)]
        processes = [
            {"rank": rank, "host": f"node{'AB'[rank % 2]}", "observed": True, "threads": 1}
            for rank in range(8)
        ]
        inputs = {"(program)": {"elapsed": 10, "cpus": 8}}
        profile = made_up.write(self.dir / "p.json", rows, inputs=inputs, processes=processes)
        self.assertIn("ranks 0-2 on nodeA and nodeB", self.json(profile)["verdict"]["text"])

    def test_sets_of_ranks_have_no_limit(self):
        profile = self.job([("./atm", 9, 1), ("./oce", 3, 1)] * 512)
        self.report(profile, "--reduce", "ranks", "-o", "reduced.json")
        ranges = [group["rank_ranges"] for group in self.json("reduced.json")["groups"]]
        self.assertEqual(ranges, [[[r, r] for r in range(first, 1024, 2)] for first in (0, 1)])

    def test_ranks_that_the_run_does_not_have_are_refused(self):
        good = self.json(self.uneven(), "--reduce", "ranks")
        for change in (
            lambda profile: profile["timers"][0]["time"].update(count=3),
            lambda profile: profile["timers"][0]["time"].update(max_rank=2),
            lambda profile: profile["kinds"][0].update(ranks=[{"first": 0, "last": 2}]),
        ):
            bad = copy.deepcopy(good)
            change(bad)
            (self.dir / "bad.json").write_text(json.dumps(bad))
            self.assertRegex(self.sct("report", "bad.json", status=2).stderr, "rank|last")

    def test_io_memory_cores_and_what_was_not_measured(self):
        written = {"io_time": 2, "bytes_written": 5e8}
        timers = [
            timer("out", 4, metrics=written),
            timer("grid", 1, metrics={"memory_growth": 3e8}),
        ]
        amounts = {"peak_memory": 4e8, "cpu_time": 3, "core_wait": 0.5}
        run = {
            name: {"count": 1, **dict.fromkeys(("min", "mean", "max", "sum"), amount)}
            for name, amount in amounts.items()
        }
        profile = save(
            self.dir / "p.json", timers, elapsed=6, unmeasured=9, paused=1, mpi=True, **run
        )
        text = self.report(profile)
        self.assertRegex(text, r"\nout +2.00 s +50.0% +500 MB +250 MB/s\n")
        self.assertIn("Peak memory 400 MB\nPeak memory grew by 300 MB in 'grid'\n", text)
        self.assertIn("CPU time 3.00 s, and 500 ms waiting for a core\n", text)
        self.assertIn("9.00 s before MPI_Init returned, and 1.00 s while measuring was", text)

    def test_long_names_never_share_a_label(self):
        names = [f"{'x' * 150}{a}{'y' * 150}{b}{'z' * 150}" for a in "AB" for b in "CD"]
        text = self.report(save(self.dir / "p.json", [timer(name, 1) for name in names]))
        lines = text[text.index("\nTimer ") :].split("\n\n")[0].splitlines()[2:]
        self.assertEqual(len(set(lines)), 4, text)
        self.assertEqual(sum("xA" in line for line in lines), 2, text)


@needs("cli")
class Tables(Views):
    def test_csv_has_useful_time(self):
        lines = self.csv(self.uneven(), "csv")
        self.assertEqual(
            [line["useful"] for line in lines if line["name"] == "(program)"], ["3", "10"]
        )

    def test_the_operations_add_up_to_those_of_json(self):
        expected = {
            (" > ".join(entry["path"]), operation["name"]): operation
            for entry in self.json(HYBRID)["timers"]
            for operation in entry.get("operations", [])
        }
        self.assertTrue(expected)
        for options, column in (((), "time"), (("--reduce", "ranks"), "sum")):
            lines = self.csv(HYBRID, "operations-csv", *options)
            self.assertEqual({(line["path"], line["name"]) for line in lines}, set(expected))
            self.assertEqual({line["kind"] for line in lines}, {"operation"})
            for key, operation in expected.items():
                own = [line for line in lines if (line["path"], line["name"]) == key]
                self.assertEqual(sum(int(line["calls"]) for line in own), operation["calls"])
                time = sum(float(line[column]) for line in own)
                self.assertAlmostEqual(time, operation["time"]["sum"])

    def test_cube_gives_our_parallel_efficiency(self):
        cube = piped(SCT, "report", HYBRID, "-f", "cubex")
        paradigms = {
            one.findtext("name"): one.findtext("paradigm") for one in cube.regions.values()
        }
        useful = sum(
            sum(times)
            for path, times in cube.values["time"].items()
            if paradigms[path[-1]] not in ("mpi", "openmp")
        )
        efficiency = useful / len(cube.locations) / max(cube.inclusive("time"))
        ours = self.timer(self.json(HYBRID), "(program)")["efficiency"]["parallel"]
        self.assertAlmostEqual(efficiency, ours, places=3)
        self.assertIn("openmp", paradigms.values())

    def test_cube_spells_every_name_in_ascii(self):
        made_up.write(self.dir / "p.json", [row("größe 熱 🔥", 0, 1)])
        cube = piped(SCT, "report", self.dir / "p.json", "-f", "cubex")
        self.assertTrue(cube.members["anchor.xml"].isascii())
        self.assertEqual(cube.at("time", "größe 熱 🔥"), [1])


if __name__ == "__main__":
    main()

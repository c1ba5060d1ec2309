"""Functions, call sites, regions and kernels give the same figures in every format."""

import csv
import io
import json

import made_up
from harness import SCT, Case, main, needs
from test_cube import piped


def over_ranks(*times):
    order = sorted(range(len(times)), key=lambda rank: -times[rank])
    spread = {"min": min(times), "max": max(times), "sum": sum(times), "max_rank": order[0]}
    return {"time": spread, "most": [{"rank": rank, "time": times[rank]} for rank in order]}


def function(name, *times, **more):
    return {"name": name, "object": "/opt/model", "samples": 1000, **over_ranks(*times), **more}


@needs("cli")
class Details(Case):
    def setUp(self):
        """Rank 1 works 8 s of 10 and rank 0 only 2 s. The difference is in Pair::compute."""
        super().setUp()
        rows = [
            made_up.row("(program)", rank, 10, metrics={"mpi_time": wait})
            for rank, wait in enumerate((8, 2))
        ]
        processes = [{"rank": rank, "observed": True, "threads": 1} for rank in range(2)]
        inputs = {"(program)": {"elapsed": 10, "cpus": 2}}
        made_up.write(self.dir / "p.json", rows, inputs=inputs, processes=processes)
        profile = json.loads(self.report("-f", "json"))
        self.program = program = profile["timers"][0]
        program["functions"] = [
            function("Pair::compute", 0.5, 6.5, file="/src/pair.cpp", line=112),
            function("=operator<", 1, 1),
            function("x", 0.3, 0.3, named=False, offset=0x1A2B0),
            function("chance", 0.2, 0.2, samples=2),
        ]
        sites = [
            {"function": "solve", "file": "cg.f90", "line": line, "calls": 20, **over_ranks(*times)}
            for line, times in ((7, (7, 1)), (40, (1, 1)))
        ]
        program["operations"] = [
            {"name": "MPI_Allreduce", "calls": 40, "sites": sites, **over_ranks(8, 2)}
        ]
        program["kernels"] = [{"name": "stencil<3>", "calls": 8, **over_ranks(3, 3)}]
        self.profile = profile
        self.save()

    def save(self):
        (self.dir / "p.json").write_text(json.dumps(self.profile))

    def report(self, *options):
        return self.sct("report", "p.json", *options).stdout

    def test_the_summary_lists_each_kind(self):
        text = self.report()
        self.assertRegex(
            text, r"\n  Pair::compute \(pair.cpp:112\) +35.0% +3.50 s +6.50 s +86% +1\n"
        )
        self.assertRegex(text, r"\[MPI_Allreduce\] .*\n +from solve \(cg.f90:7\) +40.0% .* 10\n")
        self.assertRegex(text, r"stencil<3> +30.0%")
        self.assertIn("model+0x1a2b0", text)
        text = self.report("--all")
        self.assertRegex(text, r"\nMPI_Allreduce from solve \(cg.f90:7\) +40.0% .* 10 +0 ")
        self.assertNotIn("chance", text)

    def test_the_diagnosis_names_the_function_and_the_rank(self):
        headline = json.loads(self.report("-f", "json"))["diagnosis"][0]
        self.assertEqual(
            (headline["cause"], headline["ranks"], headline["place"]),
            ("imbalance", [1], "Pair::compute (pair.cpp:112)"),
        )
        self.assertIn(headline["place"], headline["text"])

    def test_no_function_is_blamed_for_an_imbalance_that_many_share(self):
        self.program["functions"] = [function(f"f{i}", 0.4, 1.6) for i in range(5)]
        self.save()
        headline = json.loads(self.report("-f", "json"))["diagnosis"][0]
        self.assertEqual((headline["cause"], headline["place"]), ("imbalance", None))

    def test_json_keeps_them_and_sums_up_what_is_chance(self):
        once = self.report("-f", "json")
        functions = json.loads(once)["timers"][0]["functions"]
        self.assertEqual(
            [(one["name"], one["time"]["sum"]) for one in functions],
            [("Pair::compute", 7), ("=operator<", 2), ("model+0x1a2b0", 0.6), ("(others)", 0.4)],
        )
        (self.dir / "p.json").write_text(once)
        self.assertEqual(self.report("-f", "json"), once)

    def test_csv_has_a_line_for_each(self):
        lines = list(csv.DictReader(io.StringIO(self.report("-f", "operations-csv"))))
        found = {(one["kind"], one["name"], one["line"]): one["max"] for one in lines}
        self.assertEqual(found["sampled_function", "Pair::compute", "112"], "6.5")
        self.assertEqual(found["sampled_function", "'=operator<", ""], "1")
        self.assertEqual(found["site", "MPI_Allreduce", "7"], "7")
        self.assertEqual(found["kernel", "stencil<3>", ""], "3")

    def test_cube_has_them_by_rank_and_leaves_time_alone(self):
        cube = piped(SCT, "report", self.dir / "p.json", "-f", "cubex")
        self.assertEqual(cube.at("sampled_time", "sampled: Pair::compute"), [0.5, 6.5])
        site = ("MPI_Allreduce", "from: solve (cg.f90:7)")
        self.assertEqual(cube.at("call_site_time", *site), [7, 1])
        self.assertEqual(cube.at("kernel_time", "kernel: stencil<3>"), [3, 3])
        self.assertEqual(cube.inclusive("time"), [10, 10])

    def test_cube_keeps_the_time_of_ranks_that_are_not_named(self):
        self.program["kernels"] = [{"name": "k", "time": {"max": 3, "sum": 4, "max_rank": 1}}]
        self.save()
        cube = piped(SCT, "report", self.dir / "p.json", "-f", "cubex")
        self.assertEqual(cube.at("kernel_time", "kernel: k"), [1, 3])

    def test_a_function_without_a_name_is_refused(self):
        del self.program["functions"][0]["name"]
        self.save()
        self.assertIn('"name" is missing', self.sct("report", "p.json", status=2).stderr)


if __name__ == "__main__":
    main()

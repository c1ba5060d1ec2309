"""Functions, call sites, regions and kernels in sct diff, sct scaling and the pages."""

import csv
import io
import json
import re

from browser import PageCase
from harness import Case, main, needs
from small_profiles import save, timer

PROGRAM = "(program)"
LESS = "std::vector<int>::operator<"
MARKUP = '</script><b id="x">a|b,"c"'


def spread(*times):
    most = max(times)
    return {
        "min": min(times),
        "mean": sum(times) / len(times),
        "max": most,
        "sum": sum(times),
        "max_rank": times.index(most),
    }


def function(name, *times, line=7, **more):
    """Sampled at 100 Hz. There is one time for each rank."""
    place = {"object": "/bin/app", "offset": 16 * line, "file": "/src/pair.cpp", "line": line}
    return {"name": name, "samples": round(100 * sum(times)), "time": spread(*times)} | place | more


def called(name, line, *times, **more):
    """A call site or a region."""
    place = {"object": "/bin/app", "offset": 16 * line, "file": "/src/comm.c", "line": line}
    return {"function": name, "calls": 10 * len(times), "time": spread(*times)} | place | more


def kernel(name, *times):
    return {"name": name, "calls": 10 * len(times), "time": spread(*times)}


def allreduce(*sites, ranks=1):
    seconds = sum(site["time"]["mean"] for site in sites)
    return {
        "name": "MPI_Allreduce",
        "calls": sum(site["calls"] for site in sites),
        "ranks": ranks,
        "time": spread(*[seconds] * ranks),
        "sites": sites,
    }


def all_kinds(folder, ranks, seconds, line=1):
    """A profile in which one of each kind takes `seconds` on each rank."""
    times = [seconds] * ranks
    halves = [seconds / 2] * ranks
    sites = [called("dot", line + i, *halves) for i in range(2)]
    inside = {
        "functions": [function(LESS, *times, line=line)],
        "operations": [allreduce(*sites, ranks=ranks)],
        "regions": [called("sweep", line, *times)],
        "kernels": [kernel(MARKUP, *times)],
    }
    timers = [
        timer([PROGRAM], 5 * seconds, ranks=ranks),
        timer([PROGRAM, "step"], 4 * seconds, ranks=ranks, **inside),
    ]
    return save(folder / f"{ranks}-{line}.json", timers, ranks=ranks)


@needs("cli")
class Diff(Case):
    def sampled(self, name, *functions):
        return save(self.dir / f"{name}.json", [timer([PROGRAM], 20, functions=functions)])

    def diff(self, *arguments):
        return json.loads(self.sct("diff", *arguments, "--format", "json").stdout)

    def test_all_kinds_match_by_name_though_lines_have_moved(self):
        files = all_kinds(self.dir, 2, 2), all_kinds(self.dir, 2, 4, line=50)
        diff = self.diff(*files)
        names = {"functions": LESS, "sites": "dot", "regions": "sweep", "kernels": MARKUP}
        for kind, name in names.items():
            (entry,) = diff[kind]
            figures = [entry[key] for key in ("path", "name", "old", "new", "change")]
            self.assertEqual(figures, [["step"], name, 2, 4, 2])
        self.assertEqual(diff["functions"][0]["samples"], {"old": 400, "new": 800})
        self.assertEqual(diff["sites"][0]["operation"], "MPI_Allreduce")
        self.assertIsNone(diff["kernels"][0]["significant"])
        text = self.sct("diff", *files).stdout
        for label in (LESS, "MPI_Allreduce from dot", "sweep", MARKUP.replace("|", r"\x7c")):
            self.assertRegex(text, re.escape(label) + r" +step +2.00 s +4.00 s +\+2.00 s .* slower")
        markdown = self.sct("diff", *files, "--format", "markdown").stdout
        self.assertIn("Sampled function", markdown)
        self.assertNotRegex(markdown, r"[^\\]<int|[^\\]<b |a\|b")

    def test_sampling_noise_is_neither_faster_nor_slower(self):
        rest = function("(others)", 2, others=True, named=False)
        old = self.sampled("old", function("a", 4), function("b", 4), function("rare", 0.02), rest)
        new = [function("a", 4.4), function("b", 4.8), function("rare", 0.04)]
        new = self.sampled("new", *new, function("born", 0.5), function("maybe", 0.06))
        found = {entry["name"]: entry for entry in self.diff(old, new)["functions"]}
        verdicts = {name: entry["significant"] for name, entry in found.items()}
        self.assertEqual(verdicts, {"a": False, "b": True, "born": True, "maybe": False})
        self.assertAlmostEqual(found["a"]["noise"], 1.96 * (400 + 440) ** 0.5 / 100, places=3)
        text = self.sct("diff", old, new, "--fail-above", "1", "--all").stdout
        self.assertRegex(text, r"\nb .* slower\nborn .* new\na .* noise\n")

    def test_repeated_runs_add_their_own_noise(self):
        old = [self.sampled(f"o{time}", function("a", time)) for time in (4, 8)]
        new = [self.sampled(f"n{time}", function("a", time)) for time in (6, 10)]
        (entry,) = self.diff("--old", *old, "--new", *new)["functions"]
        self.assertEqual([entry["change"], entry["significant"]], [2, False])

    def test_a_side_without_samples_has_not_become_faster(self):
        diff = self.diff(self.sampled("old", function("a", 4)), self.sampled("new"))
        self.assertEqual(diff["functions"], [])
        self.assertRegex(diff["notes"][0], "Only the old side has .*[Ss]ampled function")

    def test_a_call_site_that_has_vanished_is_shown(self):
        def run(name, *sites):
            operations = [allreduce(called("dot", 9, 1), *sites)]
            return save(self.dir / name, [timer([PROGRAM], 20, operations=operations)])

        files = run("a.json", called("norm", 20, 0.661)), run("b.json")
        self.assertRegex(self.sct("diff", *files).stdout, "from norm +661 ms +0 s .* gone")


@needs("cli")
class Verdict(Case):
    def verdict(self, whole, **run):
        file = save(self.dir / "p.json", [whole], **run)
        return json.loads(self.sct("report", file, "-f", "json").stdout)["verdict"]

    def test_threads_that_sleep_between_short_regions_are_woken(self):
        inputs = {"cpus": 2, "useful_sum": 4, "useful_max": 2, "outside_sum": 20, "outside_max": 10}
        inputs |= {"idle": 0, "overhead": 8}
        whole = timer([PROGRAM], 10, inputs=inputs, regions=[called("step", 5, 10, calls=200_000)])
        asleep = self.verdict(whole, threads=2, cpu_time={"count": 1, **spread(8)})
        self.assertIn("Waking threads costs 8.00 s", asleep["text"])
        self.assertIn("OMP_WAIT_POLICY", asleep["advice"])
        spinning = self.verdict(whole, threads=2, cpu_time={"count": 1, **spread(20)})
        self.assertNotIn("Waking", spinning["text"])

    def test_samples_in_mpi_and_in_libsct_are_not_the_programs_work(self):
        functions = [
            function("opal_progress", 5, 5, object="/lib/libopen-pal.so.40"),
            function("sct_observe_enter", 3, 3, object="/lib/libsct.so.1"),
            function("work", 2, 2),
        ]
        whole = timer([PROGRAM], 10, ranks=2, functions=functions)
        text = self.verdict(whole, ranks=2, mpi=True)["text"]
        self.assertRegex(text, r"^The largest piece of work is work .* 50.0% of the run in MPI")


@needs("cli")
class Scaling(Case):
    def test_each_kind_has_a_table_and_columns(self):
        files = all_kinds(self.dir, 2, 3, line=9), all_kinds(self.dir, 1, 4)
        text = self.sct("scaling", *files).stdout
        for label in (LESS, "MPI_Allreduce from dot", "sweep", MARKUP.replace("|", r"\x7c")):
            self.assertRegex(text, re.escape(label) + r" +step +4.00 s +3.00 s\n")
        output = self.sct("scaling", *files, "--format", "csv").stdout
        header, *lines = csv.reader(io.StringIO(output))
        columns = [f"function:step:{LESS}", "site:step:MPI_Allreduce from dot"]
        self.assertEqual(header[-4:], [*columns, "region:step:sweep", f"kernel:step:{MARKUP}"])
        self.assertEqual([line[-4:] for line in lines], [["4"] * 4, ["3"] * 4])

    def test_a_timer_has_only_its_own(self):
        timers = [timer(name, 2, functions=[function(f"{name}_loop", 1)]) for name in "ab"]
        files = [save(self.dir / f"{n}.json", timers, ranks=n) for n in (1, 2)]
        text = self.sct("scaling", *files, "--timer", "a").stdout
        self.assertIn("a_loop", text)
        self.assertNotIn("b_loop", text)


@needs("cli")
class Pages(PageCase):
    def report(self, *timers, **run):
        self.sct("report", save(self.dir / "p.json", timers, **run), "-o", "p.html")
        self.show("p.html")

    def test_a_binary_opens_with_its_code(self):
        inputs = {"elapsed": 4, "cpus": 4, "useful_sum": 12, "useful_max": 4, "outside_sum": 16}
        inputs |= {"outside_max": 4, "idle": 0, "overhead": 0}
        sites = called("norm", 9, 0.5, 0.5), called("dot", 30, 2, 1)
        inside = {
            "functions": [function(LESS, 4, 8), function("rare", 0.01, 0.02)],
            "operations": [allreduce(*sites, ranks=2)],
            "regions": [called("sweep", 5, 4, 4, efficiency={"inputs": inputs})],
            "kernels": [kernel(MARKUP, 1, 3)],
        }
        self.report(timer([PROGRAM], 10, ranks=2, **inside), ranks=2, threads=2)
        functions = self.page.table("functions")
        first = functions[f"{LESS} (pair.cpp:7)"]
        figures = [first[key] for key in ("Share", "Mean", "Max", "Max on", "Samples")]
        self.assertEqual(figures, ["60.0%", "6.00 s", "8.00 s", "1", "1,200"])
        self.assertEqual(list(functions)[1], "(others)")
        self.assertEqual(self.page.in_view(".frame.code")[0], True)
        region = self.page.table("regions")["sweep (comm.c:5)"]
        self.assertEqual([region["Efficiency"], region["Balance"]], ["75.0%", "75.0%"])
        self.assertEqual(list(self.page.table("kernels")), [MARKUP])
        dot, norm = "MPI_Allreduce from dot (comm.c:30)", "MPI_Allreduce from norm (comm.c:9)"
        self.assertEqual(self.page.column("sites", "Share"), {dot: "15.0%", norm: "5.0%"})
        self.page.press("/", *"norm")
        self.assertEqual(list(self.page.table("sites")), [norm])

    def test_choosing_and_searching_lead_to_a_function(self):
        many = [function(f"f{i}", 1 - i / 50, line=i + 1) for i in range(20)]
        self.report(
            timer([PROGRAM], 40),
            timer([PROGRAM, "solve"], 20, functions=many),
            timer([PROGRAM, "output"], 10, functions=[function("pack", 5)]),
            timer([PROGRAM, "idle"], 1),
        )
        self.page.click("#timers tbody tr", PROGRAM)
        self.assertEqual(
            self.page.rows("[data-table=functions] tbody")[0][:2], ["pack (pair.cpp:7)", "output"]
        )
        self.page.click("#timers tbody tr", "idle")
        self.assertEqual(self.page.table("functions"), {})
        self.page.click("#timers tbody tr", "solve")
        self.assertEqual(len(self.page.table("functions")), 12)
        self.page.click("[data-table=functions] button", "8 left")
        self.assertEqual(len(self.page.table("functions")), 20)
        self.assertRegex(self.page.text("[data-table=functions] :focus"), "^f12 ")
        self.page.click("#timers tbody tr", "output")
        self.page.press("/", *"f17", "Enter")
        self.assertEqual(self.page.text("#chosen > bdi"), "solve")
        self.assertEqual(list(self.page.table("functions")), ["f17 (pair.cpp:18)"])

    def test_the_functions_of_threads_share_the_whole(self):
        functions = [function("a", 6), function("b", 2)]
        self.report(timer([PROGRAM], 2, functions=functions), threads=4)
        self.assertEqual(list(self.page.column("functions", "Share").values()), ["75.0%", "25.0%"])

    def test_code_without_names_says_what_would_help(self):
        nameless = function("app+0x70", 6, named=False, file=None)
        self.report(timer([PROGRAM], 6, functions=[nameless]))
        self.assertEqual(list(self.page.table("functions")), ["app+0x70"])
        self.assertIn("app", self.page.text("#footnotes"))

    def test_the_scaling_page_has_each_kind(self):
        self.sct("scaling", all_kinds(self.dir, 1, 4), all_kinds(self.dir, 2, 3), "-o", "s.html")
        self.show("s.html")
        labels = {"functions": LESS, "sites": "MPI_Allreduce from dot", "kernels": MARKUP}
        for kind, label in (labels | {"regions": "sweep"}).items():
            rows = self.page.rows(f"[data-table^={kind}] tbody")
            self.assertEqual(rows[0], [label, "step", "4.00 s", "3.00 s"])


if __name__ == "__main__":
    main()

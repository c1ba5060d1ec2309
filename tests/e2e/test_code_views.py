"""Functions, call sites, regions and kernels in sct diff, sct scaling and the pages."""

import csv
import io
import json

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
            self.assertRegex(text.split(label)[-1], r"^ +step +2.00 s +4.00 s +\+2.00 s +slower")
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
        text = self.sct("diff", old, new, "--fail-above", "1").stdout
        self.assertRegex(text, r"\bb .* slower\n *born .* slower\n *a .* noise\n")

    def test_repeated_runs_add_their_own_noise(self):
        old = [self.sampled(f"o{time}", function("a", time)) for time in (4, 8)]
        new = [self.sampled(f"n{time}", function("a", time)) for time in (6, 10)]
        (entry,) = self.diff("--old", *old, "--new", *new)["functions"]
        self.assertEqual([entry["change"], entry["significant"]], [2, False])

    def test_a_side_without_samples_has_not_become_faster(self):
        diff = self.diff(self.sampled("old", function("a", 4)), self.sampled("new"))
        self.assertEqual(diff["functions"], [])
        self.assertRegex(diff["notes"][0], "Only the old side has sampled functions")


@needs("cli")
class Scaling(Case):
    def test_each_kind_has_a_table_and_columns(self):
        files = all_kinds(self.dir, 2, 3, line=9), all_kinds(self.dir, 1, 4)
        text = self.sct("scaling", *files).stdout
        for label in (LESS, "MPI_Allreduce from dot", "sweep", MARKUP.replace("|", r"\x7c")):
            self.assertRegex(text.split(label)[-1], r"^ in step +4.00 s +3.00 s\n")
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

    def names(self, table):
        return self.page.texts(f"{table} tbody th > bdi")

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
        first, rest = self.page.rows("#functions tbody")
        self.assertEqual(first, [LESS, "pair.cpp:7", "60.0%", "6.00 s", "8.00 s", "1", "1,200"])
        self.assertEqual(rest[0], "(others)")
        self.assertIn("sampled", self.page.text("#functions-card h3"))
        in_view = "e.getBoundingClientRect().bottom < innerHeight"
        self.assertEqual(self.page.each("#functions", in_view), [True])
        self.assertEqual(self.page.rows("#regions tbody")[0][-3:], ["75.0%", "75.0%", "100.0%"])
        self.assertEqual(self.names("#kernels"), [MARKUP])
        operation, *sites = self.page.rows("#operations tbody")
        self.assertIn("MPI_Allreduce", operation[0])
        self.assertEqual(
            [site[:2] for site in sites], [["dotcomm.c:30", "15.0%"], ["normcomm.c:9", "5.0%"]]
        )
        self.page.press("/", *"norm")
        self.assertEqual(self.names("#operations"), ["norm"])

    def test_choosing_and_searching_lead_to_a_function(self):
        many = [function(f"f{i}", 1 - i / 50, line=i + 1) for i in range(20)]
        self.report(
            timer([PROGRAM], 40),
            timer([PROGRAM, "solve"], 20, functions=many),
            timer([PROGRAM, "output"], 10, functions=[function("pack", 5)]),
            timer([PROGRAM, "idle"], 1),
        )
        self.assertEqual(self.page.rows("#functions tbody")[0][0], "packin output")
        self.page.click("#timers tbody tr", "idle")
        self.assertEqual(self.page.texts("#functions-card"), [])
        self.page.click("#timers tbody tr", "solve")
        self.assertEqual(len(self.names("#functions")), 8)
        self.page.click("#functions button", "12 left")
        self.assertEqual(len(self.names("#functions")), 20)
        self.page.click("#timers tbody tr", "output")
        self.page.press("/", *"f17", "Enter")
        self.assertEqual(self.names("#timers"), ["solve"])
        self.assertEqual(self.names("#functions"), ["f17"])

    def test_small_call_sites_are_folded(self):
        sites = [called(f"f{line}", line, line / 1000) for line in (1, 2, 3)]
        self.report(timer([PROGRAM], 10, operations=[allreduce(*sites)]))
        self.assertEqual(self.names("#operations"), [])
        self.page.click("#operations button", "3 call sites")
        self.assertEqual(self.names("#operations"), ["f3", "f2", "f1"])

    def test_the_functions_of_threads_share_the_whole(self):
        functions = [function("a", 6), function("b", 2)]
        self.report(timer([PROGRAM], 2, functions=functions), threads=4)
        self.assertEqual([row[2] for row in self.page.rows("#functions tbody")], ["75.0%", "25.0%"])

    def test_code_without_names_says_what_would_help(self):
        nameless = function("app+0x70", 6, named=False, file=None)
        self.report(timer([PROGRAM], 6, functions=[nameless]))
        self.assertEqual(self.page.rows("#functions tbody")[0][:2], ["app+0x70", ""])
        self.assertIn("app", self.page.text("#names-hint"))

    def test_the_scaling_page_has_each_kind(self):
        self.sct("scaling", all_kinds(self.dir, 1, 4), all_kinds(self.dir, 2, 3), "-o", "s.html")
        self.show("s.html")
        labels = {"functions": LESS, "sites": "MPI_Allreduce from dot", "kernels": MARKUP}
        for kind, label in (labels | {"regions": "sweep"}).items():
            rows = self.page.rows(f"#{kind} tbody")
            self.assertEqual(rows, [[f"{label} in step", "4.00 s", "3.00 s"]])


if __name__ == "__main__":
    main()

"""Reports across MPI ranks."""

import itertools

from harness import main, needs
from machine import build_job, scripted
from scripts import ScriptCase, rows, timed

BY_RANK = timed("t", "1,1")
REDUCE = {"SCT_PROC_CHOICE": "SCT_REDUCE_ALL"}


@needs("mpi")
class Ranks(ScriptCase):
    def test_ranks_are_matched_by_name(self):
        text = f"rank{{ 0 {timed('a', 1)} {timed('b', 2)} }} "
        text += f"rank{{ 2 {timed('c', 3)} {timed('b', 4)} {timed('b', 3)} }}"
        done = self.script(
            f"{text} report '' putenv SCT_PROC_CHOICE=reduce_all report '' report b", ranks=3
        )
        listed = ["a 0 1", "b 0 2", "c 2 3", "b 2 7"]
        b = "b 0 3 7 9 42.857"
        self.assert_report(done, [*listed, "a 0 0.3333 1 1 33.333", b, "c 0 1 3 3 33.333", b])
        self.assertEqual(done.stdout.count(" proc |"), 3)

    def test_init_before_mpi(self):
        done = self.script(
            f"init m context c mpi init enter 1 {BY_RANK} report '' mpi finalize", ranks=2, **REDUCE
        )
        self.assert_report(done, ["t 1 1.5000 2 3 75"])

    def test_no_communicator_means_a_report_each(self):
        self.script(f"comm 0 init m {BY_RANK} report ''", ranks=2, SCT_OUT="json")
        self.assertEqual(self.files(), ["sct-timings.json", "sct-timings.rank-1.json"])
        self.assertEqual(self.timer(self.load("sct-timings.rank-1.json"), "t")["time"]["sum"], 2)

    def test_contexts_on_communicators_that_are_freed(self):
        text = "mpi pairs context pair mpi free mpi odd context odd mpi free "
        text += f"enter 1 {BY_RANK} leave 1"
        text += (
            f" rank{{ 1 enter 2 {BY_RANK} leave 2 }} report '' putenv SCT_PROC_CHOICE=0 report ''"
        )
        done = self.script(text, ranks=4, **REDUCE)
        self.assert_report(
            done, ["t 1 1.5000 2 3 75", "t 3 3.5000 4 7 87.500", "t 0 1 2 2 50", "t 0 1", "t 0 3"]
        )

    def test_separate_communicators_write_at_once(self):
        self.script(f"mpi pairs init m {BY_RANK} report ''", ranks=4, SCT_OUT="json,file", **REDUCE)
        sums = [
            self.timer(self.load(name), "t")["time"]["sum"]
            for name in self.files()
            if ".json" in name
        ]
        self.assertEqual(sorted(sums), [3, 7])
        text = rows((self.dir / "sct-timings.txt").read_text())
        self.assertEqual(sorted(text), ["t 1 1.5000 2 3 75", "t 3 3.5000 4 7 87.500"])

    def test_a_context_wider_than_the_default_one(self):
        text = f"mpi pairs init m comm 1 context all enter 1 {BY_RANK} leave 1 report ''"
        self.script(text, ranks=4, SCT_OUT="json")
        timer = self.timer(self.load("sct-timings.context-1.json"), "t")
        self.assertEqual((timer["context"], timer["ranks"], timer["time"]["sum"]), ("all", 4, 10))

    def test_the_roots_settings_apply(self):
        text = f"rank{{ 1 putenv SCT_PROC_CHOICE=1 putenv SCT_OUT=json }} {BY_RANK} report ''"
        self.assert_report(self.script(text, ranks=2, **REDUCE), ["t 1 1.5000 2 3 75"])
        self.assertEqual(self.files(), [])

    def test_a_rank_that_does_not_exist(self):
        done = self.script(f"{BY_RANK} report ''", ranks=2, SCT_PROC_CHOICE=2)
        self.assert_report(done, ["t 0 1", "t 1 2"], "there is no rank 2")

    def test_a_report_after_mpi_finalize(self):
        self.assert_report(
            self.script(
                f"mpi init {BY_RANK} mpi finalize report ''", ranks=2, SCT_OUT="file", **REDUCE
            ),
            [],
            "after MPI_Finalize",
        )
        self.assertEqual(
            sorted(rows((self.dir / "sct-timings.txt").read_text())), ["t 0 1", "t 1 2"]
        )

    def test_the_root_says_that_it_waits_and_keeps_waiting(self):
        done = self.call(build_job("late_report.c"), ranks=2, under=scripted())
        self.assertRegex(done.stderr, r"\Asct: the report has waited 60 s .* keeps waiting.*\n\Z")
        self.assertEqual(rows(done.stdout), ["t 0 0", "t 1 61"])

    def test_warnings_are_summed_up(self):
        done = self.script("stop t report '' report ''", ranks=5)
        self.assertRegex(
            done.stderr, r"\Asct: (timer \"t\" is stopped.*)\nsct: \1 \(on rank 1 and 3 more\)\n\Z"
        )

    def test_a_failed_write_leaves_no_rank_waiting(self):
        done = self.script(
            f"{BY_RANK} report ''", ranks=3, SCT_OUT="json", SCT_FILENAME="/dev/full"
        )
        self.assert_report(done, ["t 0 1", "t 1 2", "t 2 3"], "No space left")


# Seconds by timer, rank and thread; None is the serial phase. Rank 2 has a third thread.
THREADS = [2, 2, 3]
TIMES = {
    "both": {
        (r, t): 8 + r if t is None else 1 + r + 2 * t
        for r in range(3)
        for t in [*range(THREADS[r]), None]
    },
    "lone": {(1, None): 5},
    "worker": {(r, 1): 3 + r for r in range(3)},
}
TEAM = f"{timed('both', '1,1,2')} thread{{ 1 {timed('worker', '3,1')} }}"
PROGRAM = f"new both new lone new worker {timed('both', '8,1')} rank{{ 1 {timed('lone', 5)} }} "
PROGRAM += " ".join(
    f"rank{{ {rank} team{{ {threads} {TEAM} }} }}" for rank, threads in enumerate(THREADS)
)
CHOICES = list(
    itertools.product(
        ["select_all", "reduce_all", 0, 2],
        ["select_all", "reduce_all", 0, 1, 2],
        ["select_all", "merge_simple", "serial_only", "parallel_only"],
    )
)


def expected_rows(proc, thread, merging):
    """What the classic rules give, in any order: the labels of each row, and its numbers."""
    cells = {}
    for name, times in TIMES.items():
        for (rank, own), time in times.items():
            if merging == ("parallel_only" if own is None else "serial_only"):
                continue
            lane = 0 if own is None and merging == "merge_simple" else own
            if proc not in ("select_all", "reduce_all", rank) or (
                isinstance(thread, int) and lane not in (None, thread)
            ):
                continue
            ranks = range(3) if proc == "reduce_all" else [rank]
            labels = [name] if proc == "reduce_all" else [name, rank]
            members = len(ranks)
            if thread == "reduce_all":
                members = members if lane is None else sum(THREADS[each] for each in ranks)
                labels += ["serial" if lane is None else "parallel"] * (merging == "select_all")
            else:
                serial = 0 if merging == "serial_only" else 3 if proc == "reduce_all" else "serial"
                labels.append(serial if lane is None else lane)
            values = cells.setdefault((" ".join(map(str, labels)), members), {})
            values[rank, lane] = values.get((rank, lane), 0) + time
    for (labels, members), found in cells.items():
        values = [*found.values()] + [0] * (members - len(found))
        mean = sum(values) / members
        reduced = [min(values), mean, max(values), sum(values), 100 * mean / max(values)]
        yield labels, reduced if "reduce_all" in (proc, thread) else values


@needs("mpi", "openmp")
class Choices(ScriptCase):
    def run_all(self, program, **env):
        reports = (
            f"putenv SCT_PROC_CHOICE={proc} putenv SCT_THREAD_CHOICE={thread} "
            f"putenv SCT_SP_MERGING={merging} "
            f"putenv SCT_FILENAME={i} report ''"
            for i, (proc, thread, merging) in enumerate(CHOICES)
        )
        done = self.script(
            f"{program} {' '.join(reports)}",
            ranks=3,
            openmp=True,
            SCT_OUT="file,json",
            timeout=200,
            **env,
        )
        self.assertEqual(done.stderr, "")
        return [(self.dir / f"{i}.txt").read_text() for i in range(len(CHOICES))]

    def test_every_combination(self):
        for choice, report in zip(CHOICES, self.run_all(PROGRAM), strict=True):
            with self.subTest(choice):
                expected = dict(expected_rows(*choice))
                width = 5 if "reduce_all" in choice[:2] else 1
                found = {
                    " ".join(row[:-width]): row[-width:] for row in map(str.split, rows(report))
                }
                self.assertEqual(
                    (found.keys(), len(rows(report))), (expected.keys(), len(expected))
                )
                for labels, values in expected.items():
                    for got, want in zip(found[labels], values, strict=True):
                        self.assertAlmostEqual(float(got), want, delta=1e-3)

    @needs("cli")
    def test_the_stored_profile_prints_the_same(self):
        program = "mpi pairs context pair new unused_but_longest "
        program += f"start all count cells {PROGRAM} stop all "
        program += (
            f"new lone enter 1 start running team{{ 2 start both count cells {TEAM} stop both }}"
        )
        reports = self.run_all(program, SCT_CALLSTATS=1, SCT_NESTEDTIMERS=1, SCT_EVENTCOUNTERS=2)
        for i, report in enumerate(reports):
            with self.subTest(CHOICES[i]):
                self.assertEqual(
                    self.sct("report", f"{i}.json", "--format", "classic").stdout, report
                )


main()

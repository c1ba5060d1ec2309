"""The report of sct run, in jobs where not every rank is measured or MPI ends in an unusual way."""

import os
import re

from harness import SCT, SOURCE, Case, build, launcher, main, needs, setting
from machine import build_job, scripted

RUN = (SCT, "run", "-o", "run.json")


def plain(*flags):
    return build_job("ending.c", *flags, libs=())


def library(source, *flags):
    return build(source, "-shared", "-fPIC", *flags, libs=())


def preloading(library):
    """The start of a command that keeps what is preloaded already."""
    return ("sh", "-c", 'export LD_PRELOAD="$LD_PRELOAD:$0" && exec "$@"', library)


@needs("mpi", "intercept", "cli")
class Ending(Case):
    def job(self, *ranks, says=(), **env):
        """Runs one command per rank. The program must not notice that it is measured."""
        words = [word for command in ranks for word in (":", "-n", 1, *command)]
        done = self.call(*launcher(1), *words[3:], under=scripted(), **env)
        expected = ["disturbed 0 times", *says] * len(ranks)
        self.assertEqual(sorted(done.stdout.splitlines()), sorted(expected), done.stderr)
        return " ".join(done.stderr.split())

    def assert_whole(self, stderr):
        profile = self.load("run.json")
        self.assertEqual(stderr.count("SCT summary"), 1, stderr)
        self.assertTrue(stderr.startswith("SCT summary"), stderr)
        self.assertTrue(profile["run"]["complete"])
        self.assertEqual(self.timer(profile, "(program)")["ranks"], 2)
        self.assertIn("Parallel efficiency is 50.0%", stderr)

    def assert_part(self, file, ranks, words):
        profile = self.load(file)
        self.assertFalse(profile["run"]["complete"])
        self.assertEqual([process["rank"] for process in profile["processes"]], ranks)
        summary = " ".join(self.sct("report", file).stdout.split())
        self.assertRegex(summary, f"This report is partial: .*{words}")
        self.assertNotIn("snapshots", summary)


class SomeRanks(Ending):
    def test_the_last_rank_is_not_measured(self):
        stderr = self.job((*RUN, "--ideal", plain()), [plain()])
        self.assertRegex(stderr, "^SCT summary.* partial: .* 1 of the 2 ranks. Missing: rank 1,")
        self.assert_part("run.json", [0], "Missing: rank 1,")

    def test_a_mix_with_contexts_keeps_the_numbers_of_the_world(self):
        program = build_job("ending.c", "-DTIMERS")
        measured = (*RUN, program)
        stderr = self.job([program], measured, [program], measured, measured)
        self.assertEqual(stderr.count("SCT summary"), 1, stderr)
        self.assert_part("run.json", [1, 3, 4], "3 of the 5 ranks. Missing: ranks 0, 2,")
        timers = self.load("run.json")["timers"]
        self.assertEqual([timer["ranks"] for timer in timers if "work" in timer["path"]], [1, 1, 1])

    def test_a_disabled_rank_and_only_the_name_service(self):
        run = (*preloading(library("poor_launcher.c")), *RUN, plain())
        self.job(("env", "SCT_ENABLE=0", *run), run, run)
        self.assert_part("run.json", [1, 2], "Missing: rank 0,")


class Tree(Case):
    def together(self, *arguments):
        tree = f"-I{SOURCE}/src", SOURCE / "src/intercept/mpi/roll/tree.c"
        program = build("roll_tree.c", *tree, libs=())
        return int(self.call(program, *arguments).stdout)

    def test_all_ranks_find_each_other(self):
        for stages in 1, 2:
            self.assertEqual(self.together(stages, 0, 1, 30), 600)

    def test_ranks_that_count_on_each_other_agree_whoever_is_absent_or_late(self):
        for stages in 1, 2:
            self.assertIn(self.together(stages, 3, 400, 0.2), range(1, 600))


class NoChannel(Ending):
    def run_with(self, *settings):
        preload = preloading(library("poor_launcher.c", "-DNO_NAMES"))
        return (*preload, "env", *settings, *RUN, plain())

    def test_all_ranks_report_together(self):
        self.assert_whole(self.job(*[self.run_with("SCT_IDEAL_NETWORK=1")] * 2))

    def test_waiting_ranks_give_up_and_each_saves_its_part(self):
        run = self.run_with("SCT_REPORT_TIMEOUT=0.02")
        self.job(run, [plain()], run)
        self.assert_part("run.json", [0], "Missing: ranks 1-2, .*SCT_REPORT_TIMEOUT")
        self.assert_part("run.rank-2.json", [2], "Missing: ranks 0-1, .*SCT_REPORT_TIMEOUT")


class Finalizing(Ending):
    def test_a_delete_callback_sends(self):
        self.assert_whole(self.job(*[(*RUN, plain(), "farewell")] * 2))

    def test_from_an_exit_handler_and_from_a_librarys_destructor(self):
        (self.dir / "empty.c").write_text("")
        program = build_job(self.dir / "empty.c", libs=(library("ending.c"),))
        self.assert_whole(self.job((*RUN, program, "atexit"), (*RUN, program, "destructor")))

    def test_the_warning_of_a_late_rank_comes_before_that_rank(self):
        done = self.call(*RUN, build_job("late_report.c", "-DSCT_RUN"), ranks=2, under=scripted())
        self.assertRegex(done.stderr, r"\Asct: the report has waited 60 s .*\nrank 1 comes\n")

    def test_few_descriptors(self):
        limited = ("sh", "-c", 'ulimit -n 128 && exec "$@"', "sh")
        self.assert_whole(self.job(*[(*limited, *RUN, plain())] * 2))

    def test_no_communicator_is_left(self):
        if setting("mpi_name") != ["MPICH"]:
            self.skipTest("only MPICH runs out of communicators soon")
        self.assertIn("another communicator", self.job(*[(*RUN, plain(), "greedy")] * 2))
        self.assertEqual(sorted(os.listdir(self.dir)), ["run.json", "run.rank-1.json"])


class AfterFinalize(Ending):
    def late_lines(self, *arguments):
        program = build_job("after_finalize.c")
        stderr = self.call(*RUN, program, *arguments, ranks=2, under=scripted()).stderr
        self.assertEqual(stderr.count("SCT summary"), 1, stderr)
        return sorted(re.findall(r"leaves out what (.*)", stderr))

    def test_each_rank_names_what_the_report_lacks(self):
        said = [
            'rank 0 timed after that: "total" (500 ms), "step" (200 ms), "brief" (0 s), '
            '"post" (300 ms)',
            'rank 1 timed after that: "total" (800 ms), "step" (200 ms), "post" (600 ms)',
        ]
        for way in ("return", "_exit", "quick_exit"):
            with self.subTest(way):
                self.assertEqual(self.late_lines(way), said)

    def test_a_timer_that_only_encloses_the_call_is_not_named(self):
        self.assertEqual(self.late_lines(), [])


class Sessions(Ending):
    def program(self):
        program = build("sessions.c", libs=())
        if self.call(program, "ask", status=None).returncode:
            self.skipTest("this MPI has no sessions")
        return program

    def assert_apart(self, *command):
        stderr = self.call(*command, ranks=2).stderr
        self.assertEqual(stderr.count("This report is partial"), 2, stderr)
        self.assertEqual(
            sorted(path.name for path in self.dir.glob("run*")), ["run.json", "run.rank-1.json"]
        )
        for rank, file in enumerate(["run.json", "run.rank-1.json"]):
            self.assert_part(
                file, [rank], f"Missing: rank {1 - rank}, .* MPI sessions .* not measured"
            )
            calls = self.timer(self.load(file), "(program)")["operations"]
            self.assertLess({"MPI_Session_init", "MPI_Allreduce"}, {call["name"] for call in calls})

    def test_each_rank_has_a_label_and_a_file(self):
        self.assert_apart(*RUN, self.program())

    def test_behind_a_script(self):
        self.assert_apart(*RUN, "sh", "-c", '"$0"; true', self.program())

    def test_the_snapshots_are_of_one_job(self):
        self.call(SCT, "run", "--snapshots", "snaps", self.program(), ranks=2)
        self.assertIn("2 of 2 ranks", self.sct("watch", "snaps").stdout)

    def test_with_mpi_init_too_there_is_one_report(self):
        stderr = self.call(*RUN, self.program(), "world", ranks=2).stderr
        self.assertEqual(stderr.count("SCT summary"), 1, stderr)
        profile = self.load("run.json")
        self.assertTrue(profile["run"]["complete"])
        calls = [call["name"] for call in self.timer(profile, "(program)")["operations"]]
        self.assertNotIn("MPI_Session_init", calls, "it came before (program) began")

    def test_a_session_that_outlasts_mpi_finalize(self):
        self.call(*RUN, self.program(), "outlasting", ranks=2)
        if setting("mpi_name") == ["MPICH"] and (self.dir / "run.rank-1.json").exists():
            self.assert_part("run.rank-1.json", [1], "Missing: rank 0, .* MPI sessions")
        else:
            self.assertEqual(self.timer(self.load("run.json"), "(program)")["ranks"], 2)


class OtherLayers(Ending):
    SAYS = ("the tool saw the start and the end",)

    def test_a_tool_before_us_and_one_after_us(self):
        tool = library("ending_tool.c")
        before = (*preloading(tool), *RUN, plain())
        after = (*RUN, build_job("ending.c", libs=("-Wl,--no-as-needed", tool)))
        self.assert_whole(self.job(before, after, says=self.SAYS))

    def test_mpi_that_is_reached_through_a_handle_is_not_measured(self):
        done = self.call(*RUN, build("ending_unseen.c", libs=("-ldl",)), ranks=2)
        self.assertNotIn("100.0%.", done.stderr)
        for rank, file in enumerate(["run.json", "run.rank-1.json"]):
            self.assert_part(file, [rank], "Efficiencies were not measured: MPI was started past")


main()

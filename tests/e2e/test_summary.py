"""The summary of whole runs, in scripted time."""

import os
import pty
import re
import subprocess

from harness import ENV, SOURCE, Case, build, main, needs, runnable
from machine import build_job, scripted

MPI = "-DUSE_MPI"


def words(text):
    return " ".join(text.split())


def tree(text):
    """The indented names of the call tree, with their marks."""
    table = text[text.index("\nTimer ") :].split("\n\n")[0]
    return [re.match(r" *\S+( [~*])*", line)[0] for line in table.splitlines()[2:]]


class Summary(Case):
    def summarise(self, openmp=False, ranks=0, reading_ns=None, **env):
        if ranks:
            program = build_job("summary_model.c", MPI, openmp=openmp)
        else:
            program = build("summary_model.c", openmp=openmp)
        machine = scripted(reading_ns=reading_ns)
        text = self.call(
            program, ranks=ranks, under=machine, **{"SCT_OUT": "summary", **env}
        ).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        return text

    def test_a_serial_run_shows_its_tree_marks_and_counters(self):
        text = self.summarise(reading_ns=10, SCT_SUMMARY_ALL=1)
        names = [name.rstrip(" ~") for name in tree(text)]
        self.assertEqual(names[:4], ["total *", "  step", "    physics", "      radiation"])
        self.assertCountEqual(names[4:], ["    exchange", "  exchange", "  empty"])
        self.assertIn("  empty ~", tree(text))
        self.assertIn("      radiation", tree(text))
        self.assertIn("The largest piece of work is in 'radiation'", text)
        self.assertIn("\ngrid=R2B4\n", text)
        self.assertRegex(text, r"> radiation +1.00 k +1.25 k\n")

    @needs("openmp")
    def test_workers_hang_under_the_timer_around_their_region(self):
        text = self.summarise(openmp=True)
        self.assertEqual(tree(text)[2:4], ["    physics", "      radiation"])
        self.assertIn("Imbalance between threads in 'radiation' costs 380 ms", text)
        self.assertIn("thread 1 takes 800 ms against a mean of 420 ms", words(text))
        self.assertIn("Efficiencies were not measured: start the program with sct run", text)

    @needs("mpi", "openmp")
    def test_the_slowest_rank_and_thread_are_named(self):
        text = self.summarise(openmp=True, ranks=2, TERM="xterm")
        self.assertNotIn("\033", text)
        self.assertRegex(text, r"\n +radiation +52.5% +420 ms +800 ms .* 8 +\d+% +1 +1\n")
        self.assertIn("Imbalance in 'radiation' costs 380 ms, 47.5% of the run", words(text))
        self.assertIn("rank 1 takes 800 ms against a mean of 420 ms", words(text))

    @needs("mpi", "intercept", "cli")
    def test_sct_run_explains_the_loss(self):
        program = build_job("summary_model.c", MPI)
        for logs, transfer in (0, "transfer were not measured"), ("", "Transfer 100.0%"):
            command = "run", "--all", program
            text = self.sct(*command, ranks=2, under=scripted(), SCT_IDEAL_NETWORK=logs).stderr
            self.assertIn(
                "Imbalance in 'radiation' costs 380 ms, 47.5% of the run: "
                "rank 1 works 800 ms against a mean of 420 ms",
                words(text),
            )
            self.assertRegex(
                text,
                r"\n +exchange .*\n +main .*\n +exchange .*"
                r"\n +\[MPI_Allreduce\] +47.5% +380 ms +760 ms +4 ",
            )
            self.assertRegex(text, r"\n\[MPI_Allreduce\] +total > step > exchange .* 1.02 kB\n")
            self.assertIn(transfer, words(text))

    @needs("mpi", "openmp", "intercept", "cli")
    def test_the_example_fits_a_screen_and_all_gives_the_rest(self):
        heat = build(SOURCE / "examples/heat.c", "-g", openmp=True)
        for threads, options in ((1, ()), (2, ("--ideal",))):
            command = ("run", "-o", "run.json", *options, heat, "--uneven", "--steps", 300)
            text = self.sct(*command, ranks=2, OMP_NUM_THREADS=threads).stderr
            self.assertTrue(text.startswith("SCT summary"), text)
            self.assertLessEqual(len(text.splitlines()), 45, text)
            self.assertIn(self.load("run.json")["verdict"]["text"], words(text.split("\n\n")[1]))
            everything = self.sct("report", "--all", "run.json").stdout
            for title in ("Call site", "OpenMP region", "Single calls", "Per rank"):
                self.assertIn(f"\n{title} ", everything)
            self.assertNotIn("more)", everything)

    @needs("mpi", "cli")
    def test_a_stored_profile_gives_the_summary_of_its_run(self):
        for choice in ("SCT_SELECT_ALL", "SCT_REDUCE_ALL"):
            text = self.summarise(
                ranks=2, SCT_OUT="summary,json", SCT_PROC_CHOICE=choice, SCT_NESTEDTIMERS=1
            )
            self.assertEqual(self.sct("report", "sct-timings.json").stdout, text)

    def on_terminal(self, **env):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        env = {**ENV, "SCT_OUT": "summary", "TERM": "xterm", "NO_COLOR": "", **env}
        subprocess.run(
            runnable(build("summary_model.c")), stdout=terminal, env=env, timeout=60, check=True
        )
        os.close(terminal)
        return os.read(screen, 4096).decode()

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn("\033[1mTimer\033[0m", self.on_terminal())
        self.assertRegex(self.on_terminal(NO_COLOR="1"), r"\A[^\033]*Timer[^\033]*\Z")
        piped = self.call(build("summary_model.c"), SCT_OUT="summary", TERM="xterm").stdout
        self.assertRegex(piped, r"\A[^\033]*Timer[^\033]*\Z")


if __name__ == "__main__":
    main()

"""sct run: what it measures, what it passes through, and what it refuses."""

import itertools
import os
import shlex
import shutil
import signal
import subprocess

import foreign
import harness
from harness import LIBDIR, SCT, needs
from machine import build_job, exact, scripted

CC = shlex.join(harness.setting("cc"))
CPU_TIME = "perf::TASK-CLOCK"  # in nanoseconds
OUTPUT = ("-o", "sct-timings.json")


def plain():
    return foreign.build(CC, "run_plain.c")


def ranks():
    return harness.build("run_ranks.c", openmp=True, libs=())


class Run(harness.Case):
    def measure(self, *command, **options):
        """Runs the command, and checks that there was one report."""
        self.done = self.sct("run", *OUTPUT, *command, **options)
        self.assertEqual([path.name for path in self.dir.glob("*.json*")], ["sct-timings.json"])
        self.assertIn("(program)", self.done.stderr)
        self.assertNotIn("(program)", self.done.stdout)
        return self.timer(self.load(), "(program)")

    def cpu_seconds(self, *command, **options):
        program = self.measure("-e", CPU_TIME, *command, under=scripted(), **options)
        return program["counters"][CPU_TIME] / 1e9

    def refused(self, text, *arguments, status=2, **options):
        done = self.sct("run", *arguments, status=status, **options)
        self.assertIn(text, done.stderr)
        self.assertEqual(done.stdout, "")

    def script(self, text):
        path = self.dir / "wrapper"
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o700)
        return path


@needs("cli", "intercept")
class WithoutMpi(Run):
    def test_output_and_status_pass_through(self):
        self.measure("--", plain(), "echo", "-o  é", "exit", 7, status=7)
        self.assertEqual(self.done.stdout, "-o  é\n")

    def test_the_whole_program_is_timed(self):
        program = self.measure(plain(), "sleep", under=scripted())
        self.assertEqual(exact(program["time"]["max"]), 0.2)

    def test_writes_no_file_and_no_warning_unasked(self):
        done = self.sct("run", plain())
        self.assertIn("(program)", done.stderr)
        self.assertNotIn("PAPI_", done.stderr)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_output_to_a_link_a_folder_and_a_fifo(self):
        (self.dir / "link").symlink_to("real")
        for output, made in (
            ("link", "real"),
            (".", "sct-timings.json"),
            ("new/", "new/sct-timings.json"),
        ):
            self.sct("run", "-o", output, plain())
            self.assertEqual(self.load(made)["format"], "sct-profile")
        os.mkfifo(self.dir / "fifo")
        done = self.sct("run", "-o", "fifo", plain(), "exit", 3, status=3)
        self.assertIn("nothing is reading", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_the_last_output_counts_and_a_notice_says_so(self):
        done = self.sct("run", "-o", "x.html", "-o", "x.json", plain())
        self.assertRegex(done.stderr, r"only the last -o counts, so .*/x\.html is not written")
        self.assertEqual(self.load("x.json")["format"], "sct-profile")
        self.assertFalse((self.dir / "x.html").exists())
        self.assertNotIn("last -o", self.sct("run", *OUTPUT, *OUTPUT, plain()).stderr)

    def test_signals_pass_through(self):
        done = subprocess.run(
            [SCT, "run", plain(), "terminate"], env=harness.ENV, timeout=60, check=False
        )
        self.assertEqual(done.returncode, -signal.SIGTERM)

    def test_a_report_from_a_signal_handler(self):
        self.measure(plain(), "catch", "terminate", status=signal.SIGTERM)

    def test_exit_from_a_handler_that_interrupted_malloc(self):
        words = ("exit-on=15", "idle-thread", "raise-in-malloc=15")
        done = self.sct("run", harness.build("snapshot_script.c"), *words, status=15, timeout=20)
        self.assertIn("no report, as the program ended in a signal handler", done.stderr)

    def test_sct_out_alone_is_pointed_to_the_option(self):
        done = self.sct("run", plain(), "helpers", SCT_OUT="json")
        self.assertEqual(done.stderr.count("never called sct_report"), 1)
        self.assertIn("use sct run -o FILE", done.stderr)
        helper = f"{harness.build('snapshot_script.c')} calls=1 2>said; true"
        self.sct("run", "sh", "-c", helper, SCT_OUT="json")
        self.assertEqual((self.dir / "said").read_text(), "")
        self.measure(plain(), SCT_OUT="json")
        self.assertNotIn("never called", self.done.stderr)

    def test_programs_built_with_sanitizers(self):
        for compiler, kind in itertools.product(("gcc", "clang"), ("address", "thread")):
            with self.subTest(compiler, kind=kind):
                program = foreign.build(compiler, "run_plain.c", needing=(f"-fsanitize={kind}",))
                command = (program, "threads", "echo", "ran")
                if self.call(*command, status=None).returncode:
                    self.skipTest("the sanitizer does not run here even without libsct")
                done = self.sct("run", "--snapshots", "snaps", *command)
                self.assertEqual(done.stdout, "ran\n")
                self.assertIn("(program)", done.stderr)
                self.assertNotIn("Sanitizer", done.stderr)

    def test_immediate_exit(self):
        self.measure(plain(), "_exit", 5, status=5)

    def test_helpers_write_no_reports(self):
        self.measure(plain(), "helpers")

    def test_program_changes_directory(self):
        self.measure("--snapshots", "snaps", plain(), "chdir", "getenv", "SCT_SNAPSHOT_DIR")
        self.assertEqual(self.done.stdout, f"{self.dir.resolve()}/snaps\n")

    def test_report_stays_out_of_a_file_that_took_the_place_of_stderr(self):
        self.measure(plain(), "reuse-stderr")
        self.assertEqual((self.dir / "data").read_text(), "")

    def test_follows_exec(self):
        self.measure("env", "X=1", self.script(f"date >&2; exec {plain()} getenv X"))
        self.assertEqual(self.done.stdout, "1\n")
        self.assertIn("run_plain", self.load()["run"]["program"])

    def test_script_that_spawns_is_told_what_to_do(self):
        self.measure(self.script(f"{plain()} threads; exit 4"), status=4, under=scripted())
        self.assertIn("put exec or sct run in front", self.done.stderr)

    def test_options_become_settings(self):
        asked = ["getenv", "SCT_EVENT_LIST", "getenv", "SCT_IDEAL_NETWORK", "getenv", "LD_PRELOAD"]
        options = ["-e", "A", "--events=B", "--ideal"]
        done = self.sct(
            "run", *options, plain(), *asked, SCT_EVENT_LIST="C", LD_PRELOAD="libm.so.6"
        )
        events, ideal, preload = done.stdout.splitlines()
        self.assertEqual((events, ideal, preload.split(":")[0]), ("A,B", "1", "libm.so.6"))

    def test_events_override_every_way_of_saying_off(self):
        asked = ("run", "-e", "A", plain(), "getenv", "SCT_EVENTCOUNTERS")
        for given, meant in (("0", "1"), ("off", "1"), (" 'No' ", "1"), ("2", "2")):
            self.assertEqual(self.sct(*asked, SCT_EVENTCOUNTERS=given).stdout, f"{meant}\n")

    def test_switched_off(self):
        done = self.sct("run", plain(), "echo", "ran", SCT_ENABLE=0)
        self.assertEqual((done.stdout, done.stderr), ("ran\n", ""))

    def test_counts_threads_that_end(self):
        self.assertEqual(self.cpu_seconds(plain(), "threads"), 0.2)

    def test_gives_no_sum_without_the_threads_that_never_end(self):
        warning = "events of the whole program are not measured"
        program = self.measure("-e", CPU_TIME, plain(), "pool", under=scripted())
        self.assertNotIn(CPU_TIME, program.get("counters", {}))
        self.assertIn(warning, self.done.stderr)
        self.setUp()
        self.cpu_seconds(plain(), "threads")
        self.assertNotIn(warning, self.done.stderr)

    def test_finds_its_library_after_a_move(self):
        moved = self.dir / "with blank"
        moved.mkdir()
        real = LIBDIR / "sct" if (LIBDIR / "sct").exists() else SCT
        shutil.copy(real, moved)
        for library in ("libsct.so.1", "libsct-intercept.so.1"):
            shutil.copy(LIBDIR / library, moved)
        done = self.call(moved / "sct", "run", "cat", "/proc/self/maps")
        self.assertIn("with blank/libsct-intercept.so.1", done.stdout)
        self.assertIn("(program)", done.stderr)


@needs("cli", "intercept")
class Refusals(Run):
    def test_static_binary(self):
        program = foreign.build(CC, "run_plain.c", needing=("-static",))
        self.refused("statically linked", program, "echo", "ran")
        path = f"{program.parent}:{harness.ENV['PATH']}"
        self.refused("without -static", program.name, "echo", "ran", PATH=path)

    def test_launcher(self):
        self.refused("mpirun -n 4 sct run -- ./app", "--", "mpirun", "-n", 2, plain())
        self.refused("after mpiexec.hydra", "/usr/bin/mpiexec.hydra", plain())

    def test_launcher_behind_a_wrapper(self):
        shutil.copy(plain(), self.dir / "srun")
        self.refused("after srun", "env", "./srun", "echo", "ran")
        done = self.sct("run", self.script("./srun getenv LD_PRELOAD; true"))
        self.assertIn("srun runs unmeasured", done.stderr)
        self.assertEqual(done.stdout, "\n")

    def test_other_mpi(self):
        compiler = (
            "mpicc.mpich" if harness.setting("mpi_name") == ["Open", "MPI"] else "mpicc.openmpi"
        )
        self.refused("was built for another MPI", foreign.build(compiler, "run_ranks.c"))

    def test_wrong_command_lines(self):
        self.refused("name the program", "--")
        self.refused("-o needs a value", "-o", "--", plain())
        self.refused("unknown option '--fast'", "--fast", plain())
        self.refused("No such file", "-o", "missing/run.json", plain(), "echo", "ran")
        (self.dir / "link").symlink_to("missing/run.json")
        self.refused("No such file", "-o", "link", plain(), "echo", "ran")

    def test_program_that_cannot_start(self):
        self.refused("cannot run ./missing", "./missing", status=127)
        self.refused("write ./ before it", self.script("true").name, status=127)
        (self.dir / "text").write_text("text")
        self.refused("Permission denied", "./text", status=126)


@needs("cli", "intercept", "mpi", "openmp")
class WithMpi(Run):
    def scripted_ranks(self):
        return build_job("run_ranks.c", openmp=True, libs=())

    def test_hybrid_from_init_to_finalize(self):
        program = exact(self.measure(self.scripted_ranks(), "linger", ranks=2, under=scripted()))
        self.assertEqual(program["time"]["max"], 0.2)
        self.assertEqual(program["efficiency"]["inputs"]["cpus"], 4)
        self.assertEqual(program["efficiency"]["parallel"], 0.625)

    def test_counts_every_rank_and_thread(self):
        # The threads work for 0.5 s, and rank 1 spins in MPI for 0.1 s.
        self.assertEqual(self.cpu_seconds(self.scripted_ranks(), ranks=2), 0.6)

    def test_without_a_launcher(self):
        self.assertEqual(self.measure(ranks())["ranks"], 1)

    def test_script_that_spawns_the_program(self):
        wrapper = self.script(f"date >&2; {ranks()}; exit 0")
        self.assertEqual(self.measure(wrapper, ranks=2, TMPDIR=self.dir)["ranks"], 2)
        self.assertIn("run_ranks", self.load()["run"]["program"])
        self.assertEqual(list(self.dir.glob("sct-run-*")), [])

    def test_helpers_run_without_the_library(self):
        self.measure(ranks(), "system", "! grep libsct /proc/self/maps", ranks=2)

    def test_exit_without_finalize_does_not_hang(self):
        done = self.sct("run", ranks(), "quit", ranks=2, status=None)
        self.assertNotIn(done.returncode, (0, 124, 137))
        self.assertIn("ended without MPI_Finalize", done.stderr)


if __name__ == "__main__":
    harness.main()

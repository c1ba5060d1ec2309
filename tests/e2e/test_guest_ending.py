"""However a program ends, and whatever it does with its descriptors, sct run leaves it as it is
alone. There is a report, or a line on why not."""

import os
import platform
import resource
import shutil
import signal
import socket
import subprocess
import sys
import unittest

from guest import GuestCase
from harness import ENV, PROGRAMS, SANITIZED, SCT, build, main, needs, runnable, setting

RUN = (SCT, "run")
WAYS_OUT = ("quick_exit", "_Exit", "blocked", "pending", "small stack", "cancelled")
WAYS_OUT += ("_exit on a signal stack", "exit on a signal stack", "locked streams")
WAYS_TO_CLOSE = ("close", "fclose", "dup2", "dup3", "freopen", "closefrom", "close_range", "all")
# Above a soft limit there is room for the copy of stderr, and under a hard one there is none.
SOFT_LIMIT = ("sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh")
HARD_LIMIT = ("sh", "-c", 'ulimit -n 256 && exec "$@"', "sh")
native = unittest.skipIf(SANITIZED or setting("emulator"), "needs no sanitizer and no emulator")


def descriptors():
    return build("guests/descriptors.c", libs=())


class Ending(GuestCase):
    def assert_as_alone(self, *command, status=0, options=()):
        """Returns the stderr of the measured run."""
        alone, errors = self.outcome(command, 0)
        self.assertEqual(alone[0], status, errors)
        measured, errors = self.outcome((*RUN, *options, *command), 0)
        self.assertEqual(measured, alone, errors)
        self.assertEqual(errors.count("SCT summary"), 1, errors)
        return errors

    def start(self, *command, **streams):
        process = subprocess.Popen(
            ["timeout", "-s", "KILL", "60", *command], env=ENV, cwd=self.dir, **streams
        )
        self.addCleanup(process.__exit__, None, None, None)
        return process


@needs("cli", "intercept")
class Exits(Ending):
    def test_every_way_out_has_its_status_and_a_summary(self):
        for way in WAYS_OUT:
            with self.subTest(way):
                self.assert_as_alone(build("guests/last_moments.c", libs=()), way, status=7)

    def test_the_same_with_timers_and_every_option(self):
        for way in WAYS_OUT:
            self.compare("last_moments.c", way, status=7)

    @unittest.skipIf(platform.machine() != "x86_64", "only the frames of x86-64 are known")
    def test_the_heap_is_left_alone_if_a_handler_has_interrupted_the_c_library(self):
        done = self.sct("run", build("guests/last_moments.c", libs=()), "inside libc", status=7)
        self.assertRegex(done.stderr, r"\Asct: no report, .* interrupted the C library.*\n\Z")

    @native
    def test_a_sudden_exit_does_not_wait_for_a_lock(self):
        program = build("guests/last_moments.c", libs=())
        done = self.sct("run", program, "locked list", status=7, timeout=30)
        self.assertRegex(done.stderr, r"\Asct: no report, .* held a lock.*\n\Z")

    def test_a_sudden_exit_while_a_plugin_is_being_loaded(self):
        source = "guests/namesakes/busy_constructor.c"
        plugin = build(source, "-shared", "-fPIC", "-DSTUCK", libs=())
        self.assert_as_alone(build("guests/namesakes.c", libs=()), plugin, status=7)

    @native
    def test_a_handler_with_hardly_any_stack(self):
        program = build("guests/last_moments.c", "-Wl,-z,now", libs=())
        self.assert_as_alone(program, "little room", status=7)

    @native
    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_a_go_program_is_told_why_it_gets_no_report(self):
        source = PROGRAMS / "guests/with_c.go"
        self.call("go", "build", "-o", "program", source, GOCACHE=self.dir / "cache", timeout=300)
        done = self.sct("run", "./program")
        self.assertEqual(done.stdout, "3\n")
        self.assertRegex(done.stderr, r"\Asct: Go ends .* no report.*\n\Z")

    def test_timers_in_a_librarys_destructor_are_named(self):
        library = build("late_library.c", "-shared", "-fPIC")
        program = build("guests/descriptors.c", libs=("-Wl,--no-as-needed", library))
        last_line = self.sct("run", program).stderr.splitlines()[-1]
        self.assertRegex(last_line, r'leaves out what they timed: "clean-up" \([^)]*\)$')

    def test_valgrind_finds_nothing(self):
        if not shutil.which("valgrind") or SANITIZED:
            self.skipTest("this needs valgrind, and a build without sanitizers")
        checked = ("valgrind", "-q", "--error-exitcode=9", descriptors(), "at exit")
        done = self.sct("run", *checked, status=None)
        if "debuginfo reader" in done.stderr or "unhandled dwarf" in done.stderr:
            self.skipTest("this valgrind cannot read the compiler's debugging information")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("SCT summary", done.stderr)

    def test_a_profile_that_cannot_be_written_leaves_stdout_alone(self):
        limited = ("sh", "-c", 'ulimit -f 1 && exec "$@"', "sh")
        done = self.call(*limited, *RUN, "-o", "run.json", "echo", "hello")
        self.assertEqual(done.stdout, "hello\n")
        self.assertRegex(done.stderr, r"(?s)SCT summary.*run.json: File too large\n\Z")
        self.assertEqual(list(self.dir.iterdir()), [])


@needs("cli", "intercept")
class DuringTheReport(Ending):
    def meanwhile(self, habit, status=7):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.mkfifo(self.dir / habit)
        return self.sct("run", "-o", habit, build("during_report.c"), habit, habit, status=status)

    def test_the_programs_alarms_stand_still_and_then_go_on(self):
        self.assertEqual(self.meanwhile("alarms").stdout, "held held held held\nset set set set\n")

    def test_another_thread_does_not_end_the_process_first(self):
        for habit in ("exit", "_exit", "quick_exit", "abort", "fault"):
            with self.subTest(habit):
                self.meanwhile(habit)

    def test_another_thread_keeps_its_stderr(self):
        self.assertNotIn("from the thread", self.meanwhile("stderr").stderr)
        self.assertEqual((self.dir / "log").read_text(), "from the thread\n")

    def test_a_crash_of_the_report_is_not_the_programs(self):
        self.assertIn("no report, as making it failed", self.meanwhile("failure").stderr)

    def test_a_user_can_still_end_it(self):
        self.meanwhile("interrupt", status=-signal.SIGTERM)


class BrokenStderr(Ending):
    """Nothing reads stderr, or it is a file that may not grow."""

    def statuses(self, *command):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        limited = ("sh", "-c", 'ulimit -f 0 && exec "$@" 2>errors', "sh")
        return [
            self.start(*before, *command, stdout=subprocess.DEVNULL, stderr=writer).wait()
            for before in ((), limited)
        ]

    @unittest.skipIf(setting("emulator"), "the emulator's own files would be limited too")
    def test_a_warning_does_not_kill(self):
        self.assertEqual(self.statuses(*runnable(build("guests/descriptors.c", "-DTIMED"))), [0, 0])

    @needs("cli", "intercept")
    def test_the_summary_does_not_kill(self):
        for way in ("", "at exit"):
            self.assertEqual(self.statuses(*RUN, descriptors(), way), [0, 0])

    @needs("cli", "intercept")
    def test_a_full_pipe_that_is_read_only_after_the_exit(self):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        process = self.start(*RUN, descriptors(), "full", **streams)
        self.assertEqual(process.wait(), 0)
        self.assertIn(b"xSCT summary", process.stderr.read())

    @needs("cli", "intercept")
    def test_a_full_socket_that_is_never_read(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            streams = {"stdout": subprocess.DEVNULL, "stderr": theirs}
            self.assertEqual(self.start(*RUN, descriptors(), "full", **streams).wait(), 0)


@needs("cli", "intercept")
class Descriptors(Ending):
    def setUp(self):
        super().setUp()
        # Where the processor has counters, they take descriptors. This event needs none, but PAPI
        # is loaded to look for the other.
        self.options = ("-e", "perf::TASK-CLOCK,NO_SUCH_EVENT")

    def test_the_program_sees_only_its_own(self):
        for way in ("", "at exit", "used up", *WAYS_TO_CLOSE):
            with self.subTest(way):
                self.assert_as_alone(*SOFT_LIMIT, descriptors(), way, options=self.options)

    def test_the_summary_survives_though_every_number_is_closed(self):
        for way in WAYS_TO_CLOSE:
            with self.subTest(way):
                self.assertIn(
                    "SCT summary", self.sct("run", *HARD_LIMIT, descriptors(), way).stderr
                )
                self.assertEqual((self.dir / "data").read_text(), "")

    def test_after_exec_the_summary_goes_to_the_new_programs_stderr(self):
        done = self.sct("run", "sh", "-c", 'exec "$0" 2>log', descriptors())
        self.assertEqual(done.stderr, "")
        self.assertIn("SCT summary", (self.dir / "log").read_text())

    def test_a_script_may_pick_any_number(self):
        if not shutil.which("bash"):
            self.skipTest("only bash takes numbers above 9")
        script = (
            "exec 0>&2 2>errors; for n in {3..255} {255..3}; do "
            'eval "exec $n>>data; echo $n >&$n; exec $n>&-; echo stray >&$n"; done; true'
        )
        for limit in SOFT_LIMIT, HARD_LIMIT:
            self.assert_as_alone(*limit, "bash", "-c", script, options=self.options)

    def test_a_warning_stays_out_of_the_programs_file(self):
        done = self.sct("run", build("guests/descriptors.c", "-DTIMED"), "close")
        self.assertIn("never started", done.stderr)
        self.assertEqual((self.dir / "data").read_text(), "")

    def test_a_file_gets_the_summary_between_its_other_writers(self):
        script = '{ echo before >&2; "$@"; echo after >&2; } 2>errors'
        self.call("sh", "-c", script, "sh", *RUN, descriptors(), "at exit")
        text = (self.dir / "errors").read_text()
        self.assertRegex(text, r"(?s)\Abefore\nSCT summary.*\nafter\n\Z")

    def test_a_terminal_gets_its_colours_though_the_program_has_closed_it(self):
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        plain = ("env", "-u", "NO_COLOR", "TERM=xterm")
        command = (*plain, *RUN, descriptors(), "at exit")
        self.assertEqual(self.start(*command, stdout=subprocess.DEVNULL, stderr=theirs).wait(), 0)
        os.write(theirs, b"the end")
        text = b""
        while not text.endswith(b"the end"):
            text += os.read(ours, 4096)
        self.assertIn(b"\x1b[", text)
        self.assertNotIn(b"\n\x1b[0m", text)  # or the shell's prompt would follow a stray code

    def test_a_reader_sees_the_end_while_the_program_runs_on(self):
        for way, (ours, theirs) in (
            ("close", os.pipe()),
            ("fclose", os.openpty()),
            ("dup2", [end.detach() for end in socket.socketpair()]),
        ):
            with self.subTest(way):
                # Not timeout, which would itself keep the stream open.
                with subprocess.Popen(
                    [*RUN, "-o", f"{way}.json", descriptors(), way, "stay"],
                    env=ENV,
                    cwd=self.dir,
                    stdin=subprocess.PIPE,
                    stdout=theirs,
                    stderr=theirs,
                ) as process:
                    os.close(theirs)
                    # The end of a terminal is an error to its reader.
                    read = subprocess.run(
                        ["cat"], stdin=ours, capture_output=True, timeout=30, check=False
                    )
                    os.close(ours)
                    self.assertIsNone(process.poll())
                self.assertIn(b"no summary will follow", read.stdout)
                self.assertEqual(process.returncode, 0)
                self.assertEqual(self.load(f"{way}.json")["format"], "sct-profile")

    def test_a_stream_that_the_program_still_holds_gets_the_summary(self):
        errors = self.assert_as_alone("sh", "-c", "exec 7>&2 2>errors; sleep 1.5; true")
        self.assertNotIn("no summary", errors)

    def test_with_snapshots_the_last_thread_still_ends_the_process(self):
        script = 'exec "$@" 2>errors'
        command = (*RUN, "--snapshots", "snaps", descriptors(), "pthread_exit")
        self.call("sh", "-c", script, "sh", *command, timeout=20)
        self.assertIn("SCT summary", (self.dir / "errors").read_text())


@needs("cli", "intercept")
@native
class OneThread(Ending):
    """A program that gives up its stderr, which here is a pipe, stays a program of one thread."""

    def setUp(self):
        super().setUp()
        self.program = build("guests/one_thread.c", libs=())

    def test_namespaces_and_privileges(self):
        for way in "unshare", "setns", "setuid", "prctl":
            with self.subTest(way):
                alone = self.call(self.program, way).stdout
                self.assertEqual(self.sct("run", self.program, way).stdout, alone)

    def test_no_thread_where_nobody_is_kept_waiting(self):
        for way in "saved", "in exit":
            with self.subTest(way):
                self.assert_as_alone(self.program, way)
        done = self.sct("run", "sh", "-c", 'exec "$0" count 2>errors', self.program)
        self.assertEqual(done.stdout, "1\ndone\n")

    def test_a_sandbox_and_an_exit_of_the_thread_alone(self):
        for way, status in ("sandbox", 0), ("thread exit", 7):
            with self.subTest(way):
                done = self.sct("run", self.program, way, status=status, timeout=30)
                self.assertIn("no summary will follow", done.stderr)

    def test_python_counts_one_thread_after_a_fork(self):
        if sys.version_info < (3, 12):
            self.skipTest("Python counts them from 3.12 on")
        script = "import os; os.dup2(1, 2); os.fork() or os._exit(0); os.wait()"
        self.assertEqual(self.sct("run", sys.executable, "-Wall", "-c", script).stdout, "")


main()

"""One process that saves snapshots, and all the ways in which it can end."""

import os
import random
import re
import signal
import sys
import time

from harness import SCT, build, main, needs, setting
from snapshot_case import SnapshotCase, script

SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGXCPU)


@needs("cli")
class Signals(SnapshotCase):
    def interrupt(self, words, number, **env):
        job = self.start(words, **env)
        job.send_signal(number)
        output, _ = job.communicate(timeout=60)
        return job.returncode, output

    def assert_saved_on(self, number):
        self.assertEqual(self.calls(), {"work": 7, "stuck": 1})
        self.assertIn(f"rank 0 got {number.name} in stuck for", self.sct("watch", "snaps").stdout)

    def test_the_signal_still_ends_the_program(self):
        for number in SIGNALS:
            with self.subTest(number.name):
                ending = self.interrupt("init calls=7 start=stuck ready hang", number)
                self.assertEqual(ending, (-number, ""))
                self.assert_saved_on(number)

    def test_the_programs_handler_still_runs(self):
        for number in SIGNALS:
            for order in (f"handle={number:d} init", f"init handle={number:d}"):
                with self.subTest(order):
                    words = f"{order} calls=7 start=stuck ready hang _exit=3"
                    self.assertEqual(self.interrupt(words, number), (3, "handled\n"))
                    self.assert_saved_on(number)

    def test_a_handler_may_call_exit(self):
        ending = self.interrupt("exit-on=15 init calls=7 ready hang", signal.SIGTERM)
        self.assertEqual(ending, (15, ""))
        self.assertEqual(self.calls(), {"work": 7})

    def test_exit_from_a_handler_that_interrupted_stdio(self):
        self.run_script("exit-on=15 init calls=7 raise-in-stdio=15", status=15, timeout=20)
        self.assertEqual(self.calls(), {"work": 7})

    def test_exit_from_a_handler_that_interrupted_malloc(self):
        if not os.path.exists("/proc/self/syscall") or setting("emulator"):
            self.skipTest("the kernel does not tell what a thread waits for")
        for number in (signal.SIGTERM, signal.SIGUSR1):
            for order in ("clean-up init", "init clean-up"):
                with self.subTest(number.name, order=order):
                    words = f"exit-on={number:d} {order} calls=7 raise-in-malloc={number:d}"
                    done = self.run_script(words, status=number, timeout=20)
                    self.assertEqual((done.stdout, self.calls()), ("cleaned up\n", {"work": 7}))

    def test_the_program_sees_its_own_actions(self):
        words = "init ask=2 ask=11 handle=15 handle=6 ask=15 ask=6 sleep=20 ask=15 ask=2".split()
        for flags in ((), ("-fno-plt", "-Wl,-z,relro,-z,now"), ("-fno-pie", "-no-pie")):
            with self.subTest(flags):
                program = build("snapshot_script.c", *flags) if flags else script()
                alone = self.call(program, *words).stdout
                self.assertEqual(self.call(program, *words, SCT_SNAPSHOT_DIR="snaps").stdout, alone)

    @needs("intercept")
    def test_python_gets_its_keyboard_interrupt(self):
        code = "import os\ntry: os.kill(os.getpid(), 2); os.getpid()\n"
        code += "except KeyboardInterrupt: os.write(1, b'caught'); os.kill(os.getpid(), 9)"
        done = self.call(
            *("env", "--default-signal=INT", SCT, "run", "--snapshots", "snaps"),
            *(sys.executable, "-c", code),
            status=None,
        )
        self.assertEqual(done.stdout, "caught")
        self.assertIn("got SIGINT", self.sct("watch", "snaps").stdout)

    def test_a_program_that_goes_on_is_saved_again(self):
        self.run_script("handle=2 init calls=7 raise=2 calls=5")
        self.assertEqual(self.calls(), {"work": 12})

    def test_ignored_signals_stay_ignored(self):
        self.run_script("ignore=15 init ignore=2 sleep=50 raise=15 raise=2 calls=2")
        self.assertEqual(self.calls(), {"work": 2})

    def test_a_signal_inside_malloc_does_not_hang(self):
        words = "init calls=7 start=stuck ready churn"
        self.assertEqual(self.interrupt(words, signal.SIGTERM), (-signal.SIGTERM, ""))
        self.assert_saved_on(signal.SIGTERM)
        # With one arena the saver needs the very lock that the stopped thread may hold.
        ending = self.interrupt(words, signal.SIGTERM, MALLOC_ARENA_MAX="1")
        self.assertEqual(ending, (-signal.SIGTERM, ""))

    def test_a_snapshot_is_whole_under_sigkill(self):
        pauses = random.Random(1)
        for _ in range(8):
            job = self.start("init timers=2000 start=stuck ready hang", interval=0.001)
            self.watch_until("in stuck", "1 of 1 rank")
            time.sleep(pauses.uniform(0, 0.02))
            self.kill(job)
            self.assertEqual(len(self.calls()), 2001)
            for name in self.files():
                (self.dir / "snaps" / name).unlink()


@needs("cli")
class Crashes(SnapshotCase):
    def assert_ends_as_alone(self, *command, occasion):
        """Addresses, process ids and the machine's name are left out of the comparison."""
        endings = []
        for folder in ("", "snaps"):
            done = self.call(*command, status=None, SCT_SNAPSHOT_DIR=folder)
            said = re.sub(r"0x[0-9a-f]+|\[\S+:[\d :]+\]|tid: *\d+", "", done.stderr)
            endings.append((done.returncode, done.stdout, said))
        self.assertEqual(endings[1], endings[0])
        self.assertRegex(self.sct("watch", "snaps").stdout, f"rank 0 {occasion} in .*stuck")

    def test_each_kind_of_crash(self):
        for words, name in (
            ("start=stuck abort", "SIGABRT"),
            ("start=stuck fault", "SIGSEGV"),
            ("start=stuck raise=8", "SIGFPE"),
            ("start=stuck raise-in-malloc=6", "SIGABRT"),
            ("handle=6 start=stuck abort", "SIGABRT"),
            ("overflow=stuck", "SIGSEGV"),
            ("handle=11 overflow=stuck", "SIGSEGV"),
            ("thread-overflow=stuck hang", "SIGSEGV"),
            ("survive=20000 start=stuck fault", "SIGSEGV"),
        ):
            with self.subTest(words):
                command = (script(), "init", "calls=7", *words.split())
                self.assert_ends_as_alone(*command, occasion=f"got {name}")
                self.assertEqual(self.calls(), {"work": 7, "stuck": 1})

    @needs("mpi")
    def test_mpi_prints_its_backtrace(self):
        words = "init mpi start=stuck fault".split()
        self.assert_ends_as_alone(script(), *words, occasion="got SIGSEGV")

    @needs("fortran")
    def test_fortran_prints_its_backtrace(self):
        program = build("snapshot_crash.f90")
        self.assert_ends_as_alone(program, "fault", occasion="got SIGSEGV")
        self.assert_ends_as_alone(program, "stop", occasion="ended")


@needs("cli")
class Endings(SnapshotCase):
    def test_no_thread_and_no_handler_unless_asked_for(self):
        plain = self.call(script(), "describe", "init", "calls=1", "describe").stdout.splitlines()
        self.assertEqual(plain[1], plain[0])
        self.run_script("init calls=1", SCT_ENABLE=0)
        self.assertEqual(list(self.dir.iterdir()), [])
        threads = int(re.search(r"\d+", plain[0])[0])
        words = f"init describe finalize await-threads={threads} describe"
        asked = self.run_script(words).stdout.splitlines()
        self.assertIn("handler 1", asked[0])
        self.assertEqual(asked[1], plain[0])

    def test_exit_saves_into_the_folder_as_it_was_named(self):
        self.run_script("calls=4 start=open chdir=/", SCT_SNAPSHOT_DIR="snaps/a b/ü/")
        self.sct("report", "-o", "all.json", "snaps/a b/ü")
        profile = self.load("all.json")
        self.assertFalse(profile["run"]["complete"])
        self.assertEqual(self.timer(profile, "work")["calls"], 4)
        self.assertFalse(self.timer(profile, "work")["running"])
        self.assertTrue(self.timer(profile, "open")["running"])

    def test_quick_exit_saves(self):
        self.run_script("init calls=4 quick_exit=3", status=3)
        self.assertEqual(self.calls(), {"work": 4})

    def test_each_session_of_a_process_is_kept(self):
        self.run_script("init calls=4 finalize init calls=6 finalize")
        self.assertEqual(self.calls(), {"work": 6})
        self.assertEqual(sorted(self.calls("--job", job)["work"] for job in self.jobs()), [4, 6])

    def test_the_saver_does_not_outlive_the_programs_threads(self):
        self.run_script("init thread=late pthread-exit")
        self.assertEqual(self.calls(), {"late": 3})

    def test_a_forked_child_saves_nothing(self):
        done = self.run_script("init calls=2 fork=0 fork=15 _exit=0")
        self.assertEqual(done.stdout, "child 0\nchild 15\n")
        self.assertEqual(self.files(), [])
        self.run_script("init calls=2" + " fork=0" * 30, SCT_SNAPSHOT_INTERVAL=0.001)
        self.assertEqual((len(self.files()), self.calls()), (1, {"work": 2}))

    def test_a_full_disk_leaves_the_last_whole_snapshot(self):
        words = "init start=early ready input limit=100 calls=9 input unlimit start=late hang"
        job = self.start(words, interval=0.02)
        self.watch_until("in early")
        print(file=job.stdin, end="x", flush=True)
        self.assertRegex(
            job.stderr.readline(), "^sct: cannot save a snapshot in .*/snaps: File too"
        )
        self.assertEqual(self.calls(), {"early": 1})
        print(file=job.stdin, end="x", flush=True)
        self.watch_until("in late")
        job.terminate()
        self.assertEqual(job.communicate(timeout=60), ("", ""))
        self.assertEqual((len(self.files()), self.calls()["work"]), (1, 9))

    def test_a_folder_that_cannot_be_made_costs_one_warning(self):
        (self.dir / "snaps").write_text("mine")
        done = self.run_script("init calls=1 sleep=50", SCT_SNAPSHOT_INTERVAL=0.005)
        self.assertRegex(done.stderr, r"\Asct: cannot save a snapshot in .*: Not a directory.*\n\Z")
        self.assertEqual((self.dir / "snaps").read_text(), "mine")

    @needs("intercept")
    def test_sct_run_keeps_snapshots_of_a_program_without_timers(self):
        done = self.call(
            SCT, "run", "--snapshots", "snaps", "sh", "-c", "sleep 0.5; kill $$", status=None
        )
        self.assertIn(done.returncode, (-signal.SIGTERM, 128 + signal.SIGTERM))
        self.assertTrue(self.timer(self.merged(), "(program)")["running"])


if __name__ == "__main__":
    main()

"""One process: a real OpenMP runtime, forks, locales, files, and the header."""

import csv
import os
import shutil
import subprocess
import unittest

from harness import BUILD, LIBDIR, PROGRAMS, SOURCE, build, have, main, needs, setting
from machine import scripted
from scripts import ScriptCase, rows, timed

ONE = f"{timed('t', 2)} report ''"


@needs("openmp")
class OpenMP(ScriptCase):
    def test_teams_of_changing_size(self):
        body = timed("t", "1,0,1")
        done = self.script(
            f"init m team{{ 4 {body} }} team{{ 2 {body} }} team{{ 4 {body} }} report ''",
            openmp=True,
        )
        self.assert_report(done, ["t 0 3", "t 1 6", "t 2 6", "t 3 8"])

    def test_a_team_of_one_is_thread_0(self):
        self.assert_report(self.script(f"team{{ 1 {ONE} }}", openmp=True), ["t 0 2"])

    def test_nested_regions_lose_nothing(self):
        text = f"team{{ 2 team{{ 3 {timed('t', 1)} }} }} report ''"
        self.script(text, openmp=True, OMP_MAX_ACTIVE_LEVELS=2, SCT_OUT="json")
        found = self.load()["rows"]
        self.assertEqual([(row["thread"], row["time"]) for row in found[:2]], [(0, 1), (1, 1)])
        self.assertEqual(sum(row["time"] for row in found), 6)

    def test_plain_threads_come_after_the_team(self):
        done = self.script(f"pthreads{{ 3 {timed('t', 1)} }} {ONE}", openmp=True)
        self.assert_report(done, ["t 2 3", "t serial 2"])

    def test_every_thread_may_report(self):
        done = self.script(f"{timed('t', 2)} team{{ 4 report '' }}", openmp=True)
        self.assert_report(done, ["t serial 2"] * 4)


class Process(ScriptCase):
    def test_a_forked_child_has_files_of_its_own(self):
        self.script(f"{timed('t', 1)} fork{{ 1 {timed('t', 10)} report '' }} {ONE}", SCT_OUT="json")
        parent, child = self.files()
        self.assertRegex(child, r"^sct-timings\.pid-\d+\.json$")
        self.assertEqual(self.timer(self.load(parent), "t")["time"]["sum"], 3)
        self.assertEqual(self.timer(self.load(child), "t")["time"]["sum"], 10)

    def test_a_decimal_comma_locale(self):
        made = shutil.which("localedef") and self.call(
            "localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de", status=None
        )
        if not made or made.returncode:
            self.skipTest("the German locale cannot be made here")
        done = self.script(
            f"locale de {ONE} print after", LOCPATH=self.dir, SCT_OUT="stdout,json,csv"
        )
        self.assertIn(" 2.0000\nafter 0,5\n", done.stdout)
        self.assertEqual(self.load()["run"]["elapsed"], 2)

    def test_dlopen_and_dlclose(self):
        if not (LIBDIR / "libsct.so").exists():
            self.skipTest("built without shared libraries")
        done = self.call(build("unloader.c", libs=("-ldl",)), LIBDIR / "libsct.so", SCT_CALLSTATS=1)
        self.assertRegex(rows(done.stdout)[0], "^loaded 1 1 ")

    def test_the_header_in_other_dialects(self):
        include = [f"-I{SOURCE}/include", f"-I{BUILD}/include", *setting("mpi_cflags")]
        strict = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", PROGRAMS / "dialects.c"]
        for dialect in (
            ["-std=c99", "-pedantic"],
            ["-std=c11", "-DSCT_NO_LEGACY_NAMES"],
            ["-x", "c++"],
        ):
            with self.subTest(dialect):
                if (
                    "c++" in dialect
                    and self.call(*setting("cc"), *dialect, "-E", "-", status=None).returncode
                ):
                    self.skipTest("there is no C++ compiler")
                subprocess.run([*setting("cc"), *dialect, *include, *strict], check=True)

    def test_the_real_clocks_run(self):
        for clock in ("auto", "tsc-ordered", "monotonic"):
            with self.subTest(clock):
                done = self.call(build("real_clock.c"), SCT_CLOCK=clock)
                _, measured, _, resolution = map(float, done.stdout.split())
                self.assertGreater(measured, 0)
                self.assertGreater(resolution, 0)

    def test_the_resolution_is_the_step_between_two_readings(self):
        done = self.call(build("real_clock.c"), under=scripted(reading_ns=40))
        self.assertEqual(round(1e9 * float(done.stdout.split()[-1])), 40)


@unittest.skipUnless(
    (LIBDIR / "libsct.a").exists() and (LIBDIR / "libsct.so").exists(),
    "libsct.a is position-independent only beside the shared library",
)
class PluginWithStaticLibsct(ScriptCase):
    def command(self):
        libs = str(LIBDIR / "libsct.a"), *setting("static_libs")
        plugin = build("plugin.c", "-DPLUGIN", "-shared", "-fPIC", libs=libs)
        return build("plugin.c", libs=("-ldl",)), plugin

    def test_the_program_outlives_dlclose(self):
        for extra in ({}, {"SCT_SAMPLE": 1}, {"SCT_SNAPSHOT_DIR": "snapshots"}):
            with self.subTest(extra):
                self.assertRegex(rows(self.call(*self.command(), **extra).stdout)[0], "^loaded ")

    @needs("intercept", "cli")
    def test_its_timers_are_in_the_report_of_sct_run(self):
        self.sct("run", "-o", "run.json", "--", *self.command())
        self.assertIn("loaded", [timer["path"][-1] for timer in self.load("run.json")["timers"]])

    @needs("intercept", "cli")
    def test_it_does_not_displace_the_timers_of_the_program(self):
        libs = str(LIBDIR / "libsct.a"), "-Wl,--exclude-libs,ALL", *setting("static_libs")
        plugin = build("plugin.c", "-DPLUGIN", "-shared", "-fPIC", libs=libs)
        program = build("plugin.c", "-DTIMED", libs=("-lsct", "-ldl"))
        done = self.sct("run", "-o", "run.json", "--", program, plugin)
        self.assertGreater(self.timer(self.load("run.json"), "main")["time"]["max"], 0)
        self.assertRegex(rows(done.stdout)[0], "^loaded ")
        self.assertEqual(done.stderr.count("link it to the shared libsct"), 1, done.stderr)


class Files(ScriptCase):
    def test_text_is_appended(self):
        done = self.script(f"{ONE} {ONE}", SCT_FILENAME="times")
        self.assert_report(done, [])
        self.assertEqual(rows((self.dir / "times").read_text()), ["t 2", "t 4"])

    def test_stderr(self):
        done = self.script(ONE, SCT_OUT="stderr")
        self.assertEqual((done.stdout, rows(done.stderr)), ("", ["t 2"]))

    def test_one_writer_takes_the_name_as_it_is(self):
        self.script(ONE, SCT_OUT="summary,json", SCT_FILENAME="run.txt")
        self.assertEqual(self.load("run.txt")["format"], "sct-profile")

    def test_several_writers_add_their_extensions(self):
        for name in ("a.1", "b.json"):
            self.script(ONE, SCT_OUT="file,json,csv", SCT_FILENAME=name)
        self.assertEqual(
            self.files(), ["a.1.csv", "a.1.json", "a.1.txt", "b.csv", "b.json", "b.txt"]
        )

    def test_earlier_files_are_kept(self):
        self.script(f"{ONE} {ONE} {ONE}", SCT_OUT="json")
        times = [self.timer(self.load(name), "t")["time"]["sum"] for name in self.files()]
        self.assertEqual(times, [6, 2, 4])

    def test_settings_are_read_at_the_report(self):
        self.script(f"init m putenv SCT_OUT=csv {ONE}")
        self.assertEqual(self.files(), ["sct-timings.csv"])

    def test_an_unknown_writer_means_the_text_file(self):
        self.assert_report(self.script(ONE, SCT_OUT="text"), [], "names no writer 'text'")
        self.assertEqual(rows((self.dir / "sct-timings.txt").read_text()), ["t 2"])

    def test_an_unwritable_path(self):
        for output in ("file", "json", "hdf5"):
            cause = "built without" if output == "hdf5" and not have("hdf5") else ""
            done = self.script(
                ONE, SCT_OUT=output, SCT_FILENAME="here" if cause else "no/such/folder"
            )
            self.assert_report(done, ["t 2"], cause or "no/such/folder: No such file")
        self.assertEqual(self.files(), [])

    def test_symbolic_links_are_followed(self):
        (self.dir / "store").mkdir()
        (self.dir / "link").symlink_to("store/next")
        (self.dir / "store/next").symlink_to("real")
        self.script(f"{ONE} {ONE}", SCT_OUT="json", SCT_FILENAME="link")
        self.assertEqual(self.files(), ["link", "store"])
        self.assertEqual(self.timer(self.load("store/real"), "t")["time"]["sum"], 4)
        self.assertEqual(len(list(self.dir.glob("store/real_*"))), 1)
        (self.dir / "loop").symlink_to("loop")
        done = self.script(ONE, SCT_OUT="json", SCT_FILENAME="loop")
        self.assert_report(done, ["t 2"], "levels of symbolic links")

    def test_a_folder_gets_the_default_names(self):
        self.script(ONE, SCT_OUT="json,csv", SCT_FILENAME="new/out.csv/")
        self.script(ONE, SCT_FILENAME="new/out.csv")
        found = sorted(os.listdir(self.dir / "new/out.csv"))
        self.assertEqual(found, ["sct-timings.csv", "sct-timings.json", "sct-timings.txt"])

    def test_a_fifo_needs_a_reader(self):
        os.mkfifo(self.dir / "fifo")
        self.assert_report(self.script(ONE, SCT_FILENAME="fifo"), ["t 2"], "nothing is reading")
        with open(os.open(self.dir / "fifo", os.O_RDONLY | os.O_NONBLOCK)) as reader:
            self.assert_report(self.script(ONE, SCT_FILENAME="fifo"), [])
            self.assertEqual(rows(reader.read()), ["t 2"])

    def test_a_file_that_is_asked_for_and_never_written(self):
        unreported = f"{timed('t', 1)} fork{{ 1 {timed('t', 1)} }}"
        for asked in ({"SCT_OUT": "summary,json"}, {"SCT_FILENAME": "times"}):
            self.assert_report(self.script(unreported, **asked), [], "never called sct_report")
        self.assert_report(self.script(unreported, SCT_OUT="stderr"), [])
        self.assert_report(self.script(unreported, SCT_OUT="json", SCT_ENABLE=0), [])

    @needs("mpi")
    def test_one_rank_says_that_no_file_was_written(self):
        done = self.script(timed("t", 1), ranks=2, SCT_OUT="json")
        self.assert_report(done, [], "never called sct_report")

    def test_a_full_disk(self):
        many = " ".join(timed(f"t{i}", 1) for i in range(60))
        limited = ("sh", "-c", 'ulimit -f 1 && exec "$@"', "sh")
        for output in ["file", "json", "csv", "html", "cubex"] + ["hdf5"] * have("hdf5"):
            with self.subTest(output):
                done = self.script(f"{many} report ''", before=limited, SCT_OUT=output)
                self.assertEqual(rows(done.stdout), [f"t{i} 1" for i in range(60)])
                self.assertIn("File too large; the text report goes to stdout", done.stderr)
                self.assertEqual(self.files(), [])

    def test_csv_keeps_names_as_text(self):
        names = ["=1+1", "@SUM(A1)", ' -"a", b', "two\nlines", "größe"]
        text = " ".join(timed(name, 1) for name in names)
        self.script(
            f"start outer {text} count time stop outer report ''", SCT_OUT="csv", SCT_NESTEDTIMERS=1
        )
        with (self.dir / "sct-timings.csv").open(encoding="utf-8", newline="") as file:
            outer, *inner = csv.DictReader(file)
        self.assertEqual(
            [line["name"] for line in inner], [f"'{name}" for name in names[:3]] + names[3:]
        )
        self.assertEqual([line["path"] for line in inner], [f"outer > {name}" for name in names])
        self.assertEqual((outer["time"], outer["time_2"], inner[0]["time_2"]), ("5", "100", ""))


main()

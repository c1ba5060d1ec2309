"""sct report, on a stored profile of 3 ranks with 2 threads."""

import contextlib
import json
import os
import pty
import subprocess

from harness import ENV, SCT, SOURCE, main, needs, runnable
from scripts import ScriptCase, rows, timed

PROFILE = SOURCE / "tests/fixtures/profile-v1.json"
REDUCED = SOURCE / "tests/fixtures/profile-v1-reduced.json"
INTERCEPTED = SOURCE / "tests/fixtures/profile-v1-intercepted.json"
COUPLED = SOURCE / "tests/fixtures/coupled-v1/profile.json"


@needs("cli")
class Report(ScriptCase):
    def classic(self, *options, profile=PROFILE):
        return rows(self.sct("report", profile, "--format", "classic", *options).stdout)

    def timers(self, *options, profile=PROFILE):
        timers = json.loads(self.sct("report", profile, "-f", "json", *options).stdout)["timers"]
        return {"/".join(timer["path"]): timer for timer in timers}

    def refused(self, *arguments):
        done = self.sct(*arguments, status=2)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_version_1_opens_whole(self):
        for profile in (PROFILE, REDUCED, INTERCEPTED):
            stored = json.loads(profile.read_text())
            again = json.loads(self.sct("report", profile, "-f", "json").stdout)
            self.assert_holds(again, stored)

    def test_the_summary_is_the_default(self):
        self.assertRegex(self.sct("report", PROFILE).stdout, r"\n    radiation +.* 7\.00 s")

    def test_the_extension_chooses_the_format(self):
        self.sct("report", PROFILE, "-o", "out.csv")
        self.assertTrue((self.dir / "out.csv").read_text().startswith("context,path,name,"))

    def test_output_to_a_link_a_folder_and_a_fifo(self):
        (self.dir / "link.json").symlink_to("real")
        self.sct("report", PROFILE, "-o", "link.json")
        self.sct("report", PROFILE, "-f", "json", "-o", "new/")
        self.assertEqual(self.load("real"), self.load("new/sct-timings.json"))
        os.mkfifo(self.dir / "fifo.json")
        done = self.sct("report", PROFILE, "-o", "fifo.json")
        self.assert_report(done, self.classic(), "nothing is reading")

    def on_a_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [*runnable(SCT), *arguments]
        env = {**ENV, "NO_COLOR": "1"}
        seen = b""
        with subprocess.Popen(command, env=env, cwd=self.dir, stdout=theirs, stderr=theirs):
            os.close(theirs)
            with contextlib.suppress(OSError):  # how a terminal says that the writer has gone
                while chunk := os.read(ours, 65536):
                    seen += chunk
        return seen.decode()

    def test_escape_codes_in_names_stay_text(self):
        name = "evil\x1b[2J\x9b1m\x7f\x07"
        controls = "[\x1b\x9b\x7f\x07]"
        done = self.script(f"{timed(name, 1)} stop '{name}' report ''", SCT_OUT="stdout,json,csv")
        self.assertIn("evil", done.stderr)
        self.assertNotRegex(done.stdout + done.stderr, controls)
        self.assertIn(name, (self.dir / "sct-timings.csv").read_text(encoding="utf-8"))
        self.assertEqual(self.timer(self.load(), name)["calls"], 1)
        report = ("report", "sct-timings.json")
        for arguments in (
            *((*report, "-f", form) for form in ("csv", "json", "html", "summary", "classic")),
            (*report, "--timer", f"{name}x"),
            ("diff", "sct-timings.json", PROFILE),
        ):
            with self.subTest(arguments):
                seen = self.on_a_terminal(*arguments)
                self.assertIn("evil", seen)
                self.assertNotRegex(seen, controls)

    def test_ranks_and_threads(self):
        self.assertEqual(self.classic("--ranks", "2", "--threads", "1"), ["radiation 2 1 7"])
        radiation = self.timers("--ranks", "0, 1")["total/physics/radiation"]
        self.assertEqual((radiation["ranks"], radiation["time"]["max"]), (2, 6))
        self.assertIn(
            "output 2 2 2 4 100",
            self.classic("--ranks", "0-1", "--reduce", "both", "--phases", "serial"),
        )

    def test_timers_and_depth(self):
        for profile in (PROFILE, REDUCED):
            self.assertEqual(
                [*self.timers("--timer", "phys*", profile=profile)],
                ["total/physics", "total/physics/radiation"],
            )
            top = self.timers("--depth", "1", profile=profile)
            self.assertEqual([*top], ["total"])
            self.assertEqual(top["total"]["self"], top["total"]["time"]["sum"])
            self.assertEqual(
                self.classic("--timer", "output", "--reduce", "ranks", profile=profile),
                ["output 2 2 2 2 6 100"],
            )

    def test_a_timer_comes_without_the_operations_of_those_around_it(self):
        done = self.sct("report", COUPLED, "--timer", "halo", "-f", "operations-csv")
        paths = {line.split(",")[1] for line in done.stdout.splitlines()[1:]}
        self.assertEqual(paths, {"(program) > step > dynamics > halo"})

    def test_a_profile_that_was_reformatted_or_saved_on_windows(self):
        text = json.dumps(json.loads(PROFILE.read_text()), indent="\t", sort_keys=True)
        (self.dir / "saved.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.classic(profile="saved.json"), self.classic())

    def test_files_that_are_no_profile(self):
        text = PROFILE.read_text()
        causes = {
            "the file is empty": b"",
            r"line \d+, byte 900: the file is cut short": text.encode()[:900],
            "the text is UTF-16": text.encode("utf-16"),
            "this is a text report": self.sct("report", PROFILE, "-f", "classic").stdout.encode(),
            "this is not a profile": b"\x7fELF",
        }
        for cause, content in causes.items():
            (self.dir / "bad").write_bytes(content)
            self.assertRegex(self.refused("report", "bad"), f"^sct: bad: {cause}")
        self.assertIn("missing: No such file", self.refused("report", "missing"))

    def test_wrong_arguments(self):
        self.assertIn("did you mean 'report'?", self.refused("reprot"))
        self.assertIn(
            "--format takes one of classic, summary", self.refused("report", PROFILE, "-f", "pdf")
        )
        self.assertIn("there is no rank 3", self.refused("report", PROFILE, "--ranks", "3"))
        self.assertIn(
            "such as 0,8-15, not '1:2'", self.refused("report", PROFILE, "--ranks", "1:2")
        )
        self.assertIn("has no timer 'ocean'", self.refused("report", PROFILE, "--timer", "ocean"))
        self.assertIn("holds no detail", self.refused("report", REDUCED, "--ranks", "0"))
        self.assertIn("cannot write no/out", self.refused("report", PROFILE, "-o", "no/out"))

    def test_help_and_version(self):
        self.assertRegex(self.sct("--version").stdout, r"^sct \d+\.\d+\.\d+\n$")
        commands = [
            line.split()[0]
            for line in self.sct("--help").stdout.splitlines()
            if line.startswith("  ")
        ]
        self.assertIn("report", commands)
        for command in commands:
            self.assertRegex(self.sct(command, "--help").stdout, f"(?i)^usage: .*sct {command}")


main()

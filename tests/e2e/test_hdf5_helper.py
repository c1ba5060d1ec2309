"""The shared libsct writes HDF5 through a helper that the program cannot see; libsct.a does not."""

import json
import os
import re
import shutil
import unittest

from harness import BUILD, LIBDIR, Case, build, have, main, needs, setting

HELPER = BUILD / "src/sct-hdf5"
SIGNATURE = b"\x89HDF"


def configured(folder):
    """A folder of the installation, which configure gives in terms of others."""
    return re.sub(r"\$\{(\w+)\}", lambda match: configured(match[1]), " ".join(setting(folder)))


class Guest(Case):
    def assert_written(self, done, folder="."):
        self.assertEqual((done.stdout, done.stderr), ("", ""))
        file = self.dir / folder / "sct-timings.h5"
        self.assertEqual(file.read_bytes()[:4], SIGNATURE)
        if have("cli"):
            profile = json.loads(self.sct("report", file, "--format=json").stdout)
            self.assertEqual(self.timer(profile, "alpha")["calls"], 1)
        file.unlink()

    def assert_text_instead(self, done, cause):
        self.assertRegex(done.stdout, r"alpha +\|")
        self.assertIn(cause, done.stderr)
        self.assertEqual(list(self.dir.glob("sct-timings*")), [])


@needs("hdf5")
@unittest.skipUnless((LIBDIR / "libsct.so").exists(), "built without shared libraries")
class Shared(Guest):
    def move_installation(self, script=None):
        """Lays libsct and its helper, or a script in its place, out as they would be installed."""
        libdir = self.dir / configured("libdir")[1:]
        libexec = self.dir / configured("libexecdir")[1:] / "sct"
        libdir.mkdir(parents=True)
        libexec.mkdir(parents=True)
        shutil.copy(LIBDIR / "libsct.so.1", libdir)
        self.helper = libexec / HELPER.name
        shutil.copy(HELPER, self.helper)
        if script:
            self.helper.write_text(f"#!/bin/sh\n{script}\n")
        self.libdir = os.path.relpath(libdir, self.dir)

    def run_guest(self, *arguments, **env):
        program = build("hdf5_guest.c", "-Wl,--enable-new-dtags")
        if hasattr(self, "libdir"):
            others = os.environ.get("LD_LIBRARY_PATH", "")
            env["LD_LIBRARY_PATH"] = f"{self.libdir}:{others}"
        return self.call(program, *arguments, SCT_OUT="hdf5", **env)

    def test_the_program_notices_no_child(self):
        for circumstance in ("handling", "ignoring", "closed"):
            with self.subTest(circumstance):
                self.assert_written(self.run_guest(circumstance))

    def test_a_moved_installation_uses_its_own_helper_after_a_change_of_directory(self):
        self.move_installation(f'touch used && exec "{HELPER}" "$@"')
        (self.dir / "elsewhere").mkdir()
        self.assert_written(self.run_guest("elsewhere"), "elsewhere")
        self.assertTrue((self.dir / "elsewhere/used").exists())

    def test_the_helper_inherits_no_descriptor_or_preload_and_may_print_warnings(self):
        self.move_installation(
            f'env >seen; ls /proc/$$/fd >>seen; echo a warning >&2; exec "{HELPER}" "$@"'
        )
        self.assert_written(self.run_guest(LD_PRELOAD="libm.so.6", TZ="XYZ-3"))
        seen = (self.dir / "seen").read_text()
        self.assertIn("TZ=XYZ-3", seen)
        self.assertNotRegex(seen, r"(?m)^(77$|LD_PRELOAD|SCT_)")

    def test_a_helper_that_fails_costs_only_the_file(self):
        self.move_installation()
        for script, cause in (
            ("kill -KILL $$", "it crashed or was killed"),
            ("echo cannot load HDF5 >&2", "ended early: cannot load HDF5"),
            (rf"printf '\0\1\0\0\0\0\0\0\0' >&0; exec {HELPER} 0.1", "is only for libsct"),
        ):
            with self.subTest(script):
                self.helper.write_text(f"#!/bin/sh\n{script}\n")
                self.assert_text_instead(self.run_guest(), cause)
        self.helper.chmod(0o644)
        self.assert_text_instead(self.run_guest(), "it cannot be executed")

    def test_with_no_memory_left_the_text_report_comes(self):
        self.assert_text_instead(self.run_guest("starved"), "Cannot allocate memory")


@needs("hdf5")
@unittest.skipUnless((LIBDIR / "libsct.a").exists(), "built without static libraries")
class Static(Guest):
    def program(self):
        return build("hdf5_guest.c", libs=(str(LIBDIR / "libsct.a"), *setting("static_libs")))

    def test_it_uses_the_hdf5_that_the_program_is_linked_to(self):
        self.assert_written(self.call(self.program(), SCT_OUT="hdf5"))
        symbols = self.call("nm", self.program()).stdout
        self.assertIn("H5Fcreate", symbols)
        self.assertNotIn(b"sct-hdf5", self.program().read_bytes())

    def test_with_no_memory_left_the_text_report_comes(self):
        done = self.call(self.program(), "starved", SCT_OUT="hdf5")
        self.assert_text_instead(done, "Cannot allocate memory")


if __name__ == "__main__":
    main()

"""HDF5 files from real runs, read back by the sct command."""

import csv
import json
import unittest

from harness import SOURCE, Case, build, have, main, needs

# Written by version 2.0.0 from programs/hdf5_contexts.c on 3 ranks. It must never be renewed.
STORED = SOURCE / "tests/fixtures/profile-v1.h5"


@needs("cli")
class Hdf5(Case):
    def report(self, file, form):
        return self.sct("report", file, "--format", form).stdout

    def run_program(self, **settings):
        program = build("hdf5_contexts.c")
        return self.call(program, ranks=3, SCT_NESTEDTIMERS=1, SCT_CALLSTATS=1, **settings)

    @needs("hdf5", "mpi")
    def test_reads_back_as_the_json_profile_does(self):
        self.assertEqual(self.run_program(SCT_OUT="hdf5,json").stderr, "")
        for form in ("json", "classic", "summary"):
            self.assertEqual(
                self.report("sct-timings.h5", form), self.report("sct-timings.json", form)
            )
        self.sct("diff", "sct-timings.h5", "sct-timings.json", "--fail-above=0")

    @needs("hdf5", "mpi")
    def test_keeps_the_ranks_of_a_reduced_report(self):
        self.run_program(SCT_OUT="hdf5", SCT_PROC_CHOICE="SCT_REDUCE_ALL")
        text = self.sct("report", "sct-timings.h5", "--format=csv", "--reduce=none").stdout
        rows = [row for row in csv.DictReader(text.splitlines()) if row["path"].endswith("work")]
        self.assertEqual([(row["rank"], row["calls"]) for row in rows], list(zip("012", "123")))

    @needs("hdf5", "mpi")
    def test_a_full_disk_costs_neither_the_job_nor_its_times(self):
        done = self.run_program(SCT_OUT="hdf5", SCT_FILENAME="/dev/full")
        self.assertIn("freeze", done.stdout)
        self.assertRegex(done.stderr, r"\Asct: .*No space left.*\n\Z")

    @needs("hdf5")
    def test_a_stored_file_of_version_1_keeps_opening(self):
        profile = json.loads(self.report(STORED, "json"))
        work = self.timer(profile, "work")
        self.assertEqual((work["path"][-2], work["calls"]), ("step", 6))
        self.assertEqual(work["counters"], {"cells": 600})
        self.assertEqual(self.timer(profile, "freeze")["context"], "sea/ice")
        self.assertEqual(profile["attributes"], {"grid": "R2B4"})

    @unittest.skipIf(have("hdf5"), "built with hdf5")
    def test_a_build_without_hdf5_says_so(self):
        self.assertIn("built without HDF5", self.sct("report", STORED, status=2).stderr)


if __name__ == "__main__":
    main()

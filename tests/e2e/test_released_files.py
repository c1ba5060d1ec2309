"""What a released libsct stored opens whole.

The files of fixtures/hybrid-ideal-v1 are of one hybrid `sct run --ideal`. Those that are named
*-as-read.json are what that release's `sct` made of its snapshots and of its HDF5 file.
"""

import json

from harness import SOURCE, Case, main, needs

STORED = SOURCE / "tests/fixtures/hybrid-ideal-v1"


@needs("cli")
class ReleasedFiles(Case):
    def check(self, stored, expected, *options):
        now = json.loads(self.sct("report", STORED / stored, "--format", "json", *options).stdout)
        then = json.loads((STORED / expected).read_text())
        # These are worked out anew from the stored figures, and may be worded or judged better.
        for judged in ("findings", "findings_method", "findings_warnings", "notes"):
            del then[judged]
        self.assert_holds(now, then, stored)
        return now

    def test_json(self):
        self.check("profile.json", "profile.json")
        self.check("reduced.json", "reduced.json")

    def test_snapshots(self):
        self.check("snapshots", "snapshots-as-read.json")

    @needs("hdf5")
    def test_hdf5(self):
        self.check("profile.h5", "hdf5-as-read.json")

    def test_baseline(self):
        now = self.check("profile.json", "profile.json", "--baseline", STORED / "baseline.json")
        self.assertEqual(now["findings_method"], "baseline")


main()

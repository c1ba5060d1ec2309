"""What a released libsct stored opens whole. fixtures/README.md describes the files."""

import json

from harness import SOURCE, Case, main, needs

STORED = SOURCE / "tests/fixtures"
# These are worked out anew from the stored figures, and may be worded or judged better. So is a
# timer's trend.
JUDGED = ("diagnosis", "findings", "findings_method", "findings_warnings", "notes")


@needs("cli")
class ReleasedFiles(Case):
    def check(self, stored, expected, *options):
        now = json.loads(self.sct("report", STORED / stored, "--format", "json", *options).stdout)
        then = json.loads((STORED / expected).read_text(encoding="utf-8"))
        # The table of metrics also lists those that later releases measure.
        known = {metric["name"] for metric in then.get("metrics", ())}
        now["metrics"] = [metric for metric in now["metrics"] if metric["name"] in known]
        for timer in then["timers"]:
            timer.get("call_times", {}).pop("trend", None)
        self.assert_holds(now, {key: then[key] for key in then if key not in JUDGED}, stored)
        return now

    def test_json(self):
        for run in "hybrid-ideal-v1", "coupled-v1":
            self.check(f"{run}/profile.json", f"{run}/profile.json")
            self.check(f"{run}/reduced.json", f"{run}/reduced.json")
        self.check("gpu-v1/profile.json", "gpu-v1/profile.json")

    def test_snapshots_of_version_1(self):
        self.check("hybrid-ideal-v1/snapshots", "hybrid-ideal-v1/snapshots-as-read.json")

    def test_snapshots_of_version_2(self):
        self.check("snapshots-v2", "coupled-v1/snapshots-as-read.json", "--job", "eac1302899c8")
        self.check("snapshots-v2", "coupled-v1/crash-as-read.json", "--job", "a6a4641f3cb6")
        self.check("snapshots-v2", "gpu-v1/snapshots-as-read.json", "--job", "63cf8fc760e7")

    def test_snapshots_tell_how_their_ranks_ended(self):
        summary = self.sct("report", STORED / "snapshots-v2", "--job", "a6a4641f3cb6").stdout
        self.assertIn("rank 1 got SIGABRT in radiation", " ".join(summary.split()))

    @needs("hdf5")
    def test_hdf5(self):
        for run in "hybrid-ideal-v1", "coupled-v1", "gpu-v1":
            self.check(f"{run}/profile.h5", f"{run}/hdf5-as-read.json")

    def test_baseline(self):
        profile, baseline = "hybrid-ideal-v1/profile.json", STORED / "hybrid-ideal-v1/baseline.json"
        now = self.check(profile, profile, "--baseline", baseline)
        self.assertEqual(now["findings_method"], "baseline")


main()

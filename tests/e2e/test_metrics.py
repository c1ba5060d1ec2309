"""A metric that no format knows of reaches them all, as one from a later release would."""

import csv
import io
import json
import re
import struct
import tarfile
from xml.etree import ElementTree

from harness import SOURCE, Case, build, main, needs

# Of both ranks. The range holds what was counted inside it, but is no parent of 'solve'.
ENERGY = {("step",): 2342, ("step", "solve"): 2300, ("step", "marked"): 2340}


@needs("mpi", "cli")
class NewMetric(Case):
    def setUp(self):
        super().setUp()
        self.job = self.call(
            build("marked_metric.c", f"-I{SOURCE}/src"),
            ranks=2,
            SCT_OUT="file,json",
            SCT_NESTEDTIMERS=1,
        )
        profile = self.load()
        for owner in profile["timers"] + profile["rows"]:
            amount = owner.pop("counters")["energy"]
            owner["metrics"] = {"energy": amount["sum"] if isinstance(amount, dict) else amount}
        energy = {"name": "energy", "unit": "J", "label": "Energy used", "merge": "sum"}
        profile |= {"metrics": [{**energy, "inclusive": True}], "counters": []}
        (self.dir / "later.json").write_text(json.dumps(profile))

    def check_json(self, profile):
        row = next(row for row in profile["metrics"] if row["name"] == "energy")
        self.assertEqual((row["unit"], row["label"], row["merge"]), ("J", "Energy used", "sum"))
        found = {tuple(timer["path"]): timer["metrics"]["energy"] for timer in profile["timers"]}
        self.assertEqual(found, ENERGY)

    def check_cube(self, name):
        with tarfile.open(self.dir / name) as archive:
            metrics = ElementTree.parse(archive.extractfile("anchor.xml")).iter("metric")
            metric = next(own for own in metrics if own.findtext("uniq_name") == "energy")
            data = archive.extractfile(f"{metric.get('id')}.data").read()[len("CUBEX.DATA") :]
        self.assertEqual(metric.findtext("uom"), "J")
        values = struct.unpack(f"{len(data) // 8}d", data)
        self.assertLessEqual({1100, 1200}, set(values))

    def check_files(self, summary, stem):
        self.assertRegex(summary, r"Energy used +Energy used/s\nstep +2\.34 kJ +[\d.]+ \w?J\n")
        self.check_json(self.load(f"{stem}.json"))
        rows = csv.DictReader(io.StringIO((self.dir / f"{stem}.csv").read_text()))
        in_solve = [row["energy"] for row in rows if row["name"] == "solve"]
        self.assertEqual(in_solve, ["1100", "1200"])
        page = re.sub(r"\s", "", (self.dir / f"{stem}.html").read_text())
        self.assertRegex(page, r'"heading":"Energyused".*?"cells":\[2342,')
        self.check_cube(f"{stem}.cubex")

    def test_every_format_has_it(self):
        for extension in ("json", "csv", "html", "cubex"):
            self.sct("report", "later.json", "-o", f"again.{extension}")
        self.check_files(self.sct("report", "--all", "later.json").stdout, "again")
        from_rows = self.sct("report", "again.json", "-fjson", "--ranks=0-1")
        self.check_json(json.loads(from_rows.stdout))

    def test_the_classic_report_and_the_handles_know_nothing_of_ranges(self):
        classic = (self.dir / "sct-timings.txt").read_text()
        self.assertIn("L solve", classic)
        self.assertNotIn("marked", classic)
        self.assertIn("the next handle is 2", self.job.stdout)


@needs("mpi")
class SeveralFormats(Case):
    def test_the_page_keeps_its_tree_beside_flat_json(self):
        self.call(build("marked_metric.c", f"-I{SOURCE}/src"), ranks=2, SCT_OUT="html,json")
        paths = [timer["path"] for timer in self.load()["timers"]]
        self.assertCountEqual(paths, [["step"], ["solve"], ["marked"]])
        page = re.sub(r"\s", "", (self.dir / "sct-timings.html").read_text())
        self.assertRegex(page, r'"name":"solve","context":0,"parent":\d')


main()

"""A small profile that claims a huge job is refused; one that holds a part of a job is not."""

import json

from harness import Case, have, main, needs

FORMATS = ["summary", "classic", "json", "csv", "html", "cubex"] + ["hdf5"] * have("hdf5")


@needs("cli")
class Claims(Case):
    def convert(self, form, ranks=2, size=2, threads=1, member=1, status=2):
        timer = {"context": "c", "path": ["t"]}
        profile = {
            "format": "sct-profile",
            "version": 1,
            "run": {"ranks": ranks, "threads": threads},
            "contexts": [{"name": "c", "size": size}],
            "timers": [{**timer, "ranks": 2, "time": {"min": 1, "mean": 1, "max": 1, "sum": 2}}],
            "processes": [{"rank": 1, "contexts": [{"context": "c", "rank": member}]}],
            "rows": [{**timer, "rank": rank, "time": 1} for rank in (0, 1)],
        }
        (self.dir / "in.json").write_text(json.dumps(profile))
        done = self.sct("report", "in.json", "-f", form, "-o", "out", status=status)
        self.assertEqual((self.dir / "out").exists(), status == 0)
        return done.stderr

    def test_each_claim_is_refused_in_every_format(self):
        for claim, message in (
            ({"size": 16000000}, 'context "c" claims 16000000 ranks'),
            ({"member": 15999999}, 'context "c" claims 16000000 ranks'),
            ({"ranks": 16000000, "size": 16000000}, "the run claims 16000000 ranks"),
            ({"threads": 65000}, "the run claims 65000 threads"),
        ):
            for form in FORMATS:
                with self.subTest(form, **claim):
                    self.assertIn(message, self.convert(form, **claim))

    def test_claims_that_are_too_large_only_together_are_refused_for_arrays(self):
        claims = {"ranks": 100000, "size": 100000, "threads": 4000}
        self.assertIn("make arrays of 400100000 values", self.convert("hdf5", **claims))
        self.convert("cubex", **claims, status=0)

    def test_two_ranks_of_a_large_job_are_converted(self):
        for form in FORMATS:
            with self.subTest(form):
                self.assertEqual(self.convert(form, 20000, 20000, threads=8, status=0), "")


if __name__ == "__main__":
    main()

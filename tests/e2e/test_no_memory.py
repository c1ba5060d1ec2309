"""A report across ranks, while one of them runs out of memory."""

import json

from harness import SANITIZED, Case, build, main, needs


@needs("mpi")
class Memory(Case):
    def starve(self, step, output, extension):
        if SANITIZED:
            self.skipTest("a sanitizer brings its own malloc")
        self.call(
            build("starved_rank.c", libs=("-lsct", "-ldl")),
            step,
            extension,
            ranks=4,
            SCT_OUT=output,
        )
        return sorted(self.dir.glob(f"*.{extension}"))

    def check(self, profile):
        """The sums and the detail are of the same ranks. Returns the others, which are named."""
        ranks = [process["rank"] for process in profile["processes"]]
        own = {timer["path"][0] for timer in profile["timers"]} - {"everyone"}
        self.assertEqual(own, {f"timer {i} of rank {r}" for r in ranks for i in range(r + 1)})
        self.assertEqual(self.timer(profile, "everyone")["ranks"], len(ranks))
        missing = tuple(sorted({0, 1, 2, 3} - set(ranks)))
        self.assertEqual(profile["run"]["complete"], not missing)
        if missing:
            named = (
                f"rank {missing[0]}" if len(missing) == 1 else f"ranks {missing[0]}-{missing[-1]}"
            )
            self.assertIn(f"Missing: {named}, as memory ran out", json.dumps(profile["notes"]))
        return missing

    def test_a_rank_is_whole_or_named_as_missing(self):
        outcomes = {self.check(self.load(file)) for file in self.starve(3, "json", "json")}
        self.assertLessEqual({(), (0,), (1,), (2,), (3,), (2, 3)}, outcomes)

    @needs("hdf5", "cli")
    def test_hdf5_arrays_fit_the_ranks_that_arrive(self):
        for file in self.starve(29, "hdf5", "h5"):
            self.check(json.loads(self.sct("report", file, "--format", "json").stdout))


main()

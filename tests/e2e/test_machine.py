"""The machine with scripted time, on which the exact figures of the other tests rest."""

from harness import Case, build, main
from machine import exact, scripted


class Machine(Case):
    def times(self, *arguments, **machine):
        self.call(build("stalled.c"), *arguments, under=scripted(**machine), SCT_OUT="json")
        profile = exact(self.load())
        times = {timer["path"][-1]: timer["time"]["sum"] for timer in profile["timers"]}
        return times | {key: profile["run"][key]["max"] for key in ("cpu_time", "core_wait")}

    def test_a_stall_in_real_time_changes_no_figure(self):
        expected = {"sleep": 3600, "compute": 2, "help": 1, "cpu_time": 3, "core_wait": 0}
        self.assertEqual(self.times(0), expected)
        self.assertEqual(self.times(200), expected)

    def test_threads_share_a_core(self):
        expected = {"sleep": 3600, "compute": 3, "help": 2, "cpu_time": 3, "core_wait": 2}
        self.assertEqual(self.times(200, cores=1), expected)


main()

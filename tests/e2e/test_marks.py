"""Under sct run, the regions of DR_HOOK and ESMF are timers."""

import collections
import re
import shutil

from annotated import esmf_options, fiat_options, skip_for_other_mpi
from harness import SANITIZED, Case, build, main, needs
from machine import build_job, exact, scripted

# Scripted time needs SIGTRAP.
HOOKS_ON = {"DR_HOOK": 1, "DR_HOOK_OPT": "PROF", "DR_HOOK_SILENT": 1, "DR_HOOK_IGNORE_SIGNALS": 5}
TINY_CALLS = 100000


@needs("cli", "intercept")
class Marked(Case):
    def measure(self, *command, **options):
        """Each timer by its path below "(program)"."""
        self.done = self.sct("run", "-o", "run.json", *command, **options)
        self.summary = " ".join(self.done.stderr.split())
        self.profile = self.load("run.json")
        return {"/".join(timer["path"][1:]): timer for timer in self.profile["timers"][1:]}

    def assert_calls_are_fiats(self):
        ours, fiats = collections.Counter(), collections.Counter()
        for timer in self.profile["timers"][1:]:
            ours[timer["path"][-1]] += timer["calls"]
        for file in self.dir.glob("drhook.prof.*"):
            row = r"(?m)^ *\d+(?: +[\d.]+){4} +(\d+)(?: +[\d.]+){2} +\*?(\S+)@\d+"
            for calls, name in re.findall(row, file.read_text()):
                fiats[name] += int(calls)
        self.assertTrue(fiats)
        self.assertEqual(ours, fiats)


class DrHook(Marked):
    def run_case(self, case, *flags, builder=build, openmp=False, hooks=HOOKS_ON, **options):
        includes, libs = fiat_options()
        program = builder("guests/dr_hook.c", *includes, *flags, libs=libs, openmp=openmp)
        timers = self.measure(program, case, **hooks, **options)
        self.assertIn("done\n", self.done.stdout)
        return timers

    def test_ten_thousand_names_in_thirty_levels(self):
        timers = self.run_case("model")
        self.assert_calls_are_fiats()
        self.assertEqual(len(timers), 10002)
        self.assertIn("MAIN/STEP/" + "/".join(f"ROUTINE_{i}" for i in range(9960, 9990)), timers)

    def test_short_routines_are_counted_and_their_time_stays_in_the_parent(self):
        timers = self.run_case("tiny", under=scripted())
        self.assert_calls_are_fiats()
        self.assertEqual(list(timers), ["MAIN", "MAIN/TINY", "MAIN/TINY/TINIER"])
        for path in ("MAIN/TINY", "MAIN/TINY/TINIER"):
            self.assertGreater(timers[path]["metrics"]["untimed_calls"], 0.9 * TINY_CALLS)
            self.assertLess(timers[path]["metrics"]["untimed_calls"], TINY_CALLS - 3500)
        self.assertEqual(exact(timers["MAIN"]["self"]), 0.1)
        self.assertRegex(self.summary, r"1\d\d,\d+ calls of 'TIN\w+' and 1 more were only counted")
        self.assertRegex(self.sct("report", "--all", "run.json").stdout, r"TINIER ?\+")

    def test_a_routine_that_grows_long_is_timed_again(self):
        timers = self.run_case("wakes_up", under=scripted())
        self.assertEqual(timers["MAIN/LATE"]["calls"], TINY_CALLS + 200)
        self.assertEqual(exact(timers["MAIN"]["time"]["max"]), 0.2)
        self.assertGreaterEqual(exact(timers["MAIN/LATE"]["time"]["max"]), 0.15)

    def test_a_routine_that_is_seldom_long_keeps_its_time(self):
        timers = self.run_case("output", under=scripted())
        self.assert_calls_are_fiats()
        times = {path: exact(timer["time"]["max"]) for path, timer in timers.items()}
        self.assertEqual(times["MAIN"], 1)
        self.assertTrue(0.99 <= times["MAIN/STEP/OUTPUT"] <= times["MAIN/STEP"] <= 1, times)

    def test_a_long_routine_inside_a_short_one_lies_within_it(self):
        timers = self.run_case("rare_child", under=scripted())
        self.assert_calls_are_fiats()
        times = {path: exact(timer["time"]["max"]) for path, timer in timers.items()}
        self.assertEqual(times, {"MAIN": 0.05, "MAIN/GUARD": 0.05, "MAIN/GUARD/RARE": 0.05})

    def test_a_recursion_has_all_its_calls_and_its_time_once(self):
        timers = self.run_case("recursion", under=scripted())
        self.assert_calls_are_fiats()
        self.assertEqual(exact(timers["MAIN/EVEN/ODD"]["time"]["max"]), 0.2)
        self.assertNotIn("too short", self.summary)

    @needs("openmp")
    def test_a_team_works_under_the_main_threads_routine(self):
        timers = self.run_case("team", openmp=True, under=scripted())
        self.assert_calls_are_fiats()
        self.assertEqual(list(timers), ["MAIN", "MAIN/COLUMNS"])
        self.assertEqual(exact(timers["MAIN"]["efficiency"]["parallel"]), exact(2 / 3))
        (loss,) = exact(self.profile["diagnosis"])
        self.assertEqual((loss["cause"], loss["seconds"]), ("openmp_imbalance", 0.1))

    @needs("mpi")
    def test_the_diagnosis_names_a_routine(self):
        timers = self.run_case("ranks", "-DWITH_MPI", builder=build_job, ranks=2, under=scripted())
        self.assertEqual(round(timers["MAIN/HALO"]["efficiency"]["parallel"], 2), 0)
        self.assertIn("series", timers["MAIN/RADIATION"])
        self.assertRegex(self.summary, r"Imbalance in 'RADIATION' costs 100 ms")

    def test_hooks_that_are_off_stay_off_and_the_summary_says_how_to_get_them(self):
        self.assertEqual(self.run_case("tiny", hooks={}), {})
        self.assertIn("set DR_HOOK=1; DR_HOOK_TRAPFPE=0", self.summary)
        self.run_case("recursion")
        self.assertNotIn("set DR_HOOK=1", self.summary)

    @needs("mpi")
    def test_ectrans(self):
        program = shutil.which("ectrans-benchmark-dp")
        if not program:
            self.skipTest("needs ecTrans's benchmark")
        if SANITIZED:
            self.skipTest("with AddressSanitizer preloaded, ecTrans hangs at any newlocale()")
        skip_for_other_mpi(program)
        command = (program, "-t", 47, "-n", 3, "--norms")
        alone = self.call(*command, ranks=2, **HOOKS_ON).stdout
        timers = self.measure(*command, ranks=2, **HOOKS_ON)
        self.assert_calls_are_fiats()
        self.assertEqual(timers["INV_TRANS"]["calls"], 6)
        self.assertNotIn("set DR_HOOK=1", self.summary)
        errors = re.findall(r"(?im)^.*max error.*= *(\S+)$", alone)
        self.assertTrue(errors)
        self.assertEqual(re.findall(r"(?im)^.*max error.*= *(\S+)$", self.done.stdout), errors)
        self.assertEqual(self.measure(*command, ranks=2), {})
        self.assertIn("set DR_HOOK=1", self.summary)


class OtherBuilds(Marked):
    def check(self, expected, *flags):
        library = build("guests/bound_fiat.c", "-DLIBRARY", *flags, "-shared", "-fPIC", libs=())
        program = build("guests/bound_fiat.c", "-D_GNU_SOURCE", "-fPIE", "-pie", libs=(library,))
        self.assertEqual(list(self.measure(program)), expected)
        self.assertEqual(self.done.stdout, self.call(program).stdout)
        self.assertIn("ESMF: 0 0", self.done.stdout)

    def test_a_fiat_that_calls_its_hooks_directly(self):
        self.check(["solve"])

    def test_a_stub_is_left_alone(self):
        self.check([], "-DSTUB")


@needs("mpi")  # for its headers
class Esmf(Marked):
    def setUp(self):
        super().setUp()
        flags, libs = esmf_options()
        self.program = build("guests/esmf.c", *flags, libs=libs)

    def own_profile(self):
        """Each region's depth, name and calls."""
        text = (self.dir / "ESMF_Profile.summary").read_text()
        rows = re.findall(r"(?m)^( +)(\S.*?)  +1 +1 +(\d+) ", text)
        return [(len(indent) // 2 - 1, name, int(calls)) for indent, name, calls in rows][1:]

    def test_regions_and_phases_are_those_of_its_own_profile(self):
        variables = {"ESMF_RUNTIME_PROFILE": "ON", "ESMF_RUNTIME_PROFILE_OUTPUT": "SUMMARY"}
        output = self.call(self.program, **variables).stdout
        alone = self.own_profile()
        timers = self.measure(self.program, **variables).values()
        self.assertEqual((self.done.stdout, self.own_profile()), (output, alone))
        self.assertEqual([(len(t["path"]) - 1, t["path"][-1], t["calls"]) for t in timers], alone)
        self.assertEqual(len(alone), 3)

    def test_they_need_no_setting(self):
        timers = self.measure(self.program, under=scripted())
        self.assertEqual(
            {path: exact(timer["time"]["max"]) for path, timer in timers.items()},
            {
                "[ATM] Run 1": 0.09,
                "[ATM] Run 1/dynamics": 0.09,
                "[ATM] Run 1/dynamics/advection": 0.06,
            },
        )


main()

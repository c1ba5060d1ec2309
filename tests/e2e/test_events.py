"""Event counters: the kernel's, the program's sde events, and PAPI's."""

import functools
import json
import re
import subprocess
import unittest

from harness import BUILD, PROGRAMS, SANITIZED, build, have, main, needs, runnable, setting
from scripts import ScriptCase, rows, timed

FAULTS = "perf::PAGE-FAULTS"
# With a qualifier the name is PAPI's, and not one that libsct answers from getrusage.
PAPI_FAULTS = "perf::PAGE-FAULTS:u=1"
ONE = f"{timed('t', 2)} report ''"
# Empty if PAPI is absent, or is an archive that was linked into libsct.
SHARED_PAPI = re.search(r'SCT_PAPI_LIBRARY "(.*)"', (BUILD / "src/config.h").read_text())[1]


def papi_user(*flags, libs=None):
    libs = tuple(setting("papi_libs")) if libs is None else libs
    return build("papi_user.c", *setting("papi_cflags"), *flags, libs=libs)


@functools.cache
def links(*libs):
    """Whether this machine has these libraries, going by a program without libsct."""
    command = [*setting("cc"), "-x", "c", "-", "-o", "/dev/null", *libs]
    done = subprocess.run(command, input=b"int main(void){}", capture_output=True, check=False)
    return done.returncode == 0


def papi_folders():
    return [word for word in setting("papi_libs") if word.startswith(("-L", "-Wl,-rpath"))]


class EventCase(ScriptCase):
    def need_papi_event(self, event):
        """Asks PAPI itself, in a program without libsct."""
        if not have("papi"):
            self.skipTest("built without papi")
        probe = build("papi_probe.c", *setting("papi_cflags"), libs=tuple(setting("papi_libs")))
        if self.call(probe, event, status=None).returncode:
            self.skipTest(f"PAPI cannot count {event} on this machine")

    def need_shared_papi(self):
        if not SHARED_PAPI:
            self.skipTest("built without a shared PAPI")

    def with_sde(self, source, libs=("-lsct",), **options):
        if not have("papi") or not links(*papi_folders(), "-lsde"):
            self.skipTest("built without PAPI and its libsde")
        libs = (*libs, *papi_folders(), "-lsde")
        return build(source, *setting("papi_cflags"), libs=libs, **options)

    def limited(self, limit, program, **env):
        return self.call("sh", "-c", f'ulimit {limit}; exec "$@"', "sh", *runnable(program), **env)


class Counts(EventCase):
    def assert_exact_page_faults(self, event):
        if setting("emulator"):
            self.skipTest("an emulator's own page faults count as the program's")
        program = build("page_faults.c", "-Wl,-z,now", openmp=True)
        done = self.call(program, event, SCT_EVENT_LIST=event, SCT_OUT="json")
        self.assertEqual((done.stdout, done.stderr), ("700\n", ""))
        profile = self.load()
        counts = [row["counters"][event] for row in profile["rows"] if row["path"] == ["touch"]]
        self.assertEqual(counts, [3000, 6000, 6000])
        self.assertEqual(self.timer(profile, "touch")["counters"], {event: 15000})

    @needs("openmp")
    def test_page_faults_are_exact_per_thread(self):
        self.assert_exact_page_faults(FAULTS)

    @needs("openmp")
    def test_page_faults_are_exact_through_papi(self):
        self.need_papi_event(PAPI_FAULTS)
        self.assert_exact_page_faults(PAPI_FAULTS)

    def test_context_switches_are_those_of_getrusage(self):
        program = build("context_switches.c", "-D_GNU_SOURCE")
        done = self.call(program, SCT_EVENT_LIST="perf::CONTEXT-SWITCHES")
        inside, counted, around = map(int, done.stdout.split())
        self.assertTrue(0 < inside <= counted <= around, done.stdout)

    def test_an_event_that_would_always_be_zero_is_dropped(self):
        self.need_papi_event("perf::CPU-MIGRATIONS")
        done = self.script(ONE, SCT_EVENT_LIST="perf::CPU-MIGRATIONS")
        self.assert_report(done, ["t 2"], "dropped: it happens only in the kernel")

    def test_events_past_the_limit_are_dropped_alone(self):
        events = [f"sde:::TEST::E{i}" for i in range(70)]
        done = self.call(
            self.with_sde("many_events.c"), SCT_EVENT_LIST=",".join(events), SCT_OUT="json"
        )
        counts = self.timer(self.load(), "solve")["counters"]
        self.assertEqual(counts, {event: i + 1 for i, event in enumerate(events[:64])})
        self.assertIn(events[64], done.stderr)

    def test_ipc_is_a_ratio_of_sums(self):
        program = self.with_sde("known_events.c")
        events = ["sde:::TEST::PAPI_TOT_INS", "sde:::TEST::PAPI_TOT_CYC"]
        done = self.call(
            program,
            SCT_EVENT_LIST=" ".join(events),
            SCT_OUT="stdout,summary,json",
            SCT_CALLSTATS=1,
            SCT_SUMMARY_ALL=1,
        )
        timer = self.timer(self.load(), "solve")
        self.assertEqual(timer["counters"], dict(zip(events, [21290930932, 11240960793])))
        self.assertAlmostEqual(timer["derived"]["ipc"], 1.894, places=3)
        self.assertRegex(done.stdout, r"\b1\.89\b")
        self.assertIn(f".{events[0]} 9.32e+02 1.06e+10 2.13e+10 2.13e+10", rows(done.stdout))

    def test_hardware_counters(self):
        self.need_papi_event("PAPI_TOT_INS")
        self.script(ONE, SCT_EVENTCOUNTERS=1, SCT_OUT="json")
        self.assertGreater(self.timer(self.load(), "t")["counters"]["PAPI_TOT_INS"], 10)

    def test_an_unknown_event_is_dropped_alone(self):
        done = self.script(ONE, SCT_EVENT_LIST=f"NO_SUCH_EVENT,{FAULTS}")
        self.assertEqual([row.split()[0] for row in rows(done.stdout)], ["t", f".{FAULTS}"])
        self.assertRegex(done.stderr, r"\Asct: event NO_SUCH_EVENT is dropped: .*\n\Z")

    def test_missing_default_events_are_dropped_quietly(self):
        done = self.script(ONE, SCT_EVENTCOUNTERS=1)
        self.assertEqual((rows(done.stdout)[0], done.stderr), ("t 2", ""))

    def test_events_can_be_turned_off(self):
        self.assert_report(self.script(ONE, SCT_EVENTCOUNTERS=0, SCT_EVENT_LIST=FAULTS), ["t 2"])

    @needs("mpi")
    def test_counts_survive_the_reduction(self):
        text = "start t count cells work 2 stop t report ''"
        done = self.script(text, ranks=2, SCT_PROC_CHOICE="reduce_all")
        self.assertIn(".cells 1.00e+02 1.50e+02 2.00e+02 3.00e+02 75", rows(done.stdout))

    @needs("cli")
    def test_sct_events_lists_only_what_counts(self):
        listing = self.sct("events").stdout
        names = [
            line.split()[0] for line in listing.splitlines() if line.startswith(("PAPI_", "perf::"))
        ]
        self.assertIn(FAULTS, names)
        self.assertNotIn("MIGRATIONS", listing)
        self.assertEqual(
            "No hardware event counts here" in listing,
            not any(name.startswith("PAPI_") for name in names),
        )
        for name in names[:3] + names[-3:]:
            self.assertIn(f".{name} ", self.script(ONE, SCT_EVENT_LIST=name).stdout)
        self.assertIn("does not count", self.sct("events", "NO_SUCH_EVENT", status=1).stdout)


@needs("mpi", "openmp")
class OncePerNode(EventCase):
    COUNTS = (("sde:::NODE::JOULES", 100), ("sde:::NODE::CHARGE", 2.75), ("sde:::MODEL::STEPS", 28))
    LIST = ",".join(name for name, _ in COUNTS)

    def test_linked(self):
        program = self.with_sde("node_events.c", openmp=True)
        done = self.call(program, "report", ranks=2, SCT_EVENT_LIST=self.LIST, SCT_OUT="json")
        self.assertEqual(done.stderr, "")
        self.assertEqual(self.timer(self.load(), "work")["counters"], dict(self.COUNTS))

    @needs("cli", "intercept")
    def test_under_sct_run(self):
        program = self.with_sde("node_events.c", openmp=True)
        done = self.sct("run", "-e", self.LIST, "-o", "sct-timings.json", program, ranks=2)
        self.assertNotIn("sct: ", done.stderr)
        self.assertEqual(self.timer(self.load(), "(program)")["counters"], dict(self.COUNTS))


@needs("cli", "intercept")
class SdeUnderSctRun(EventCase):
    def measure(self, event, *arguments):
        program = self.with_sde("shared_events.c", libs=tuple(setting("papi_libs")))
        return self.sct("run", "-e", event, "-o", "sct-timings.json", program, *arguments)

    def test_a_meter_that_comes_late_counts_from_its_first_reading(self):
        done = self.measure("sde:::NODE::JOULES")
        self.assertIn("was registered while timers ran", done.stderr)
        self.assertEqual(
            self.timer(self.load(), "(program)")["counters"], {"sde:::NODE::JOULES": 0}
        )

    def test_the_programs_own_count_is_not_reset(self):
        self.need_shared_papi()
        done = self.measure("sde:::MODEL::STEPS", "sde:::MODEL::STEPS")
        self.assertEqual(done.stdout, "8\n")
        self.assertIn("the program uses PAPI too", done.stderr)


class StandIn(EventCase):
    """Components that this machine may lack, from a library that takes PAPI's place."""

    def setUp(self):
        super().setUp()
        self.need_shared_papi()
        if "/" in SHARED_PAPI:
            self.skipTest("libsct finds PAPI by its path, so no library can take its place")
        self.library = self.dir / SHARED_PAPI
        flags = [*setting("papi_cflags"), "-shared", "-fPIC", f"-Wl,-soname,{SHARED_PAPI}"]
        self.call(*setting("cc"), *flags, PROGRAMS / "papi_stand_in.c", "-o", self.library)
        unit = build("processor_unit.c", "-shared", "-fPIC", libs=())
        self.with_counters = {"LD_LIBRARY_PATH": self.dir, "LD_PRELOAD": unit, "HAS_UNIT": 1}

    @needs("mpi")
    def test_rapl_counts_once_per_node_and_in_doubles(self):
        events = {"rapl:::PACKAGE_ENERGY:PACKAGE0": 0.25, "PAPI_BR_INS": 2000}
        self.script(
            ONE, ranks=2, SCT_EVENT_LIST=",".join(events), SCT_OUT="json", LD_LIBRARY_PATH=self.dir
        )
        self.assertEqual(self.timer(self.load(), "t")["counters"], events)

    @needs("cli", "intercept")
    def test_flops_come_from_the_preset_that_the_processor_has(self):
        for presets, event, metric in (
            ("PAPI_FP_OPS", "PAPI_FP_OPS", "flops"),
            ("PAPI_FP_OPS PAPI_DP_OPS", "PAPI_DP_OPS", "dp_flops"),
        ):
            output = self.dir / "sct-timings.json"
            output.unlink(missing_ok=True)
            self.sct("run", "-o", output, "true", **self.with_counters, STAND_IN_FLOPS=presets)
            program = self.timer(self.load(), "(program)")
            self.assertEqual(list(program["counters"]), [event])
            self.assertGreater(program["derived"][metric], 0)

    @needs("cli", "intercept")
    def test_papi_is_loaded_unasked_only_if_the_processor_has_counters(self):
        for has_unit in 0, 1:
            env = {**self.with_counters, "HAS_UNIT": has_unit}
            maps = self.sct("run", "cat", "/proc/self/maps", **env).stdout
            self.assertEqual("libpapi" in maps, has_unit)

    @needs("cli", "intercept")
    def test_default_events_give_way_to_a_program_with_papi(self):
        done = self.sct("run", "true", **self.with_counters)
        self.assertIn("PAPI_TOT_CYC", done.stderr)
        done = self.sct("run", "true", LD_PRELOAD=self.library)
        self.assertNotIn("PAPI_TOT_CYC", done.stderr)
        self.assertIn("counters are left to it", done.stderr)

    @needs("cli", "intercept")
    @unittest.skipIf(SANITIZED, "a sanitizer may start threads before libsct can")
    def test_plain_threads_open_counters_only_if_asked(self):
        for options, counted in ((), False), (("-e", "PAPI_TOT_CYC"), True):
            command = ("run", *options, "-o", "run.json", build("resources.c"), "crowd")
            done = self.sct(*command, **self.with_counters)
            self.assertEqual("not measured where threads other" in done.stderr, not counted)
            self.assertNotIn("needs hardware counters", done.stderr)
            for name, expected in ("(program)", counted), ("compute", counted), ("model", True):
                counters = self.timer(self.load("run.json"), name).get("counters", {})
                self.assertEqual("PAPI_TOT_CYC" in counters, expected, name)


@needs("cli", "intercept")
class BesideTheProgramsPapi(EventCase):
    def setUp(self):
        super().setUp()
        self.need_shared_papi()
        self.need_papi_event(PAPI_FAULTS)

    def assert_both_count(self, program):
        done = self.sct("run", "-e", PAPI_FAULTS, "-o", "sct-timings.json", program)
        self.assertEqual(done.stdout, "initialized 0\n1 thousand\n1 thousand\n" * 2)
        self.assertNotIn("sct: ", done.stderr)
        self.assertGreater(self.timer(self.load(), "(program)")["counters"][PAPI_FAULTS], 6000)

    def test_linked(self):
        self.assert_both_count(papi_user())

    def test_loaded(self):
        self.assert_both_count(papi_user(f'-DLOADED="{SHARED_PAPI}"', libs=("-ldl",)))

    def test_linked_statically(self):
        libs = (*papi_folders(), "-l:libpapi.a", "-l:libpfm.so.4", "-ldl")
        if not links(*libs):
            self.skipTest("libpapi.a is not installed")
        self.assert_both_count(papi_user("-rdynamic", libs=libs))

    def test_high_level_api(self):
        self.sct("run", "-e", PAPI_FAULTS, papi_user(), "region", PAPI_EVENTS=FAULTS)
        (path,) = self.dir.glob("papi_hl_output*/*.json")
        region = json.loads(path.read_text())["threads"]["0"]["regions"]["0"]
        self.assertEqual(int(region[FAULTS]) // 1000, 1)


class Guest(EventCase):
    def sight(self, **env):
        self.need_shared_papi()
        names = (SHARED_PAPI.rpartition("/")[2], "libpfm.so.4")
        return self.call(build("papi_sight.c", "-D_GNU_SOURCE"), *names, **env).stdout

    def test_a_default_run_has_no_papi(self):
        if "SCT_EVENTS_BY_DEFAULT 1" in (BUILD / "src/config.h").read_text():
            self.skipTest("built with --enable-papi, which asks for events")
        self.assertEqual(self.sight(), "mapped 0, visible 0\n")

    def test_the_program_cannot_bind_to_our_papi(self):
        self.assertEqual(self.sight(SCT_EVENT_LIST="PAPI_TOT_INS"), "mapped 1, visible 0\n")

    def test_a_limit_on_file_sizes_costs_only_the_events(self):
        self.need_shared_papi()
        program = build("papi_sight.c", "-D_GNU_SOURCE")
        done = self.limited("-f 8", program, SCT_EVENT_LIST="PAPI_TOT_INS")
        self.assertIn("PAPI cannot be loaded (File too large)", done.stderr)

    def crowded(self, *events):
        """The files that the program can open of 128, the threads that counted, and warnings."""
        program = build("crowded_events.c", openmp=True)
        done = self.limited("-n 128", program, SCT_EVENT_LIST=",".join(events), SCT_OUT="json")
        threads = sum(events[0] in row.get("counters", {}) for row in self.load()["rows"])
        return int(done.stdout), threads, done.stderr

    @needs("openmp")
    def test_the_kernels_events_take_no_descriptors(self):
        files, threads, warnings = self.crowded(FAULTS, "perf::TASK-CLOCK", "perf::CS")
        self.assertEqual((threads, warnings), (40, ""))
        self.assertGreater(files, 115)

    @needs("openmp")
    def test_papis_events_take_a_quarter_of_the_descriptors(self):
        self.need_papi_event(PAPI_FAULTS)
        files, threads, warnings = self.crowded(PAPI_FAULTS, "perf::TASK-CLOCK:u=1")
        self.assertEqual(threads, 15)
        self.assertGreater(files, 80)
        self.assertRegex(warnings, r"\Asct: .*leave out threads.*descriptors.*ulimit -n.*\n\Z")

    @needs("cli", "intercept")
    def test_papis_descriptors_are_out_of_the_way(self):
        self.need_shared_papi()
        self.need_papi_event(PAPI_FAULTS)
        program = build("guests/next_descriptor.c", libs=())
        done = self.sct("run", "-e", PAPI_FAULTS, "-o", "run.json", program, "numbers")
        self.assertEqual(done.stdout, self.call(program, "numbers").stdout)
        self.assertGreater(
            self.timer(self.load("run.json"), "(program)")["counters"][PAPI_FAULTS], 0
        )

    def awkward(self, mode, count=10):
        program = self.with_sde("awkward_events.c")
        done = self.call(program, mode, SCT_EVENT_LIST="sde:::TEST::COUNT", timeout=20)
        self.assertTrue(done.stdout.endswith(f"counted {count}\n"), done.stdout)
        return done.stdout

    def test_a_read_keeps_errno_and_the_floating_point_flags(self):
        self.awkward("state")

    def test_a_report_from_a_signal_handler_during_a_read(self):
        self.assertIn(".sde:::TEST::COUNT", self.awkward("signal"))

    def test_a_fork_during_another_threads_read(self):
        self.awkward("fork", count=5)


main()

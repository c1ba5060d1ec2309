"""Event counters, through the real PAPI."""

import subprocess

from harness import build, have, main, needs, setting
from scripts import ScriptCase, rows, timed

FAULTS = "perf::PAGE-FAULTS"
ONE = f"{timed('t', 2)} report ''"


class Events(ScriptCase):
    def need_event(self, event):
        if "is dropped" in (said := self.script(ONE, SCT_EVENT_LIST=event).stderr):
            self.skipTest(said.strip())

    @needs("openmp")
    def test_page_faults_are_exact_per_thread(self):
        self.need_event(FAULTS)
        program = build("page_faults.c", "-Wl,-z,now", openmp=True)
        done = self.call(program, SCT_EVENT_LIST=FAULTS, SCT_OUT="json")
        self.assertEqual((done.stdout, done.stderr), ("700\n", ""))
        profile = self.load()
        counts = [row["counters"][FAULTS] for row in profile["rows"] if row["path"] == ["touch"]]
        self.assertEqual(counts, [3000, 6000, 6000])
        self.assertEqual(self.timer(profile, "touch")["counters"], {FAULTS: 15000})

    def with_sde(self, source):
        try:
            return build(
                source, *setting("papi_cflags"), libs=("-lsct", *setting("static_libs"), "-lsde")
            )
        except subprocess.CalledProcessError:
            self.skipTest("this PAPI has no sde component")

    @needs("papi")
    def test_events_that_do_not_fit_a_set_are_dropped_alone(self):
        events = [f"sde:::TEST::E{i}" for i in range(70)]
        done = self.call(
            self.with_sde("many_events.c"), SCT_EVENT_LIST=",".join(events), SCT_OUT="json"
        )
        counts = self.timer(self.load(), "solve")["counters"]
        self.assertGreater(len(counts), 8)
        self.assertEqual(counts, {event: i + 1 for i, event in enumerate(events[: len(counts)])})
        self.assertIn(events[len(counts)], done.stderr.splitlines()[0])

    @needs("papi")
    def test_ipc_is_a_ratio_of_sums(self):
        program = self.with_sde("known_events.c")
        events = ["sde:::TEST::PAPI_TOT_INS", "sde:::TEST::PAPI_TOT_CYC"]
        done = self.call(
            program, SCT_EVENT_LIST=" ".join(events), SCT_OUT="stdout,summary,json", SCT_CALLSTATS=1
        )
        timer = self.timer(self.load(), "solve")
        self.assertEqual(timer["counters"], dict(zip(events, [21290930932, 11240960793])))
        self.assertAlmostEqual(timer["derived"]["ipc"], 1.894, places=3)
        self.assertRegex(done.stdout, r"\b1\.89\b")
        self.assertIn(f".{events[0]} 9.32e+02 1.06e+10 2.13e+10 2.13e+10", rows(done.stdout))

    def test_hardware_counters(self):
        self.need_event("PAPI_TOT_INS")
        self.script(ONE, SCT_EVENTCOUNTERS=1, SCT_OUT="json")
        self.assertGreater(self.timer(self.load(), "t")["counters"]["PAPI_TOT_INS"], 10)

    def test_an_unknown_event_is_dropped_alone(self):
        self.need_event(FAULTS)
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
        self.assertTrue(names or not have("papi") or "No hardware event counts here" in listing)
        self.assertEqual(
            "No hardware event counts here" in listing,
            not any(name.startswith("PAPI_") for name in names),
        )
        for name in names[:3] + names[-3:]:
            self.assertIn(f".{name} ", self.script(ONE, SCT_EVENT_LIST=name).stdout)
        self.assertIn("does not count", self.sct("events", "NO_SUCH_EVENT", status=1).stdout)


main()

"""The report page, as a browser shows it."""

import subprocess

import made_up
from browser import PageCase
from harness import build, main, needs
from made_up import row

NAMES = "#timers tbody bdi"
TREE = ["total", "physics", "radiation", "dynamics", "output"]


def luminance(colour):
    channels = [int(part) / 255 for part in colour[4:-1].split(",")]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@needs("cli")
class Stored(PageCase):
    def report(self, rows, **options):
        name = made_up.write(self.dir / "p.json", rows, **options)
        self.sct("report", name, "--format", "html", "-o", "p.html")
        self.show("p.html")

    def chosen(self):
        return self.page.text("#chosen > bdi")

    def frames(self):
        whole = "e.parentNode.offsetWidth"
        return dict(
            self.page.each(
                ".frame:has(bdi)",
                f"[e.querySelector('bdi').textContent, Math.round(100 * e.offsetWidth / {whole})]",
            )
        )

    def test_it_opens_with_the_finding_and_the_straggler(self):
        self.report(made_up.model(), attributes={"grid": "R2B4"})
        summary = " ".join(self.sct("report", "p.json", "--format", "summary").stdout.split())
        self.assertIn("radiation", self.page.text("#verdict"))
        self.assertIn(self.page.text("#verdict"), summary)
        self.assertEqual(
            self.page.texts("#uneven button"), ["radiationrank 2: 3.20 s over the mean"]
        )
        self.assertEqual(self.chosen(), "radiation")
        self.assertIn(
            "Rank 2, thread 1 is the slowest: 6.00 s, 3.00× the mean", self.page.text("#straggler")
        )
        self.assertEqual(self.page.texts(".heat-cells span"), ["1.20 s"] * 5 + ["6.00 s"])
        self.assertEqual(self.page.texts("#attributes *"), ["grid", "R2B4"])

    def test_what_was_not_measured_says_so(self):
        self.report(made_up.model())
        self.assertEqual(set(self.page.texts("#factors b")), {"not measured"})
        self.assertIn("sct run", self.page.text("#factors"))
        self.assertIn("None were recorded", self.page.text("#operations"))

    def test_efficiencies_follow_the_chosen_timer(self):
        inputs = {"elapsed": 8, "cpus": 2, "useful_sum": 10, "useful_max": 8}
        rows = [row("a", 0, 8), row("a", 1, 2), row("b", 0, 1)]
        self.report(rows, reduced=True, inputs={"a": inputs})
        self.assertEqual(self.page.texts("#factors b")[:3], ["62.5%", "62.5%", "100.0%"])
        self.assertRegex(self.page.text(".factor:has(.pill)"), "oad balance")
        self.page.click(NAMES, "b")
        self.assertEqual(set(self.page.texts("#factors b")), {"not measured"})

    def test_the_flame_graph_zooms_by_mouse_and_keys(self):
        self.report(made_up.model())
        whole = {"total": 100, "physics": 70, "dynamics": 20, "radiation": 28}
        self.assertEqual(self.frames(), whole)
        self.page.click(".frame", "physics")
        self.assertEqual((self.chosen(), self.frames()), ("physics", whole))
        self.page.press("Enter")
        self.assertEqual(self.frames(), {"total": 100, "physics": 100, "radiation": 40})
        self.page.press("Escape", "ArrowRight")
        self.assertEqual((self.chosen(), self.frames()), ("dynamics", whole))
        self.page.click(".frame", "dynamics")
        self.assertEqual(self.frames(), {"total": 100, "dynamics": 100})
        self.page.click(NAMES, "radiation")
        self.assertEqual(self.frames(), whole)

    def test_the_table_sorts_searches_and_folds(self):
        self.report(made_up.model())
        self.assertEqual(self.page.texts(NAMES), TREE)
        radiation = dict(zip(*self.page.rows("#timers")[0:4:3]))
        self.assertEqual(
            [radiation[key] for key in ("Share", "Max", "Mean", "Calls", "Slowest rank")],
            ["60.0%", "6.00 s", "2.80 s", "40", "2"],
        )
        # Calls are per rank: "output" has 2 on its only rank, and "total" 1 on each of three.
        by_calls = ["dynamics", "radiation", "physics", "output", "total"]
        for expected in (by_calls, by_calls[::-1], TREE):
            self.page.click("#timers thead button", "Calls")
            self.assertEqual(self.page.texts(NAMES), expected)
        self.page.click(NAMES, "total")
        self.page.press("ArrowDown", "ArrowLeft", "ArrowDown")
        self.assertEqual((self.chosen(), len(self.page.texts(NAMES))), ("dynamics", 4))
        self.page.press(*"/ICS", "Enter")
        self.assertEqual(
            (self.chosen(), self.page.texts(NAMES)), ("physics", ["physics", "dynamics"])
        )

    def test_tab_stops_once_in_each_part(self):
        self.report(made_up.model())
        parts = []
        while "heat" not in parts and len(parts) < 30:
            self.page.press("Tab")
            parts.append(
                self.page.value(
                    "document.activeElement.closest('#flame, #timers tbody, #heat')"
                    "?.closest('[id]').id"
                )
            )
        self.assertEqual([part for part in parts if part], ["flame", "timers", "heat"])
        self.page.press("ArrowLeft", "ArrowUp")
        self.assertEqual(self.page.text(".readout"), "Rank 1, thread 0: 1.20 s")

    def test_counters_and_absent_ranks(self):
        self.report(made_up.model())
        self.page.click(NAMES, "total")
        self.assertIn(["PAPI_TOT_INS", "9.00 k", "3.00 k", "900"], self.page.rows("#counters"))
        self.assertEqual(self.page.texts("#derived :is(dt, dd)")[:2], ["IPC", "1.50"])
        self.page.click(NAMES, "output")
        self.assertEqual(self.page.texts(".heat-cells span"), ["500 ms", "", ""])
        self.assertEqual(self.page.texts("#counters"), [])

    def test_the_address_keeps_the_choice(self):
        self.report(made_up.model())
        self.page.click(NAMES, "dynamics")
        address = self.page.value("location.href")
        self.page.open("about:blank")
        self.page.open(address)
        self.assertEqual(self.chosen(), "dynamics")

    def test_text_stands_out_in_light_and_dark(self):
        self.report(made_up.model())
        for scheme in ("light", "dark"):
            self.show("p.html", scheme=scheme, width=420)
            card = luminance(self.page.each(".card", "getComputedStyle(e).backgroundColor")[0])
            self.assertEqual(card < 0.1, scheme == "dark")
            for colour in set(self.page.each("main *", "getComputedStyle(e).color")):
                dark, light = sorted([card, luminance(colour)])
                self.assertGreater((light + 0.05) / (dark + 0.05), 4.5, colour)
            self.assertLessEqual(self.page.value("document.documentElement.scrollWidth"), 420)

    def test_names_stay_text(self):
        names = [*made_up.AWKWARD_NAMES, "two\nlines\u202e"]
        rows = [
            row([name], 0, 9 - i, context=names[0], counters={name: 1})
            for i, name in enumerate(names)
        ]
        self.report(rows, attributes={names[2]: names[0]})
        self.assertEqual(self.page.texts(NAMES), [*names[:-1], "two\\nlines\\u202e"])
        self.assertEqual(self.page.texts("#attributes *"), [names[2], names[0]])
        self.assertEqual(
            self.page.value("[document.title, document.images.length]"), ["model: SCT report", 0]
        )

    def test_timers_without_nesting_are_bars(self):
        self.report([row("total", 0, 10), row("solver", 0, 8)])
        self.assertEqual(self.frames(), {"total": 100, "solver": 80})
        self.assertIn("SCT_NESTEDTIMERS", self.page.text("#flame-flat"))

    def test_a_reduced_profile_names_the_extremes(self):
        self.report(made_up.model(), reduced=True)
        self.assertEqual(self.page.rows("#heat")[0][:2], ["Slowest: rank 2", "6.00 s"])
        self.assertIn("SCT_REDUCE_ALL", self.page.text("#heat"))

    def test_contexts_stay_apart(self):
        places = [("air", 0, 1), ("air", 1, 1), ("sea", 2, 2), ("sea", 3, 4)]
        self.report(
            [
                row(path, rank, time, context=name)
                for name, rank, time in places
                for path in ("step", "step > solve")
            ]
        )
        self.assertCountEqual(self.page.texts(".frame.context"), ["air", "sea"])
        self.assertEqual(self.page.text("#chosen .pill"), "sea")
        self.assertEqual(self.page.texts(".heat-axis span"), ["2", "3"])

    def test_profiles_with_nothing_in_them(self):
        for rows, names in [([], []), ([row("a > b", 0, 0)], ["a", "b"])]:
            self.report(rows)
            self.assertNotEqual(self.page.text("#verdict"), "")
            self.assertEqual(self.page.texts(NAMES), names)

    def test_many_timers_come_in_batches(self):
        self.report([row(f"t{i}", 0, 1000 - i) for i in range(450)])
        self.assertEqual(self.page.text("#listed"), "400 of 450 timers")
        self.page.click("#more")
        self.assertEqual(self.page.texts(NAMES)[-1], "t449")


class Streamed(PageCase):
    def test_4096_ranks_fit_and_keep_their_straggler(self):
        with (self.dir / "p.html").open("wb") as out:
            subprocess.run(
                [*made_up.LARGE_REPORT, "html", "4096", "3"], stdout=out, timeout=240, check=True
            )
        self.assertLess((self.dir / "p.html").stat().st_size, 5e6)
        self.show("p.html")
        self.assertEqual(self.page.text("#listed"), "300 timers")
        self.page.click("#uneven button", "kernel 7")
        self.assertIn(
            "Rank 2730, thread 2 (on node42) is the slowest: 30.8 s", self.page.text("#straggler")
        )
        hot = "+getComputedStyle(e).getPropertyValue('--heat') > 0.5"
        self.assertEqual(sum(self.page.each(".heat-cells span", hot)), 1)
        self.page.click(".heat-cells .cursor")
        self.assertEqual(
            self.page.text(".readout"), "Ranks 2730–2732, thread 2: up to about 30.8 s"
        )


@needs("mpi", "cli", "intercept")
class InAJob(PageCase):
    def test_the_late_rank_shows_in_useful_time(self):
        self.sct("run", "--", build("page_job.c"), ranks=2, SCT_OUT="html", SCT_NESTEDTIMERS=1)
        self.show("sct-timings.html")
        self.assertIn("MPI_Allreduce", self.page.texts("#findings li")[0])
        self.page.click("#findings button")
        self.assertEqual(self.page.text("#chosen > bdi"), "step")
        self.assertRegex(self.page.text("#straggler"), "^Rank 1 .* is the slowest: .* useful time")
        operation = dict(zip(*self.page.rows("#operations")))
        self.assertEqual([operation["Calls"], operation["Mean size"]], ["6", "8 B"])
        self.assertIn("rank 0", operation["Most"])
        self.page.value("document.getElementById('layer').focus()")
        self.page.press("ArrowDown")
        self.assertNotIn("useful", self.page.text("#straggler"))


if __name__ == "__main__":
    main()

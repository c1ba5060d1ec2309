"""The report page, as a browser shows it."""

import subprocess

import made_up
from browser import PageCase
from harness import main, needs
from machine import build_job, scripted
from made_up import row
from small_profiles import save, timer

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

    def test_groups_have_no_time_outside_mpi_unless_it_was_measured(self):
        self.report([row("ocean", 0, 4), row("ocean", 1, 2), row("ice", 2, 3), row("ice", 3, 3)])
        ocean = self.page.table("groups")["ocean"]
        self.assertEqual(ocean, {"Ranks": "0-1", "Size": "2", "Time": "4.00 s"})

    def test_it_opens_with_the_finding_and_the_straggler(self):
        self.report(made_up.model(), attributes={"grid": "R2B4"})
        summary = " ".join(self.sct("report", "p.json", "--format", "summary").stdout.split())
        self.assertIn("radiation", self.page.text("#verdict"))
        self.assertIn(self.page.text("#verdict span"), summary)
        self.assertEqual(self.page.text("#verdict a"), "Show radiation")
        self.assertEqual(self.chosen(), "radiation")
        self.assertIn("Rank 2, thread 1 has the most time: 6.00 s.", self.page.text("#straggler"))
        self.assertEqual(self.page.texts(".flag"), ["rank 2"])
        self.assertEqual(self.page.texts(".heat-cells span"), ["1.20 s"] * 5 + ["6.00 s"])
        self.assertEqual(self.page.column("attributes", "Value"), {"grid": "R2B4"})

    def test_what_was_not_measured_says_so(self):
        self.report(made_up.model())
        self.assertEqual(self.page.table("efficiency"), {})
        self.assertRegex(self.page.text("#footnotes"), "Efficiencies were not measured: .*sct run")

    def test_efficiencies_follow_the_chosen_timer(self):
        inputs = {"elapsed": 8, "cpus": 2, "useful_sum": 10, "useful_max": 8}
        rows = [row("a", 0, 8), row("a", 1, 2), row("b", 0, 1)]
        self.report(rows, reduced=True, inputs={"a": inputs})
        factors = {"Parallel": "62.5%", "Load balance": "62.5%", "Communication": "100.0%"}
        self.assertEqual(self.page.table("timer_efficiency"), {"a": factors})
        self.page.click(NAMES, "b")
        self.assertEqual(self.page.table("timer_efficiency"), {})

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
            [radiation[key] for key in ("Share", "Max", "Mean", "Calls", "Slowest")],
            ["28.0%", "6.00 s", "2.80 s", "40", "2"],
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
        counted = self.page.table("metrics")["total"]
        figures = [counted[key] for key in ("IPC", "PAPI_TOT_INS", "PAPI_TOT_INS/s")]
        self.assertEqual(figures, ["1.50", "9.00 k", "900"])
        self.page.click(NAMES, "output")
        self.assertEqual(self.page.texts(".heat-cells span"), ["500 ms", "", ""])
        self.assertEqual(self.page.table("metrics"), {})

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
        self.assertEqual(self.page.column("attributes", "Value"), {names[2]: names[0]})
        self.assertEqual(
            self.page.value("[document.title, document.images.length]"),
            ["SCT summary of ./model", 0],
        )

    def test_timers_without_nesting_are_bars(self):
        self.report([row("total", 0, 10), row("solver", 0, 8)])
        self.assertEqual(self.frames(), {"total": 100, "solver": 80})
        self.assertIn("SCT_NESTEDTIMERS", self.page.text("#footnotes"))

    def test_a_reduced_profile_names_the_extremes(self):
        self.report(made_up.model(), reduced=True)
        self.assertRegex(self.page.text("#chosen-facts"), "Max 6.00 s")
        self.assertEqual(dict(zip(*self.page.rows("#timers")[0:4:3]))["Slowest"], "2")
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
        contexts = [name for name in self.page.texts(".frame bdi") if name.startswith("Context")]
        self.assertCountEqual(contexts, ["Context air", "Context sea"])
        self.assertEqual(self.page.text("#chosen .pill"), "sea")
        self.assertEqual(self.page.texts(".heat-axis span"), ["2", "3"])

    def test_profiles_with_nothing_in_them(self):
        for rows, names in [([], []), ([row("a > b", 0, 0)], ["a", "b"])]:
            self.report(rows)
            self.assertNotEqual(self.page.text("#verdict"), "")
            self.assertEqual(self.page.texts(NAMES), names)

    def test_many_timers_come_in_batches(self):
        self.report([row(f"t{i}", 0, 1000 - i) for i in range(450)])
        self.assertEqual(self.page.text("#listed"), "400 of 450 rows")
        self.page.click("#more")
        self.assertEqual(self.page.texts(NAMES)[-1], "t449")


@needs("cli")
class FindingOnesWay(PageCase):
    report, chosen = Stored.report, Stored.chosen

    def go_to(self, fragment):
        self.page.call(
            "Runtime.evaluate",
            expression=f"location.hash = '{fragment}';"
            "new Promise(done => addEventListener('hashchange', done))",
            awaitPromise=True,
        )

    def test_a_deep_timer_keeps_its_own_name(self):
        path = [f"a_rather_long_name_of_a_subroutine_{i}" for i in range(9)]
        self.report([row(path[:depth], 0, 10 - depth) for depth in range(1, 10)])
        for width in (500, 800, 1280):
            self.page.open("about:blank")
            self.page.open((self.dir / "p.html").as_uri() + "#path=" + "/".join(path), width=width)
            self.assertEqual(self.chosen(), path[-1])
            fits = "e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth"
            self.assertEqual(self.page.each("#chosen > bdi", fits), [True])
            self.assertEqual(self.page.in_view("#chosen > bdi"), [True])

    def test_links_go_by_path_and_work_in_an_open_tab(self):
        self.report([row("a", 0, 9), row(["a", "x/y ü"], 0, 5), row("a > z", 0, 1)])
        self.page.click(NAMES, "x/y")
        link = self.page.value("location.hash")
        self.page.open("about:blank")
        self.report([row("a", 0, 9), row(["a", "x/y ü"], 0, 1), row("a > z", 0, 5)])
        for fragment, name in [("#path=a/z", "z"), (link, "x/y ü")]:
            self.go_to(fragment)
            self.assertEqual((self.chosen(), self.page.in_view("#chosen > bdi")), (name, [True]))
        self.go_to("#path=gone")
        self.assertIn("not in this report", self.page.text("#lost-link"))

    def test_the_second_context_has_a_switch_and_is_found(self):
        rows = [row("step", 0, 100, context="air"), row("step > wind", 0, 9, context="air")]
        self.report([*rows, row("tide", 0, 1, context="sea")])
        self.page.value("document.getElementById('context').focus()")
        self.page.press("ArrowDown", "ArrowDown")
        self.assertEqual((self.chosen(), self.page.texts(NAMES)), ("tide", ["tide"]))
        self.assertEqual(self.page.texts(".frame bdi"), ["tide"])
        address = self.page.value("location.href")
        self.page.open("about:blank")
        self.page.open(address)
        self.page.click("#zoom-out")
        self.assertEqual((self.page.texts(NAMES), self.page.texts(".frame bdi")), (["tide"],) * 2)
        self.assertEqual(self.page.each("#context", "e.selectedOptions[0].text"), ["sea"])
        self.show("p.html")
        self.page.press(*"/sea")
        self.assertEqual(self.page.texts(NAMES), ["Context sea", "tide"])

    def with_a_barrier(self, *paths):
        time = {"min": 1, "mean": 1, "max": 1, "sum": 1}
        calls = [{"name": "MPI_Barrier", "ranks": 1, "calls": 1, "time": time}]
        timers = [timer(path, 9 - depth) for depth, path in enumerate(paths[:-1])]
        timers.append(timer(paths[-1], 2, operations=calls))
        self.sct("report", save(self.dir / "p.json", timers), "-o", "p.html")
        self.show("p.html")

    def test_links_as_the_manual_has_them(self):
        self.with_a_barrier("(program)", "(program)/step", "(program)/step/halo")
        self.assertEqual((self.chosen(), self.page.texts("#copy")), ("step", ["Copy it"]))
        self.assertEqual(self.page.each("#link", "e.hash"), ["#path=step"])
        for fragment, name in [
            ("#path=step/halo", "halo"),
            ("#path=%28program%29/step", "step"),
            ("#path=%28program%29", "(program)"),
        ]:
            self.go_to(fragment)
            self.assertEqual((self.chosen(), self.page.texts("#lost-link")), (name, []))

    def test_the_search_finds_an_operation_and_says_when_it_finds_nothing(self):
        for paths in (["(program)"], ["(program)", "(program)/sync"]):
            self.with_a_barrier(*paths)
            self.page.press(*"/MPI_Barrier")
            self.assertEqual(self.page.texts(NAMES), ["[MPI_Barrier]"])
            self.page.press(*"xyz")
            self.assertIn("No timer or code matches", self.page.text("#listed"))

    def test_names_stay_in_view_while_a_narrow_table_scrolls(self):
        self.report(made_up.model())
        self.show("p.html", width=375)
        for table in ("#timers", "[data-table=metrics] .scrolls"):
            self.page.click(NAMES, "total")
            self.page.each(table, "[e.scrollIntoView({block: 'center'}), e.scrollLeft = 9999]")
            self.assertGreater(self.page.each(table, "e.scrollLeft")[0], 0)
            first = f"{table} tbody tr:first-child"
            self.assertEqual(
                self.page.in_view(f"{first} th bdi, {first} td:last-child"), [True] * 2
            )

    def test_the_focus_stays_visible_and_in_place(self):
        self.report(made_up.model())
        self.page.click("#zoom-in")
        self.page.click("#zoom-out")
        self.assertEqual(self.page.value("document.activeElement.id"), "zoom-out")
        self.show("p.html", width=500)
        self.page.click(NAMES, "total")
        self.page.value(
            "[...document.querySelectorAll('#details [tabindex], #details a')].pop().focus()"
        )
        self.page.value("scrollTo(0, document.body.scrollHeight)")
        stops = 0
        self.page.press("Tab", shift=True)
        while self.page.each("#details :focus", "true"):
            self.assertEqual(self.page.in_view(":focus"), [True], self.page.texts(":focus"))
            self.page.press("Tab", shift=True)
            stops += 1
        self.assertGreater(stops, 1)

    def test_a_long_table_selects_sorts_and_prints(self):
        self.report([row(f"t{i}", 0, 1000 - i) for i in range(900)])
        self.go_to("#path=t450")
        self.assertEqual(self.page.texts("#timers [aria-selected=true] bdi"), ["t450"])
        self.page.click("#timers thead button", "Share")
        self.assertEqual(self.page.each("#timers", "e.scrollTop"), [0])
        self.page.value(
            "addEventListener('beforeprint', () => window.printed = byId('timers').innerText)"
        )
        self.page.call("Page.printToPDF", pageRanges="1")
        self.assertIn("t899", self.page.value("printed"))
        self.page.call("Emulation.setEmulatedMedia", media="print")
        self.assertEqual(self.page.each("#timers", "e.scrollHeight - e.clientHeight"), [0])
        self.page.call("Emulation.setEmulatedMedia", media="")

    def test_escape_undoes_the_zoom_button(self):
        self.report(made_up.model())
        self.page.click("#zoom-in")
        self.assertNotIn("dynamics", self.page.texts(".frame bdi"))
        self.page.press("Escape")
        self.assertIn("dynamics", self.page.texts(".frame bdi"))

    def test_ten_ranks_are_legible_in_a_narrow_window(self):
        self.report([row("a", rank, 0.111 + rank / 100) for rank in range(10)])
        self.show("p.html", width=500)
        self.assertEqual(self.page.texts(".heat-cells span")[0], "111 ms")
        fits = "e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
        self.assertEqual(self.page.each(".heat-cells span", fits), [True] * 10)

    def test_operations_in_timers_of_one_name_are_told_apart(self):
        time = {"min": 1, "mean": 1, "max": 1, "sum": 1}
        calls = [{"name": "MPI_Allreduce", "ranks": 1, "calls": 1, "time": time}]
        timers = [timer("t", 9), timer("t/a", 4), timer("t/b", 3)]
        timers += [timer(f"t/{name}/exchange", 2, operations=calls) for name in "ab"]
        self.sct("report", save(self.dir / "p.json", timers), "-o", "p.html")
        self.show("p.html")
        self.page.click(NAMES, "t")
        within = [line[1] for line in self.page.rows("[data-table=operations] tbody")]
        self.assertEqual(within, ["t > a > exchange", "t > b > exchange"])

    def test_figures_are_rounded_as_in_the_summary(self):
        times = {"all": 16, "tie": 1, "near": 5.0640001, "half": 1.125}
        self.report([row(name, rank, time) for name, time in times.items() for rank in (0, 1)])
        summary = self.sct("report", "p.json", "--format", "summary").stdout
        for name, share, longest, *_ in self.page.rows("#timers tbody"):
            self.assertRegex(summary, rf"{name} +{share} +{longest}")

    def test_the_balance_of_a_reduced_profile_is_that_of_useful_time(self):
        inputs = {"elapsed": 8, "cpus": 2, "useful_sum": 10, "useful_max": 8, "ideal": 8}
        self.report([row("a", 0, 8), row("a", 1, 8)], reduced=True, inputs={"a": inputs})
        figures = dict(zip(*self.page.rows("#timers")))
        self.assertEqual([figures["Imbal."], figures["Efficiency"]], ["60%", "62.5%"])


class Streamed(PageCase):
    def test_4096_ranks_fit_and_keep_their_straggler(self):
        with (self.dir / "p.html").open("wb") as out:
            subprocess.run(
                [*made_up.LARGE_REPORT, "html", "4096", "3"], stdout=out, timeout=240, check=True
            )
        self.assertLess((self.dir / "p.html").stat().st_size, 5e6)
        self.show("p.html")
        self.assertEqual(len(self.page.texts("#timers tbody tr:not([class])")), 300)
        self.page.click(".lead a", "kernel 7")
        self.assertIn(
            "Rank 2730, thread 2 (on node42) has the most useful time: 30.8 s",
            self.page.text("#straggler"),
        )
        hot = "+getComputedStyle(e).getPropertyValue('--heat') > 0.5"
        self.assertEqual(sum(self.page.each(".heat-cells span", hot)), 1)
        self.page.click(".heat-cells .cursor")
        self.assertEqual(
            self.page.text(".readout"), "Ranks 2730–2732, thread 2: up to about 30.8 s"
        )


@needs("mpi", "cli", "intercept")
class InAJob(PageCase):
    def test_groups_io_and_memory(self):
        self.sct("run", "-o", "p.html", build_job("page_groups.c"), ranks=2, under=scripted())
        self.show("p.html")
        self.assertEqual(self.page.column("groups", "Ranks"), {"output": "0", "ocean": "1"})
        self.assertIn("Peak memory", self.page.text("#facts"))
        self.page.click(NAMES, "output")
        written = self.page.table("io")["output"]
        self.assertEqual([written["Written"], written["Rate"]], ["1.00 MB", "10.0 MB/s"])

    def test_the_late_rank_shows_in_useful_time(self):
        command = ("run", build_job("page_job.c"))
        self.sct(*command, ranks=2, under=scripted(), SCT_OUT="html", SCT_NESTEDTIMERS=1)
        self.show("sct-timings.html")
        self.assertEqual(list(self.page.table("losses")), ["Imbalance"])
        self.assertEqual(self.page.text("#chosen > bdi"), "work")
        self.page.click("#chosen a", "step")
        self.assertRegex(self.page.text("#straggler"), "^Rank 1 .* the most useful time: 600 ms")
        (operation,), (site,) = (self.page.table(key).values() for key in ("operations", "sites"))
        self.assertEqual([operation[key] for key in ("Calls", "Size", "Max on")], ["3", "8 B", "0"])
        self.assertEqual(site, operation)
        self.page.value("document.getElementById('layer').focus()")
        self.page.press("ArrowDown")
        self.assertNotIn("useful", self.page.text("#straggler"))


if __name__ == "__main__":
    main()

"""The scaling page, as a browser shows it."""

import made_up
from browser import PageCase
from harness import main, needs
from made_up import row
from small_profiles import save, timer

SOLVER = made_up.AWKWARD_NAMES[0]


@needs("cli")
class Scaling(PageCase):
    def study(self, measured):
        """8 s of work, which rank 0 ends after 8, 6 and 4 s on 1, 2 and 4 ranks."""
        files = []
        for times in ([4, 2, 1, 1], [8], [6, 2]):
            ranks, longest = len(times), times[0]
            rows = [row("total", rank, longest) for rank in range(ranks)]
            rows += [row(["total", SOLVER], rank, time) for rank, time in enumerate(times)]
            inputs = {
                "total": {"elapsed": longest, "cpus": ranks, "useful_sum": 8, "useful_max": longest}
            }
            files.append(
                made_up.write(self.dir / f"{ranks}.json", rows, True, inputs if measured else None)
            )
        self.sct("scaling", *files, "--strong", "--format", "html", "-o", "s.html")
        self.show("s.html")
        return {line[0]: line[1:] for line in self.page.rows("[data-table=pop]")}

    def test_the_table_is_coloured_and_the_plot_is_to_scale(self):
        table = self.study(measured=True)
        self.assertEqual(
            list(self.page.column("runs", "Speed-up").values()), ["1.00", "1.33", "2.00"]
        )
        self.assertEqual(table["Global efficiency"], ["100.0%", "66.7%", "50.0%"])
        colours = self.page.each(
            "[data-table=pop] tbody tr:first-child .pill", "getComputedStyle(e).backgroundColor"
        )
        self.assertEqual(len(set(colours)), 3)
        heights = "[...e.points].map(point => Math.round(point.y))"
        ideal, measured = self.page.each(".chart polyline", heights)
        self.assertEqual([measured[0], measured[2]], ideal[:2])
        self.assertLess(ideal[2], ideal[1])
        self.assertRegex(self.page.text("header"), "(?i)strong")
        self.assertIn("total", self.page.rows("[data-table=limits]")[1][0])
        self.assertNotIn("slowest rank", self.page.text(".lead"))

    def test_long_paths_keep_their_own_name(self):
        path = [f"a_rather_long_name_of_a_subroutine_{i}" for i in range(6)]
        rows = [timer(path[:depth], 8, counters={"cells": 5}) for depth in range(1, 7)]
        files = [save(self.dir / f"{n}.json", rows, ranks=n) for n in (1, 2)]
        self.sct("scaling", *files, "-o", "s.html")
        self.show("s.html", width=500)
        (label,) = self.page.table("limits")
        self.assertTrue(label.endswith(path[-1]), label)
        self.assertLessEqual(self.page.value("document.documentElement.scrollWidth"), 500)
        self.assertEqual(self.page.rows("[data-table^=metrics] tbody")[0][1:], ["5", "5"])

    def test_it_says_what_is_missing(self):
        table = self.study(measured=False)
        self.assertEqual(
            list(self.page.column("runs", "Time").values()), ["8.00 s", "6.00 s", "4.00 s"]
        )
        self.assertNotIn("Parallel efficiency", table)
        self.assertIn("sct run", self.page.text("#footnotes"))
        self.assertEqual(self.page.value("document.title")[:14], "Strong scaling")


if __name__ == "__main__":
    main()

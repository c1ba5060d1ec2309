"""The text and the page lay out one report, and sct diff and sct scaling join its tables."""

import itertools
import re

from browser import PageCase
from harness import BUILD, Case, main, needs
from small_profiles import save, timer
from stored_runs import DIFF, FIXTURES, PROFILES, SCALING

SCT_WITH_PACE = BUILD / "tests/e2e/sct_with_pace"
WORDS = ("Ranks", "Value", "Timer")  # columns that may hold text, which is aligned to the left
FIGURE = re.compile(r"[-+]?\d[\d,.]*(e[-+]\d+)?(%|x| [a-zA-Z/]+)?")


def paced(folder, ranks, calls):
    return save(folder / f"{ranks}.json", [timer("step", 2, ranks=ranks, calls=calls)], ranks=ranks)


@needs("cli")
class NewTable(Case):
    """pace.c is a table that nothing else knows of."""

    def output(self, *arguments):
        return " ".join(self.call(SCT_WITH_PACE, *arguments).stdout.split())

    def test_it_shows_in_every_text(self):
        old, new = paced(self.dir, 1, 50), paced(self.dir, 2, 300)
        self.assertIn("Pace Calls a second step 25", self.output("report", old))
        self.assertIn("| step | 25 |", self.output("report", old, "-f", "markdown"))
        self.assertRegex(self.output("report", old, "-f", "tables-csv"), r"pace,step,\w*,rate,25,")
        self.assertIn(
            "Pace: Calls a second Old New Change % step 25 75 +50 +200.0%",
            self.output("diff", old, new),
        )
        self.assertIn("Pace: Calls a second On 1 On 2 step 25 75", self.output("scaling", old, new))
        self.assertNotIn("Pace", self.sct("report", old).stdout)


@needs("cli")
class Page(PageCase):
    def test_a_new_table_shows(self):
        self.call(SCT_WITH_PACE, "report", paced(self.dir, 1, 50), "-o", "p.html")
        self.show("p.html")
        self.assertEqual(self.page.table("pace"), {"step": {"Calls a second": "25"}})

    def tables(self, selector):
        """Each is its rows, of which the first has the headings."""
        while self.page.texts("[data-table] > button"):
            self.page.each("[data-table] > button", "e.click()")
        cells = "[...row.cells].map(cell => cell.textContent.replaceAll('\\xa0', ' '))"
        return self.page.each(selector, f"[...e.rows].map(row => {cells})")

    def figures_of_page(self):
        """Some tables show only what lies within the chosen timer, so each outermost is chosen."""
        tables = self.tables("table:not(#of-timer table)")
        outermost = self.page.each("#timers [aria-level='1']", "e.sectionRowIndex")
        by_program = self.page.each("#timers tbody tr", "e.textContent.startsWith('(program)')")
        for index in [by_program.index(True)] if any(by_program) else outermost:
            self.page.each(f"#timers tbody tr:nth-child({index + 1})", "e.click()")
            tables += self.tables("#of-timer table")
        return figures(tables), any(by_program) or not outermost

    def test_every_figure_and_sentence_is_that_of_the_text(self):
        for command in (*(f"report {run}" for run in PROFILES.values()), DIFF, SCALING):
            with self.subTest(command):
                words = [FIXTURES / word if ".json" in word else word for word in command.split()]
                self.sct(*words, "-o", "p.html")
                self.show("p.html")
                blocks = self.sct(*words, "--all").stdout.partition("\n")[2].split("\n\n")
                on_page, in_order = self.figures_of_page()
                in_text = figures(map(table_of, filter(is_table, blocks)))
                self.assertGreater(sum(map(len, on_page.values())), 50)
                self.assertCountEqual(on_page, in_text)
                compare = self.assertEqual if in_order else self.assertCountEqual
                for column, cells in on_page.items():
                    compare(cells, in_text[column], column)
                prose = " ".join(" ".join(itertools.filterfalse(is_table, blocks)).split())
                for sentence in sorted(self.page.texts("#subtitle, main li > span"), key=len)[::-1]:
                    self.assertIn(sentence, prose)
                    prose = prose.replace(sentence, "", 1)
                self.assertEqual(prose.strip(), "")


def is_table(block):
    return "  " in block.strip().partition("\n")[0]


def table_of(block):
    """A figure ends where its heading does."""
    rows = [
        {cell.end(): cell[0] for cell in re.finditer(r"\S+( \S+)*", line)}
        for line in block.strip().splitlines()
    ]
    return [[row.get(end, "") for end in rows[0]] for row in rows]


def figures(tables):
    """By the title of their table and the heading of their column. The text splits a wide table
    into several of one title."""
    columns = {}
    for (title, *headings), *rows in tables:
        for row in rows:
            for heading, cell in zip(headings, row[1:], strict=True):
                if FIGURE.fullmatch(cell) and heading not in WORDS:
                    columns.setdefault((title, heading), []).append(cell)
    return columns


if __name__ == "__main__":
    main()

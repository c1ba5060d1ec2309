"""Who talks to whom and the timeline of a replayed window, on the page and in Perfetto's trace."""

import json

from browser import PageCase
from harness import Case, main, needs
from small_profiles import save, timer

NAME = "<b>halo</b>"


def bar(rank, name, begin, end, operation=None):
    call = {"rank": rank, "timer": name, "begin": begin, "end": end}
    return call | ({"operation": operation} if operation else {})


def arrow(sender, receiver, sent, received, awaited):
    return {"from": sender, "to": receiver, "sent": sent, "received": received, "awaited": awaited}


# Rank 0 works until 14 s and sends to rank 1, which has waited for that and ends last.
REPLAY = {
    "share": 1,
    "windows": 1,
    "block": 1,
    "traffic": [
        {"from": 0, "to": 1, "messages": 3, "bytes": 2000, "waiting": 0.5}
        | {"crossing_messages": 1, "crossing_bytes": 500},
        {"from": 1, "to": 0, "messages": 12, "bytes": 96},
    ],
    "bars": [
        bar(0, "step", 10, 18),
        bar(0, "step", 14, 15, "MPI_Sendrecv"),
        bar(1, "step", 10, 20),
        bar(1, NAME, 11, 16),
        bar(1, NAME, 11, 15, "MPI_Sendrecv"),
    ],
    "arrows": [arrow(1, 0, 11, 15, False), arrow(0, 1, 14, 15, True)],
}


def save_run(folder, ranks=2, **changes):
    slowest = [{"rank": 0, "call": 1, "at": 1e9, "seconds": 8}]
    step = timer("step", 20, ranks=ranks, calls=ranks, call_times={"slowest": slowest})
    path = folder / save(folder / "run.json", [step], ranks=ranks, elapsed=20)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"replay": REPLAY | changes}))
    return path.name


@needs("cli")
class Page(PageCase):
    def open(self, *options, width=1280, **changes):
        self.sct("report", save_run(self.dir, **changes), "-o", "page.html", *options)
        self.show("page.html", width=width)

    def choose(self, selector):
        self.page.value(f"document.querySelector('{selector}').focus()")
        self.page.press("ArrowDown")

    def cards(self):
        return self.page.texts(":is(#traffic, #timeline) h2")

    def points(self, selector):
        """Those of each line, as lanes and as seconds of the 10 that the lanes span."""
        lanes = self.page.each("#lanes .lane", "[e.y.baseVal.value, e.width.baseVal.value]")
        return [
            [
                (sum(top < y for top, _ in lanes) - 1, round(10 * x / lanes[0][1], 3))
                for x, y in line
            ]
            for line in self.page.each(selector, "[...e.points].map(p => [p.x, p.y])")
        ]

    def test_the_matrix_shows_each_measure(self):
        self.open()
        self.assertEqual(self.page.texts("#matrix .label"), ["96 B", "2.00 kB"])
        self.assertEqual(
            self.page.text("#cell"),
            "From rank 0 to rank 1: 3 messages with 2.00 kB; between nodes 1 message with 500 B; "
            "rank 1 waited 500 ms for rank 0.",
        )
        self.choose("#measure")
        self.assertEqual(self.page.texts("#matrix .label"), ["12", "3"])
        heats = self.page.each("#matrix .patch", "e.style.getPropertyValue('--heat')")
        self.assertEqual(heats, ["1.00", "0.25"])
        self.choose("#measure")
        self.assertEqual(self.page.texts("#matrix .label"), ["500 ms"])

    def test_the_pointer_and_the_keys_read_a_cell(self):
        self.open()
        self.page.click("#matrix .label", "96")
        self.assertEqual(self.page.text("#cell"), "From rank 1 to rank 0: 12 messages with 96 B.")
        self.page.press("ArrowUp", "ArrowUp")
        self.assertEqual(self.page.text("#cell"), "From rank 0 to rank 0: no messages.")

    def test_blocks_of_ranks_in_a_narrow_window(self):
        cells = [{"from": 4, "to": 200, "waiting": 2}]
        damaged = [{"from": 5, "to": 0, "waiting": 9}, {"from": 204, "to": 0, "waiting": 9}]
        self.open(width=360, ranks=203, block=4, traffic=cells + damaged)
        self.assertEqual(
            self.page.text("#cell"),
            "From ranks 4–7 to ranks 200–202: no messages; "
            "ranks 200–202 waited 2.00 s for ranks 4–7.",
        )
        self.assertEqual(self.page.texts("#matrix .end"), ["0", "64", "128", "192"])
        self.assertIn("It shows 2 of 203 ranks", self.page.text("#stretch"))
        self.assertLessEqual(self.page.value("document.documentElement.scrollWidth"), 360)

    def test_the_timeline_has_calls_arrows_and_the_critical_path(self):
        self.open()
        self.assertEqual(
            self.page.text("#stretch"), "10.0 s of the run, from 10.0 s after MPI_Init."
        )
        self.assertEqual(self.page.texts("#lane-names li"), ["rank 0 4.00 s", "rank 1 5.00 s"])
        self.assertEqual(
            self.page.texts("#lanes :is(.timer, .operation)"),
            [
                "Rank 0, step: 8.00 s",
                "Rank 0, MPI_Sendrecv in step: 1.00 s",
                "Rank 1, step: 10.0 s",
                f"Rank 1, {NAME}: 5.00 s",
                f"Rank 1, MPI_Sendrecv in {NAME}: 4.00 s",
            ],
        )
        labels = ["step", "Sendrecv", "step", NAME, "Sendrecv"]
        self.assertEqual(self.page.texts("#lanes .label"), labels)
        rows = self.page.each("#lanes :is(.timer, .operation)", "e.y.baseVal.value")
        self.assertEqual(rows, sorted(set(rows)))
        self.assertEqual(self.points("#lanes .arrow:not(.awaited)"), [[(1, 1), (0, 5)]])
        self.assertEqual(self.points("#lanes .awaited"), [[(0, 4), (1, 5)]])
        self.assertEqual(self.points("#lanes .critical"), [[(0, 0), (0, 4), (1, 5), (1, 10)]])
        self.page.click("#lanes .timer", NAME)
        self.assertEqual(self.page.text("#pointed-call"), f"Rank 1, {NAME}: 5.00 s")

    def test_zooming_keeps_the_middle(self):
        self.open()
        self.choose("#magnify")
        ((whole, shown, left),) = self.page.each(
            "#lanes", "[e.scrollWidth, e.clientWidth, e.scrollLeft]"
        )
        self.assertEqual(whole, 4 * shown)
        self.assertAlmostEqual(left, 1.5 * shown, delta=1)

    def test_a_card_needs_its_data_and_the_whole_run(self):
        for options, changes, cards in (
            ((), {}, ["Who talks to whom", "Timeline"]),
            ((), {"bars": []}, ["Who talks to whom"]),
            ((), {"traffic": [{"from": 0, "to": 1}]}, ["Timeline"]),
            ((), {"ranks": 65}, ["Timeline"]),  # too many for blocks of one rank
            ((), {"bars": [bar(0, "step", 1, 1)]}, ["Who talks to whom", "Timeline"]),
            ((), {"windows": 0}, []),
            (("--timer", "step"), {}, []),
        ):
            with self.subTest(options=options, changes=changes):
                self.open(*options, **changes)
                self.assertEqual(self.cards(), cards)


@needs("cli")
class Perfetto(Case):
    def events(self, *options, **changes):
        done = self.sct("report", save_run(self.dir, **changes), "-f", "perfetto", *options)
        self.said = done.stderr
        return json.loads(done.stdout)["traceEvents"]

    def tracks(self, events):
        """By the name of each of the window's tracks, its slices with their depth and seconds."""
        names = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
        tracks, stacks = {}, {}
        for event in events:
            stack = stacks.setdefault(event.get("tid"), [])
            if event["ph"] == "B":
                stack.append([event["name"], len(stack), event["ts"] / 1e6])
                tracks.setdefault(names[event["tid"]], []).append(stack[-1])
            elif event["ph"] == "E":
                stack.pop().append(event["ts"] / 1e6)
        return tracks

    def test_the_window_has_tracks_of_its_own(self):
        events = self.events()
        self.assertIn("each timer's slowest and one replayed window", self.said)
        self.assertEqual(
            self.tracks(events),
            {
                "critical path": [["rank 0", 0, 10, 14], ["rank 1", 0, 15, 20]],
                "rank 0": [["step", 0, 10, 18], ["MPI_Sendrecv", 1, 14, 15]],
                "rank 1": [["step", 0, 10, 20], [NAME, 1, 11, 16], ["MPI_Sendrecv", 2, 11, 15]],
                "rank 0, messages": [["from rank 1", 0, 15, 15], ["to rank 1", 0, 14, 14]],
                "rank 1, messages": [["to rank 0", 0, 11, 11], ["from rank 0", 0, 15, 15]],
            },
        )

    def test_a_flow_joins_the_ends_of_each_arrow(self):
        events = self.events()
        ends = [
            (flow["ph"], flow["id"], flow["ts"] / 1e6, around["name"], around["args"])
            for around, flow in zip(events, events[1:])
            if flow["ph"] in "sf" and flow["tid"] == around["tid"]
        ]
        plain, critical = ({"awaited": truth, "critical": truth} for truth in (False, True))
        self.assertEqual(
            ends,
            [
                ("s", 1, 11, "to rank 0", plain),
                ("f", 1, 15, "from rank 1", plain),
                ("s", 2, 14, "to rank 1", critical),
                ("f", 2, 15, "from rank 0", critical),
            ],
        )

    def test_timers_that_overlap_get_a_further_track(self):
        tracks = self.tracks(self.events(bars=[bar(0, "a", 1, 3), bar(0, "b", 2, 4)]))
        self.assertEqual(tracks["rank 0"], [["a", 0, 1, 3]])
        self.assertEqual(tracks["rank 0, overlapping"], [["b", 0, 2, 4]])

    def test_the_slowest_calls_stay_as_they_are(self):
        without, events = self.events(windows=0), self.events()
        self.assertEqual([event["ph"] for event in without], ["M", "M", "X"])
        self.assertEqual(events[:3], without)
        self.assertEqual({event["pid"] for event in events[3:]}, {3})
        self.assertEqual({event["ph"] for event in events[3:]}, set("MBEsf"))
        self.assertNotIn(without[2]["tid"], [event.get("tid") for event in events[3:]])
        self.assertEqual(self.events("--timer", "step"), without)


if __name__ == "__main__":
    main()

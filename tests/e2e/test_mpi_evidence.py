"""What the MPI wrappers record for the diagnosis, in scripted time."""

from harness import Case, main, needs
from machine import START_UP, build_job, exact, scripted

PROBE = 250e-6  # seconds
ELEVEN_PROBES = 11 * PROBE


def program():
    return build_job("mpi_evidence.c")


@needs("mpi", "intercept", "cli")
class Evidence(Case):
    def measure(self, *job, ranks=2, **machine):
        return self.measure_command("--ideal", program(), *job, ranks=ranks, **machine)

    def measure_command(self, *command, ranks=1, **machine):
        self.sct("run", "-o", "run.json", *command, ranks=ranks, under=scripted(**machine))
        return exact(self.load("run.json"))

    def row(self, profile, *path, rank=0):
        wanted = ["(program)", *path]
        (row,) = (row for row in profile["rows"] if row["path"] == wanted and row["rank"] == rank)
        return row

    def communities(self, job):
        processes = self.measure(job, ranks=4)["processes"]
        return [(process["community"], process["community_size"]) for process in processes]

    def test_members_of_an_ensemble_are_communities(self):
        self.assertEqual(self.communities("ensemble"), [(0, 2), (0, 2), (2, 2), (2, 2)])

    def test_rows_and_columns_are_not(self):
        self.assertEqual(self.communities("grid"), [(0, 0)] * 4)

    def spent(self, profile, *path):
        """A timer's seconds outside MPI and inside."""
        row = self.row(profile, *path)
        return exact((row["time"] - row["spent"]["mpi"], row["spent"]["mpi"]))

    def test_only_sleep_between_polls_is_waiting(self):
        profile = self.measure("polls", ranks=1)
        self.assertEqual(
            {name: self.spent(profile, name) for name in ("sleeps", "works", "both")},
            exact(
                {
                    "sleeps": (0, 0.1 + ELEVEN_PROBES),
                    "works": (0.1, ELEVEN_PROBES),
                    "both": (0.1, 0.1 + ELEVEN_PROBES),
                }
            ),
        )
        self.assertEqual(self.spent(profile, "sleeps", "poll"), (0, ELEVEN_PROBES))

    def test_anything_else_between_polls_ends_the_wait(self):
        profile = self.measure("interruptions", ranks=1)
        for name in "meets", "met", "writes", "pauses", "finds":
            self.assertEqual(self.spent(profile, name), exact((0.1, ELEVEN_PROBES)), name)
        # A timer that began during the sleep gets only its own part of it.
        self.assertEqual(self.spent(profile, "begins"), exact((0, 0.002 + PROBE)))

    @needs("openmp")
    def test_sleep_between_polls_in_a_parallel_region(self):
        profile = self.measure_command(build_job("mpi_evidence.c", openmp=True), "region")
        spent = self.row(profile)["spent"]
        self.assertEqual((spent["mpi"], spent["region_mpi"]), exact((0.1 + ELEVEN_PROBES,) * 2))

    def test_waiting_for_a_core_between_polls_is_not_waiting_in_mpi(self):
        profile = self.measure("works", cores=1)
        self.assertEqual(self.spent(profile, "works"), (0.2, 2 * ELEVEN_PROBES))

    def test_a_window_can_be_polled(self):
        self.assertEqual(self.spent(self.measure("window", ranks=1), "window"), (0, 0.1))

    def test_a_jump_out_of_a_call_voids_the_efficiencies(self):
        done = self.sct("run", program(), "jump", ranks=1, under=scripted())
        summary = " ".join(done.stderr.split())
        self.assertIn("an MPI call did not return", summary)
        self.assertNotRegex(summary, r"Parallel efficiency (is )?\d")

    def test_file_calls_are_io_and_not_transfer(self):
        row = self.row(self.measure("file"), "file")
        metrics = row["metrics"]
        self.assertEqual((metrics["bytes_written"], metrics["bytes_read"]), (3000, 1000))
        times = metrics["io_time"], metrics["mpi_io_time"], row["spent"]["mpi"]
        self.assertEqual((*times, row["spent"]["ideal_waiting"]), (0.0003,) * 4)

    def test_a_send_waits_for_a_late_receiver_on_any_network(self):
        for form in "send", "isend", "sendrecv":
            with self.subTest(form):
                row = self.row(self.measure("late", form), form)
                self.assertEqual(row["spent"]["ideal_waiting"], 0.3)

    def check_around(self, profile):
        self.assertEqual(self.row(profile)["time"], START_UP)
        self.assertEqual(self.spent(profile, "whole"), (0, START_UP))
        calls = {call["name"]: call["time"] for call in profile["processes"][0]["operations"]}
        self.assertEqual(calls["MPI_Init"], START_UP)

    def test_a_timer_around_mpi_fits_in_the_program(self):
        self.check_around(self.measure("around"))

    def test_it_does_so_under_a_script(self):
        self.check_around(self.measure_command("sh", "-c", f"{program()} around; true"))

    def test_the_time_before_mpi_starts_is_kept(self):
        for start in "", "exec":
            with self.subTest(start):
                script = f"sleep 1; {start} {program()} nothing; true"
                profile = self.measure_command("sh", "-c", script)
                self.assertEqual(profile["run"]["unmeasured"], 1 + START_UP)


if __name__ == "__main__":
    main()

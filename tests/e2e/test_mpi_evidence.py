"""What the MPI wrappers record for the diagnosis. Sleeps run long on a busy machine, so each check
is a bound that holds however long they take."""

import functools

from harness import Case, build, main, needs, real_time


@functools.cache
def program():
    return build("mpi_evidence.c")


@needs("mpi", "intercept", "cli")
class Evidence(Case):
    def measure(self, *job, ranks=2):
        self.sct("run", "--ideal", "-o", "run.json", "--", program(), *job, ranks=ranks)
        return self.load("run.json")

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

    def test_only_sleep_between_polls_is_waiting(self):
        profile = self.measure("polls", ranks=1)
        self.assertGreater(self.row(profile, "sleeps")["spent"]["mpi"], 0.08)
        poll = self.row(profile, "sleeps", "poll")
        self.assertLessEqual(poll["spent"]["mpi"], poll["time"] * 1.01)
        for name in "works", "meets":
            row = self.row(profile, name)
            self.assertGreater(row["time"] - row["spent"]["mpi"], 0.08, name)

    def test_a_window_can_be_polled(self):
        self.assertGreater(
            self.row(self.measure("window", ranks=1), "window")["spent"]["mpi"], 0.08
        )

    def test_a_jump_out_of_a_call_voids_the_efficiencies(self):
        summary = " ".join(self.sct("run", program(), "jump", ranks=1).stderr.split())
        self.assertIn("an MPI call did not return", summary)
        self.assertNotRegex(summary, r"Parallel efficiency (is )?\d")

    def test_file_calls_are_io_and_not_transfer(self):
        row = self.row(self.measure("file"), "file")
        metrics = row["metrics"]
        self.assertEqual((metrics["bytes_written"], metrics["bytes_read"]), (3000, 1000))
        self.assertGreater(metrics["mpi_io_time"], 0)
        self.assertEqual(metrics["io_time"], metrics["mpi_io_time"])
        for spent in "mpi", "ideal_waiting":
            self.assertGreaterEqual(row["spent"][spent], metrics["mpi_io_time"] * 0.999, spent)

    def test_a_send_waits_for_a_late_receiver_on_any_network(self):
        for form in "send", "isend", "sendrecv":
            with self.subTest(form):
                row = self.row(self.measure("late", form), form)
                with real_time():
                    self.assertGreater(row["spent"]["ideal_waiting"], 0.15)

    def check_around(self, profile):
        whole = self.row(profile, "whole")
        self.assertLessEqual(whole["time"], self.row(profile)["time"])
        calls = {call["name"]: call["time"] for call in profile["processes"][0]["operations"]}
        self.assertGreaterEqual(whole["spent"]["mpi"], calls["MPI_Init"] * 0.999)
        return calls

    def test_a_timer_around_mpi_fits_in_the_program(self):
        self.check_around(self.measure("around"))

    def test_it_does_so_under_a_script(self):
        script = f"{program()} around; true"
        self.sct("run", "-o", "run.json", "--", "sh", "-c", script, ranks=1)
        self.check_around(self.load("run.json"))

    def test_the_time_before_mpi_starts_is_kept(self):
        for start in "", "exec":
            with self.subTest(start):
                script = f"sleep 1; {start} {program()} nothing; true"
                self.sct("run", "-o", "run.json", "--", "sh", "-c", script, ranks=1)
                self.assertGreater(self.load("run.json")["run"]["unmeasured"], 1)


if __name__ == "__main__":
    main()

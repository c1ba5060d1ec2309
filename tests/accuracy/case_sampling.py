"""Sampled shares, of functions that use known CPU times."""

from harness import SCT, build, needs
from test_sampling import can_sample, sampled_functions
from trial import Trial

# A sample is 5 ms, and each end of a function can gain or lose one and a tick of the kernel's.
SLACK = 0.02


@can_sample
@needs("cli", "intercept")
class Sampling(Trial):
    def sample(self, program, *arguments, before=(), **options):
        self.program = program
        self.call(*before, SCT, "run", "-o", "run.json", program, *arguments, **options)
        self.profile = self.load("run.json")

    def expect(self, label, timer, slack=SLACK, **expected):
        times = sampled_functions(self.program, self.timer(self.profile, timer))
        for name, seconds in expected.items():
            found = times[name]["max"] if name in times else 0
            self.compare(f"samples: {label}, {name} {seconds} s", found, seconds, slack / seconds)
        others = sum(times[name]["max"] for name in times.keys() - expected)
        self.judge(f"samples: {label}, nothing else", others <= slack)

    def test_one_thread(self):
        self.sample(build("sampled.c"), "shares", SCT_SAMPLE=1)
        self.assertEqual(self.timer(self.profile, "first")["calls"], 1)
        self.expect("first timer", "first", heavy=0.3, light=0.1)
        self.expect("second timer", "second", heavy=0.1, light=0.3)

    @needs("openmp")
    def test_threads_that_spin(self):
        self.sample(build("sampled.c", openmp=True), "team", OMP_WAIT_POLICY="active", SCT_SAMPLE=1)
        self.expect("spinning threads", "first", heavy=0.3, light=0.2)

    def spinning_ranks(self, *arguments, **options):
        program = build("sampled.c", "-DWITH_MPI")
        env = {"SCT_SAMPLE": 1, "OMPI_MCA_mpi_yield_when_idle": 0}
        self.sample(program, *arguments, ranks=2, **env, **options)

    @needs("mpi")
    def test_ranks_that_spin(self):
        self.spinning_ranks("uneven")
        self.expect("spinning ranks", "first", heavy=0.48)

    @needs("mpi")
    def test_ranks_that_poll_on_one_core(self):
        self.spinning_ranks("polling", 0.03, before=self.on_one_core())
        self.expect("polling on one core", "first", slack=3 * SLACK, light=0.2, heavy=0.3)

"""SCT_NVTX shows the program's timers to an NVTX tool."""

from annotated import nvtx_flags
from harness import Case, build, main, needs


class Ranges(Case):
    def run_steps(self, steps, **env):
        tool = build("nvtx_recorder.c", *nvtx_flags(), "-shared", "-fPIC", libs=("-ldl",))
        env = {"SCT_NVTX": 1, "SCT_STRICT": 0, "NVTX_INJECTION64_PATH": tool} | env
        return self.call(build("timer_steps.c"), *steps.split(), **env)

    def check(self, steps, expected):
        for nested in (0, 1):
            seen = self.run_steps(steps, SCT_NESTEDTIMERS=nested).stdout.split()
            self.assertEqual(seen, [*expected.split(), "closed"])

    def test_every_call_is_a_range(self):
        self.check("+a +b -b -a " * 4, "+a +b -b -a " * 4)

    def test_overlap(self):
        self.check("+a +b -a -b", "+a +b -a -b")

    def test_recursion_and_a_stop_too_many(self):
        self.check("+a +a -a +b -b -a -a", "+a +b -b -a")

    def test_timers_that_are_never_stopped(self):
        self.check("+a", "+a -a")
        self.check("+a finalize", "+a -a")
        self.check("+a ends -a", "+a +ends -ends -a")
        self.check("+a stays -a", "+a +stays -a -stays")
        self.check("stays finalize", "+stays -stays")

    def test_a_child_leaves_the_ranges_to_its_parent(self):
        self.check("+a fork -a", "+a closed -a")

    def test_off_or_without_a_tool(self):
        for env in ({"SCT_NVTX": ""}, {"SCT_ENABLE": 0}, {"NVTX_INJECTION64_PATH": ""}):
            done = self.run_steps("+a -a", **env)
            self.assertEqual(done.stdout, "")
            self.assertNotIn("NVTX", done.stderr)

    def test_a_tool_that_cannot_be_used(self):
        idle = build("annotation_tool.c", "-shared", "-fPIC", libs=())
        for tool, why in ((self.dir / "none.so", "none.so"), (idle, "takes no started ranges")):
            done = self.run_steps("+a -a", NVTX_INJECTION64_PATH=tool)
            self.assertRegex(done.stderr, f"SCT_NVTX is ignored.*{why}")

    @needs("cli", "intercept")
    def test_our_own_tool_gets_nothing(self):
        done = self.sct("run", "-o", "run.json", build("timer_steps.c"), "+a", "-a", SCT_NVTX=1)
        self.assertEqual(self.timer(self.load("run.json"), "a")["calls"], 1)
        self.assertNotIn("NVTX", done.stderr)


if __name__ == "__main__":
    main()

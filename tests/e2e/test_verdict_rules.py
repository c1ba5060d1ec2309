"""Rules of the verdict that real programs called for, each on a small profile."""

import json

from harness import Case, main, needs
from small_profiles import save, timer

PYTHON, BLAS, LIBC = "/usr/bin/python3.11", "/lib/libopenblas.so.0", "/lib/libc.so.6"


def spread(seconds):
    return {"min": seconds, "mean": seconds, "max": seconds, "sum": seconds, "count": 1}


def ranking(seconds):
    return {"all": spread(seconds), "most": [{"rank": 0, "time": seconds}]}


ONE_RANK = {"ranks": [{"first": 0, "last": 0}], "time": spread(10), "busy": spread(10)}


def frame(name, own, *callees, object="/bin/app", kind="function"):
    """`own` is its seconds without the callees."""
    return {"name": name, "object": object, "kind": kind}, own, callees


def stacks(*trees):
    frames = []

    def add(tree, parent):
        code, own, callees = tree
        entry = {**code, "parent": parent, "offset": 16 * len(frames), "computing": 0, "mpi": 0}
        entry["mpi" if code["kind"] == "operation" else "computing"] = own
        index = len(frames)
        frames.append(entry)
        for callee in (add(callee, index) for callee in callees):
            entry["computing"] += callee["computing"]
            entry["mpi"] += callee["mpi"]
        entry["samples"] = round(250 * entry["computing"])
        entry["time"] = spread(entry["computing"] + entry["mpi"])
        entry["work"] = ranking(entry["computing"])
        return entry

    for tree in trees:
        add(tree, -1)
    return frames


def python(name, own, *callees):
    return frame(name, own, *callees, object=PYTHON)


@needs("cli")
class Rules(Case):
    def report(self, *timers, run=None, **members):
        file = self.dir / save(self.dir / "p.json", timers, sampling_interval=0.004, **run or {})
        file.write_text(json.dumps(json.loads(file.read_text()) | members))
        self.summary = " ".join(self.sct("report", file).stdout.split())
        self.profile = json.loads(self.sct("report", file, "-f", "json").stdout)
        self.causes = [(loss["cause"], loss["seconds"]) for loss in self.profile["diagnosis"]]
        verdict = self.profile["verdict"]
        return f"{verdict['text']} {verdict['advice']}"

    def of_stacks(self, *trees):
        return self.report(timer(["(program)"], 10, stacks=stacks(*trees)))

    def test_the_largest_work_may_lie_beside_the_hot_path(self):
        forward = frame("forward", 0, frame("fft", 1, frame("kernel", 2)), frame("transpose", 2.5))
        backward = frame("backward", 0, frame("gather", 0.9, frame(None, 1.5)), frame("rest", 2.1))
        self.assertRegex(
            self.of_stacks(frame("main", 0, forward, backward)),
            r"^The largest piece of work is transpose: 2.50 s.* Next comes gather: 2.40 s\.",
        )

    def test_a_routine_with_many_callers_and_its_twin(self):
        timers = [timer("step", 10, self=0), timer("step/solve", 2.5, self=2.5)]
        for caller in "abc":
            timers.append(timer(f"step/{caller}", 2.5, self=1))
            timers.append(timer(f"step/{caller}/lookup", 1.5, self=1.5))
        text = self.report(*timers)
        self.assertIn("work is in 'lookup', from 3 callers: 4.50 s, 45.0% of the run.", text)
        self.assertNotIn("solve", text)
        timers[:2] = timer("step", 10.5, self=0), timer("step/solve", 3, self=3)
        self.assertIn("Much is also in 'solve': 3.00 s.", self.report(*timers))

    def test_an_interpreter_leaves_the_code_that_it_calls(self):
        def script(own, compiled):
            inner = python(
                "_PyEval_EvalFrameDefault", own, frame("solve", compiled, object="/x.so")
            )
            return python("_PyEval_EvalFrameDefault", 0.5, inner, frame("malloc", 0.5, object=LIBC))

        self.assertIn("work is solve: 8.00 s", self.of_stacks(script(1, 8)))
        self.assertRegex(self.of_stacks(script(7, 2)), r"work is \[Python\]: 8.00 s.*cProfile")
        self.assertNotIn("PyEval", self.summary)

    def test_importing_is_one_piece(self):
        module = python("PyEval_EvalCode", 3, frame("PyInit_big", 4, object="/big.so"))
        importing = python("PyImport_ImportModuleLevelObject", 1, module)
        self.assertRegex(
            self.of_stacks(python("Py_RunMain", 2, importing)),
            r"work is \[Python, importing\]: 8.00 s.*importtime",
        )

    def test_the_spinning_of_a_blas_thread_is_no_work(self):
        pool = frame("blas_thread_server", 3, frame("sched_yield", 3, object=LIBC), object=BLAS)
        self.assertIn("work is solve", self.of_stacks(pool, frame("solve", 4)))

    def test_mpi_io_is_placed_and_is_not_its_librarys_computing(self):
        write = frame("MPI_File_write_at_all", 5.9, kind="operation")
        output = frame("output", 0, frame("ncmpi_put", 0.1, write, object="/lib/libpnetcdf.so"))
        whole = timer(["(program)"], 10, stacks=stacks(frame("main", 0, output, frame("step", 4))))
        whole["metrics"] = {"io_time": 5.9, "mpi_io_time": 5.9, "bytes_written": 1e9}
        whole["parts"] = [{"kind": 0, "time": spread(10), "work": ranking(4.1), "io": spread(5.9)}]
        self.assertRegex(
            self.report(whole, kinds=[ONE_RANK]),
            r"^File I/O .* 1.00 GB written.* is in output, .* less often",
        )

    def test_copying_numbers_into_a_file_is_no_formatting_of_text(self):
        output = frame("output", 0, frame("xdr_vector", 2, frame("fwrite", 4, object=LIBC)))
        whole = timer(["(program)"], 10, stacks=stacks(frame("main", 0, output, frame("step", 4))))
        whole["parts"] = [{"kind": 0, "time": spread(10), "work": ranking(10)}]
        self.assertRegex(
            self.report(whole, kinds=[ONE_RANK]),
            r"^File I/O costs 6.00 s.* in xdr_vector.* less often",
        )

    def team(self, cpus, core_wait, *, regions, cpu_time):
        """Two threads, of whose 10 s each 2 are work."""
        inputs = {"cpus": 2, "useful_sum": 4, "useful_max": 2, "outside_sum": 20, "outside_max": 10}
        region = {"function": "step", "calls": regions, "time": spread(10)}
        whole = timer(["(program)"], 10, inputs=inputs | {"idle": 0, "overhead": 8})
        whole |= {"regions": [region], "parts": [{"kind": 0, "time": spread(10)}]}
        kind = ONE_RANK | {"core_wait": spread(core_wait), "starved": ranking(core_wait)}
        node = {"name": "n", "ranks": 1, "members": kind["ranks"], "threads": 2}
        node["cpus"] = [{"first": 0, "last": cpus - 1}]
        run = {"threads": 2, "cpu_time": spread(cpu_time)}
        return self.report(whole, run=run, kinds=[kind], nodes=[node])

    def test_waking_a_core_is_part_of_waking_a_thread(self):
        self.team(2, 2.5, regions=200_000, cpu_time=8)
        self.assertEqual(self.causes, [("openmp_overhead", 8)])
        self.team(2, 4, regions=50_000, cpu_time=8)
        self.assertEqual(self.causes, [("starvation", 3), ("openmp_overhead", 8)])

    def test_threads_on_one_core_have_one_cause(self):
        self.assertIn("bound to 1 CPU", self.team(1, 2.5, regions=10, cpu_time=10))
        self.assertEqual(self.causes, [("starvation", 5)])

    def test_transfer_may_be_polling_or_a_slow_transport(self):
        def polls(calls, kernel_time=0):
            inputs = {"useful_sum": 12, "useful_max": 6, "outside_sum": 12, "outside_max": 6}
            time = spread(4) | {"sum": 8, "count": 2}
            test = {"name": "MPI_Test", "calls": calls, "ranks": 2, "time": time}
            whole = timer(["(program)"], 10, ranks=2, inputs=inputs | {"ideal": 6})
            run = {"ranks": 2, "mpi": True, "pair_cost": 25e-9, "kernel_time": spread(kernel_time)}
            nodes = [{"name": "n", "ranks": 2}]
            return self.report(whole | {"operations": [test]}, run=run, nodes=nodes)

        self.assertRegex(polls(100_000_000), r"^Polling .* 50.0 M times, for 80.0 ns each. Some 25")
        self.assertRegex(polls(1000), r"^Data transfer.* Send less")
        self.assertRegex(polls(1000, kernel_time=7), r"^Data transfer.* not TCP")

    def test_a_set_up_in_the_first_step_is_no_drift(self):
        def series(calls, times):
            history = {"series": {"interval": 1, "start": 0, "mean": times, "calls": calls}}
            return history | {"calls": sum(calls), "call_times": {"min": 0.01}}

        def with_steps(calls):
            falling = [1.0] * 5 + [0] * 5
            step = timer(["(program)", "step"], 10, **series(calls, [1.0] * 10))
            plan = series([10, 13, 18, 27, 50] + [0] * 5, falling)
            self.report(
                timer(["(program)"], 10), step, timer(["(program)", "step", "plan"], 5, **plan)
            )
            return [loss["path"][-1] for loss in self.profile["diagnosis"]]

        self.assertIn("plan", with_steps([100] * 10))
        self.assertNotIn("plan", with_steps([10] * 5 + [1000] * 5))

    def test_starting_cuda_is_no_work_to_move_to_the_gpu(self):
        def idle_in(name):
            whole = timer(["(program)"], 10, stacks=stacks(frame("main", 0, frame(name, 6))))
            whole["metrics"] = {"gpu_idle": 6, "gpu_time": 4}
            device = {"id": "GPU-1", "ranks": 1, "kernel_time": 4, "active_time": 4}
            node = {"name": "n", "ranks": 1, "time": 10, "devices": [device]}
            return self.report(whole, nodes=[node])

        self.assertRegex(idle_in("cuInit"), r"^An idle GPU .* to start .* only once")
        self.assertRegex(idle_in("load"), r"^An idle GPU .* mostly in load\. .* Move that work")

    def test_kernels_that_run_side_by_side_share_their_time(self):
        kernels = [{"name": "spin", "calls": 100, "time": spread(40)}]
        whole = timer(["(program)"], 10, kernels=kernels)
        whole["metrics"] = {"gpu_time": 40, "gpu_busy": 8, "gpu_wait": 9}
        self.assertIn("kernel spin: 8.00 s, 80.0% of the run", self.report(whole))

    def test_memory_that_is_given_back_and_taken_again(self):
        def with_faults(count):
            run = {"page_faults": spread(count), "kernel_time": spread(3)}
            run["peak_memory"] = spread(4096 * 10_000)
            return self.report(timer(["(program)"], 10), run=run)

        self.assertRegex(with_faults(1e6), r"^Allocating memory anew costs 2.97 s.* 100 times")
        self.assertIn("costs 1.56 s", with_faults(4e5))
        self.assertNotIn("Allocating", with_faults(2e4))

    def test_no_schedule_is_advised_where_one_thread_has_all_the_work(self):
        def with_second_thread(useful):
            inputs = {"cpus": 2, "useful_sum": 10 + useful, "useful_max": 10, "outside_sum": 20}
            inputs |= {"outside_max": 10, "idle": 0, "overhead": 0}
            return self.report(timer(["(program)"], 10, inputs=inputs), run={"threads": 2})

        self.assertRegex(with_second_thread(0.1), r"one thread does nearly all .* more iterations")
        self.assertIn("schedule(dynamic)", with_second_thread(4))

    def test_a_team_of_one_leaves_no_frame(self):
        region = frame("GOMP_parallel", 0, frame("sweep", 9), object="/lib/libgomp.so.1")
        self.assertIn("work is sweep: 10.0 s", self.of_stacks(frame("sweep", 1, region)))
        self.assertNotIn("GOMP", self.summary)

    def test_the_summary_owns_up_to_much_measuring(self):
        def with_own(seconds):
            ours = {"name": "libsct.so.1", "object": "/lib/libsct.so.1", "time": spread(seconds)}
            self.report(timer(["(program)"], 10, libraries=[ours]))
            return self.summary

        self.assertIn("Samples put 20.0% of the run in libsct itself", with_own(2))
        self.assertNotIn("libsct itself", with_own(0.5))


main()

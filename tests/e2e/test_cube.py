"""Cube files, read back from the description of the format."""

import io
import struct
import subprocess
import tarfile
from xml.etree import ElementTree

import made_up
from harness import ENV, SCT, Case, main, needs
from machine import build_job, scripted
from made_up import row

ROOT = "(program)"


class Cube:
    """`values[metric][path]` has a value for each of `locations`: (host, rank, thread)."""

    def __init__(self, content):
        with tarfile.open(fileobj=io.BytesIO(content), mode="r|") as archive:
            self.members = {entry.name: archive.extractfile(entry).read() for entry in archive}
        self.anchor = ElementTree.fromstring(self.members["anchor.xml"])
        self.regions = {region.get("id"): region for region in self.anchor.iter("region")}
        (root,) = self.anchor.findall("program/cnode")
        self.paths = list(self.walk(root, ()))
        self.locations = [
            (host.findtext("name"), int(rank.findtext("rank")), int(thread.findtext("rank")))
            for host in self.anchor.findall("system/systemtreenode/systemtreenode")
            for rank in host.findall("locationgroup")
            for thread in rank.findall("location")
        ]
        metrics = self.anchor.iter("metric")
        self.values = {metric.findtext("uniq_name"): self.read(metric) for metric in metrics}

    def walk(self, node, above):
        path = (*above, self.regions[node.get("calleeId")].findtext("name"))
        yield path
        for child in node.findall("cnode"):
            yield from self.walk(child, path)

    def read(self, metric):
        index, data = (self.members[f"{metric.get('id')}.{kind}"] for kind in ("index", "data"))
        *header, count = struct.unpack_from("=11sIHBI", index)
        assert header == [b"CUBEX.INDEX", 1, 0, 1] and data.startswith(b"CUBEX.DATA")
        nodes = struct.unpack(f"={count}I", index[22:])
        assert list(nodes) == sorted(set(nodes)) and metric.get("type") == "EXCLUSIVE"
        values = memoryview(data[10:]).cast(
            {"DOUBLE": "d", "UINT64": "Q"}[metric.findtext("dtype")]
        )
        width = len(self.locations)
        assert len(values) == count * width
        return {
            self.paths[node]: values[i * width : (i + 1) * width] for i, node in enumerate(nodes)
        }

    def at(self, metric, *path):
        return [round(value, 6) for value in self.values[metric][(ROOT, *path)]]

    def inclusive(self, metric, *path):
        rows = self.values[metric].items()
        below = [values for key, values in rows if key[1 : len(path) + 1] == path]
        return [round(sum(column), 6) for column in zip(*below)]


def piped(*command):
    return Cube(
        subprocess.run(command, stdout=subprocess.PIPE, env=ENV, timeout=120, check=True).stdout
    )


@needs("cli")
class Stored(Case):
    def cube(self, rows, **options):
        made_up.write(self.dir / "p.json", rows, **options)
        return piped(SCT, "report", self.dir / "p.json", "--format", "cubex")

    def test_values_are_exclusive_by_rank_and_thread(self):
        cube = self.cube(made_up.model())
        self.assertEqual(
            [place[1:] for place in cube.locations], [(r, t) for r in range(3) for t in range(2)]
        )
        self.assertEqual(cube.at("time"), [0] * 6)
        self.assertEqual(cube.at("time", "total"), [0.5, 0, 1, 0, 1, 0])
        self.assertEqual(cube.at("time", "total", "physics"), [5.8, 0] * 3)
        self.assertEqual(cube.at("time", "total", "physics", "radiation"), [1.2] * 5 + [6])
        self.assertEqual(cube.at("visits", "total", "output"), [2, 0, 0, 0, 0, 0])
        self.assertEqual(cube.at("visits", "total", "physics"), [5, 0] * 3)
        self.assertEqual(cube.at("PAPI_TOT_INS", "total"), [2000, 0] * 3)
        self.assertEqual(list(cube.values), ["time", "visits", "PAPI_TOT_INS", "PAPI_TOT_CYC"])

    def test_parallel_time_within_a_serial_interval_counts_once(self):
        inner = [row("a", 0, 3, thread, enclosed=True) for thread in (0, 1)]
        cube = self.cube([row("a", 0, 5), *inner, row("b", 0, 1), row("b", 0, 2, 0)])
        self.assertEqual(cube.at("time", "a"), [5, 3])
        self.assertEqual(cube.at("visits", "a"), [2, 1])
        self.assertEqual(cube.at("time", "b"), [3, 0])

    def test_a_reduced_profile_gives_sums_on_one_location(self):
        cube = self.cube(made_up.model(), reduced=True)
        self.assertEqual(cube.locations, [("all hosts", 0, 0)])
        self.assertIn("Sum over 3 ranks", cube.anchor.findtext(".//locationgroup/name"))
        self.assertEqual(cube.inclusive("time", "total"), [30])
        self.assertEqual(cube.at("visits", "total", "dynamics"), [300])

    def test_an_empty_profile_has_a_root(self):
        cube = self.cube([])
        self.assertEqual((cube.paths, cube.at("time")), ([(ROOT,)], [0]))

    def test_contexts_other_than_the_first_are_nodes(self):
        cube = self.cube([row("step", 0, 1, context="air"), row("step", 1, 2, context="sea")])
        self.assertEqual(cube.at("time", "step"), [1, 0])
        self.assertEqual(cube.at("time", "sea", "step"), [0, 2])

    def test_names_stay_text(self):
        names = [*made_up.AWKWARD_NAMES, "a\x01\n\uffff"]
        counters = {"time": -2.5, "grid <cells>": 7}
        cube = self.cube([row([name], 0, 1, counters=counters) for name in names])
        expected = [*made_up.AWKWARD_NAMES, "a\\x01\\x0a\\uffff"]
        self.assertCountEqual([path[1] for path in cube.paths[1:]], expected)
        self.assertEqual(cube.at("time", "__proto__"), [1])
        self.assertEqual(cube.at("time_2", "__proto__"), [-2.5])
        self.assertEqual(cube.at("grid__cells_", "__proto__"), [7])

    def test_a_missing_temporary_folder_is_named(self):
        name = made_up.write(self.dir / "p.json", made_up.model())
        done = self.sct(
            "report", name, "--format", "cubex", "-o", "p.cubex", TMPDIR="gone", status=2
        )
        self.assertRegex(done.stderr, "temporary file in gone .*TMPDIR")
        self.assertEqual([file.name for file in self.dir.iterdir()], [name])


class Streamed(Case):
    def test_a_job_larger_than_one_band(self):
        ranks, threads = 1200, 3
        cube = piped(*made_up.LARGE_REPORT, "cubex", str(ranks), str(threads))
        self.assertGreater(len(cube.members["0.data"]), 8 << 20)
        by_host = [(f"node{r % 64:02}", r, t) for r in range(ranks) for t in range(threads)]
        self.assertEqual(cube.locations, sorted(by_host))
        for tag, key in [
            ("cnode", "id"),
            ("systemtreenode", "Id"),
            ("locationgroup", "Id"),
            ("location", "Id"),
        ]:
            ids = [int(element.get(key)) for element in cube.anchor.iter(tag)]
            self.assertEqual(ids, list(range(len(ids))))
        for stage, kernel in [(0, 0), (5, 7), (12, 21)]:
            expected = [
                round(
                    (kernel + 1) / 10 * (1 + (r * 31 + t * 7) % 97 / 1e4)
                    + 30 * ((stage, r, t) == (5, 800, 2)),
                    6,
                )
                for _, r, t in cube.locations
            ]
            self.assertEqual(
                cube.at("time", "total", f"stage {stage}", f"kernel {kernel}"), expected
            )
        self.assertEqual(set(cube.inclusive("time", "total")[::threads]), {780})
        operation = ("total", "stage 12", "MPI_Allreduce")
        self.assertEqual(cube.at("visits", *operation), [100, 0, 0] * ranks)
        self.assertEqual(cube.at("bytes", *operation), [800, 0, 0] * ranks)
        (region,) = (r for r in cube.regions.values() if r.findtext("name") == "MPI_Allreduce")
        self.assertEqual([region.findtext("paradigm"), region.findtext("role")], ["mpi", "all2all"])


@needs("mpi", "cli", "intercept")
class InAJob(Case):
    def test_the_job_writes_each_ranks_time(self):
        command = ("run", build_job("page_job.c"))
        self.sct(*command, ranks=2, under=scripted(), SCT_OUT="cubex", SCT_NESTEDTIMERS=1)
        cube = Cube((self.dir / "sct-timings.cubex").read_bytes())
        self.assertEqual(cube.inclusive("time", "step", "work"), [0.003, 0.6])
        self.assertEqual(cube.at("time", "step", "MPI_Allreduce"), [0.597, 0])
        self.assertEqual(cube.at("visits", "step", "MPI_Allreduce"), [3, 3])


if __name__ == "__main__":
    main()

import os
import re
import unittest

from harness import needs
from launch.launching import LaunchCase, needs_two_cores, promised, reports
from placements import CROSSED, DEALT, SCRAMBLED, TWO_HOSTS, numbers, path
from traffic import MPI_5, SYSTEM_MPI

ON_LOOPBACK = "OMPI_MCA_oob_tcp_if_include=lo PRTE_MCA_if_include=lo PMIX_MCA_if_include=lo"


class BothVersions:
    def use(self, options="", variables=""):
        command = f"{self.mpirun} --allow-run-as-root {options}"
        self.program("mpirun", f'{ON_LOOPBACK} {variables} exec {command} "$@"')

    def setUp(self):
        super().setUp()
        self.use()

    def test_job_script(self):
        self.assert_script_works("Open MPI", "0 1 1\n")

    @needs_two_cores
    def test_ranks_in_swapped_order(self):
        """The pair 0-2 shares a core, so that rank 2 comes before rank 1."""
        self.addCleanup(os.sched_setaffinity, 0, os.sched_getaffinity(0))
        os.sched_setaffinity(0, {0, 1})
        _, done, table = self.launch(CROSSED, "rankfile", "--oversubscribe")
        self.assertEqual(reports(done), promised(table))
        self.assertEqual(table[0].cpus, table[2].cpus)
        self.assertNotEqual(table[1].cpus, table[2].cpus)

    def test_hardware_threads(self):
        self.assert_launches("0 1 1\n", "rankfile", "--rank-per-thread")

    def test_two_cores_per_rank(self):
        self.assert_launches("0 0 1\n", "rankfile", "--cores-per-rank", 2)

    def test_table_through_exec(self):
        self.assertIn(" exec ", self.assert_launches(CROSSED, "table", "--oversubscribe"))

    @needs_two_cores
    def test_run(self):
        self.write("g.edges", CROSSED)
        self.program("other", "echo program; exec ./app")
        done = self.shell(
            "taskset -c 0,1 mapctl run g.edges --oversubscribe -- ./app : -n 1 ./other"
        )
        self.assertEqual(sorted(cpus for _, cpus in reports(done)), [[0], [0], [1], [1]])
        self.assertEqual(reports(done)[0], reports(done)[2])
        self.assertEqual(done.stdout.count("program"), 1)

    def test_ranks_on_shared_cores_yield(self):
        edges = path(len(os.sched_getaffinity(0)) + 1)
        for form in ("rankfile", "table"):
            show = "printenv OMPI_MCA_mpi_yield_when_idle"
            _, done, table = self.launch(edges, form, "--oversubscribe", program=show)
            self.assertEqual(done.stdout.split(), ["1"] * len(table))

    def dry_run(self, edges, *options):
        self.execute("lstopo-no-graphics", "-f", "-i", SCRAMBLED, "node.xml")
        self.use(*self.dry)
        self.env.pop("HWLOC_COMPONENTS", None)
        _, done, table = self.launch(
            edges, "rankfile", "--topology", "node.xml", *options, program="true"
        )
        bound = re.findall(r"rank: (\d+) Bound: (.*)", done.stdout, re.I)
        return [where for _, where in sorted(bound, key=lambda pair: int(pair[0]))], table

    @needs("lstopo-no-graphics")
    def test_larger_host(self):
        for edges, options in (
            (path(8), DEALT),
            (CROSSED, ("--cores-per-rank", 2)),
            (CROSSED, ("--keep-free", "0,4")),
        ):
            bound, table = self.dry_run(edges, *options)
            self.assertEqual([self.cores(where) for where in bound], [row.cores for row in table])


@needs("mpirun.openmpi")
class Version4(BothVersions, LaunchCase):
    mpirun = SYSTEM_MPI.mpirun
    dry = ("--display-map", "HWLOC_XMLFILE=node.xml")

    def cores(self, where):
        return [int(core) for core in re.findall(r"core (\d+)", where)]


@unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
class Version5(BothVersions, LaunchCase):
    mpirun = MPI_5.mpirun
    dry = ("--prtemca hwloc_use_topo_file node.xml --runtime-options donotlaunch --display map",)

    def cores(self, where):
        return [core for text in re.findall(r"core:L([\d,-]+)", where) for core in numbers(text)]

    @needs("lstopo-no-graphics")
    def test_hardware_threads_of_a_larger_host(self):
        """Version 5 shows OS numbers here."""
        bound, table = self.dry_run(path(16), *DEALT, "--rank-per-thread")
        cpus = [numbers(re.search(r"hwt:L(\d+)", where)[1]) for where in bound]
        self.assertEqual(cpus, [row.cpus for row in table])

    @needs("lstopo-no-graphics")
    def test_run_puts_several_programs_on_their_hosts(self):
        self.execute("lstopo-no-graphics", "-f", "-i", SCRAMBLED, "node.xml")
        self.use(*self.dry)
        hosts = [row.host for row in self.table(CROSSED, *TWO_HOSTS)]
        options = " ".join(TWO_HOSTS)
        done = self.shell(f"mapctl run g.edges {options} -- -n 1 true : true")
        found = {
            int(rank): block.split()[0]
            for block in done.stdout.split("Data for node:")[1:]
            for rank in re.findall(r"Process rank: (\d+)", block)
        }
        self.assertEqual(found, dict(enumerate(hosts)))

import itertools
import json
import re
import shutil

from harness import needs
from launch.launching import LaunchCase, needs_two_cores, promised, reports
from launch.test_open_mpi import ON_LOOPBACK
from placements import CROSSED, DEALT, SCRAMBLED, TWO_HOSTS, path


@needs("mpiexec.hydra")
@needs_two_cores
class Hydra(LaunchCase):
    def setUp(self):
        super().setUp()
        real = shutil.which("mpiexec.hydra")
        self.program("mpiexec.hydra", f'exec {real} -launcher fork -localhost 127.0.0.1 "$@"')

    def test_job_script(self):
        self.write("nodes", "a\na\nb\nb\n")
        self.env["PBS_NODEFILE"] = "nodes"
        self.assert_script_works("MPICH", CROSSED, "--keep-hosts")

    def test_hosts_that_come_back(self):
        self.assert_launches(CROSSED, "hydra", *TWO_HOSTS)
        self.assertEqual(len((self.folder / "it's a job").read_text().splitlines()), 4)

    def test_two_cores_per_rank(self):
        self.assert_launches(path(2), "hydra", *TWO_HOSTS, "--cores-per-rank", 2)

    def test_gpus_through_exec(self):
        kind = "cpus: '0-1', gpus: {nvidia: ['1', '0']}"
        host = self.cluster(a=kind, b=kind)
        _, done, table = self.launch(CROSSED, "hydra", *host, "--gpus")
        seen = dict(re.findall(r"^report (\d+) \S+ \S+ (\d+)$", done.stdout, re.M))
        self.assertEqual([f"nvidia:{seen[str(v)]}" for v in range(4)], [row.gpu for row in table])

    def test_exec_stops_on_the_wrong_host(self):
        self.map(CROSSED, *TWO_HOSTS, "-o", "job.map")
        done = self.shell("! mpiexec.hydra -hosts c -n 4 mapctl exec --mapping job.map -- ./app")
        self.assertEqual(reports(done), [])
        self.assertIn("but the mapping puts it on", done.stderr)

    @needs("lstopo-no-graphics")
    def test_larger_host(self):
        self.execute("lstopo-no-graphics", "-f", "-i", SCRAMBLED, "node.xml")
        del self.env["HWLOC_COMPONENTS"]
        self.env |= {"HWLOC_XMLFILE": "node.xml", "HYDRA_TOPO_DEBUG": "1"}
        for edges, width in ((path(8), 1), (CROSSED, 2)):
            options = ("--topology", "node.xml", "--cores-per-rank", width, *DEALT)
            _, done, table = self.launch(edges, "hydra", *options, program="true")
            masks = dict(re.findall(r"process (\d+) binding: ([01 ]+)", done.stdout + done.stderr))
            bits = [masks[str(v)].replace(" ", "") for v in range(len(table))]
            cpus = [[cpu for cpu, bit in enumerate(mask) if bit == "1"] for mask in bits]
            self.assertEqual(cpus, [row.cpus for row in table])

    def test_run(self):
        table = self.table(CROSSED, *TWO_HOSTS)
        done = self.shell(f"mapctl run g.edges {' '.join(TWO_HOSTS)} --launcher hydra -- ./app")
        self.assertEqual(reports(done), promised(table))

    def test_the_hosts_of_a_pbs_job_are_asked(self):
        """Hydra reads the node file too."""
        self.write("nodes", "a\na\nb\nb\n")
        (self.folder / "mpirun").symlink_to("mpiexec.hydra")
        self.env |= {"PBS_NODEFILE": "nodes", "PBS_JOBID": "1", "PBS_ENVIRONMENT": "PBS_BATCH"}
        done = self.shell("mapctl topology --format json")
        self.assertEqual((json.loads(done.stdout)["assumed"], done.stderr), (False, ""))

    @needs("mpirun.openmpi")
    def test_inside_open_mpi_and_around_it(self):
        self.write("job.map", "0 localhost 0 0\n1 localhost 1 1\n")
        mpirun = (
            f"env {ON_LOOPBACK} mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none"
        )
        rank = "mapctl exec --mapping job.map -- grep Cpus_allowed_list /proc/self/status"
        for outer, inner in itertools.permutations((mpirun, "mpiexec.hydra")):
            done = self.shell(f"{outer} -n 1 {inner} -n 2 {rank}")
            self.assertEqual(sorted(done.stdout.split()[1::2]), ["0", "1"], inner)

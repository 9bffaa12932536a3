"""The printed commands under a real Slurm."""

from harness import needs
from launch.launching import job_script, promised, reports
from launch.slurm import SlurmCase
from placements import CROSSED, DEALT, TWO_HOSTS, path, printed_launch, read_table


class Slurm(SlurmCase):
    def in_job(self, script):
        """Runs a script that maps traffic.graph on the allocation, and checks its ranks."""
        self.mapctl("convert", self.write("g.edges", CROSSED), "-o", "traffic.graph")
        done = self.shell(f"{script}\nmapctl map traffic.graph -o promised")
        table = read_table((self.folder / "promised").read_text())
        self.assertEqual(reports(done), promised(table))
        self.assertEqual([row.host for row in table[:2]], [row.host for row in table[2:]])
        return done

    def test_job_script(self):
        self.assertIn("SLURM_HOSTFILE", printed_launch(self.in_job(job_script("Slurm"))))

    def test_table_through_exec(self):
        done = self.in_job("mapctl map traffic.graph -o job.map --script job.sh; sh job.sh ./app")
        self.assertIn("srun", printed_launch(done))

    def test_one_list_of_cpus(self):
        options = (*TWO_HOSTS, *DEALT)
        self.assertIn("map_cpu:0,1", self.assert_launches(CROSSED, "slurm", *options))

    def test_masks(self):
        options = (*TWO_HOSTS, "--cores-per-rank", 2)
        self.assertIn("mask_cpu:0x3", self.assert_launches(path(2), "slurm", *options))

    def test_hosts_with_different_lists(self):
        edges = "0 1 9\n2 3 9\n4 6 9\n5 7 9\n0 2 3\n4 5 3\n"
        self.assertIn(" exec ", self.assert_launches(edges, "slurm", *TWO_HOSTS, "--oversubscribe"))

    def test_cray_tasks_land_where_the_order_counts_them(self):
        self.mapctl("convert", self.write("g.edges", "0 2 9\n0 1 1\n"), "-o", "traffic.graph")
        tasks = reports(self.shell(job_script("Cray MPICH")))
        self.assertEqual([host for host, _ in tasks], ["a", "a", "b"])
        self.assertEqual(tasks[0][1], tasks[2][1])
        self.assertNotEqual(tasks[0][1], tasks[1][1])
        self.assertIn((self.folder / "job.order").read_text(), ("0,2,1\n", "2,0,1\n"))

    @needs("mpirun.openmpi")
    def test_open_mpi_on_the_allocation(self):
        self.program(
            "mpirun", 'exec mpirun.openmpi --allow-run-as-root --mca oob_tcp_if_include lo "$@"'
        )
        self.in_job(job_script("Open MPI"))
        self.assertIn("--map-by seq", self.assert_launches(CROSSED, "table", *TWO_HOSTS))

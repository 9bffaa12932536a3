"""The commands that `map` prints, the files beside them, and rankfiles that others wrote."""

import json

from launch.launching import variables
from placements import CROSSED, GPU_NODE, MapCase, path, printed_launch

JOB = "SLURM_JOB_ID=1 SLURM_JOB_NODELIST=n[1-4]"
GPUS = ("--topology", GPU_NODE, "--gpus")


class LaunchFiles(MapCase):
    def command(self, env, *options, edges=CROSSED):
        return printed_launch(self.map(edges, *options, "-o", "job", env=variables(env)))

    def test_srun_is_told_of_the_named_hosts(self):
        host = ("--topology", "core:2 pu:1")
        for options, edges, expected in (
            (("--hosts", "n[3-4]", "--format", "cray"), CROSSED, "-N 2 -w 'n[3-4]'"),
            (("--hosts", "n4,n3", "--format", "cray"), CROSSED, "-w n4,n4,n3,n3"),
            (("--hosts", "n3"), path(2), "-N 1 -w n3"),
        ):
            command = self.command(JOB, *host, *options, edges=edges)
            self.assertIn(expected, command)
            self.assertNotIn("--relative", command)

    def test_mpirun_is_told_of_a_single_named_host(self):
        self.assertIn("--hostfile", self.command("", "--hierarchy", 4, "--hosts", "n3"))

    def test_binding_by_task_is_undone(self):
        for variable in ("SLURM_GPUS_PER_TASK=1", "SLURM_TRES_PER_TASK=cpu=2,gres/gpu=1"):
            for form in ("slurm", "table"):
                command = self.command(f"{JOB} {variable}", *GPUS, "--format", form)
                self.assertIn("--gpu-bind=none", command)
                self.assertIn(f"-u {variable.split('=')[0]}", command)
        self.assertNotIn("gpu", self.command(f"{JOB} SLURM_GPUS_PER_TASK=1", "--format", "slurm"))

    def test_mpirun_may_exceed_the_lines_of_a_node_file(self):
        self.write("nodes", "a\nb\n")
        options = ("--topology", "core:2 pu:1", "--ranks-per-host", 2)
        for form in ("rankfile", "table"):
            command = self.command("PBS_NODEFILE=nodes", *options, "--format", form)
            self.assertIn("--oversubscribe", command)

    def test_only_a_table_of_mapctls_is_replaced(self):
        options = (*GPUS, "--format", "rankfile", "-o", "job")
        own = self.write("job.map", "my own\n")
        self.map_refused(CROSSED, *options, saying="job.map")
        self.assertEqual((own.read_text(), (self.folder / "job").exists()), ("my own\n", False))
        own.unlink()
        for ranks in (2, 3):
            self.map(path(ranks), *options)
            self.assertIn(f"# ranks {ranks}\n", own.read_text())

    def test_packages_in_a_rankfile(self):
        machine = ("--topology", "package:3 core:2 pu:1", "--distances", "package=10,core=1")
        self.write("g.edges", path(2))

        def cost(slot):
            self.write("job.rf", f"rank 0=localhost slot=1:1\nrank 1=localhost slot={slot}\n")
            done = self.mapctl(
                "eval", "g.edges", *machine, "--mapping", "job.rf", "--format", "json"
            )
            return json.loads(done.stdout)["cost"]

        for slot, expected in (
            ("S1", 1),
            ("s0", 10),
            ("S1:0", 1),
            ("S2:*", 10),
            ("S1-2", 1),
            ("*", 10),
        ):
            self.assertEqual(cost(slot), expected, slot)
        self.write("job.rf", "rank 0=localhost slot=0\nrank 1=localhost slot=S3\n")
        self.refused("eval", "g.edges", *machine, "--mapping", "job.rf", saying="'S3'")

"""Under SimGrid a mapping makes a halo exchange faster, and by about as much as was predicted."""

import sys

from harness import MAPCTL, ROOT, Case, needs


class Simulation(Case):
    @needs("smpicc", "smpirun")
    def test_halo(self):
        sys.path.append(str(ROOT / "tests/bench/smpi"))
        import platforms
        import simulate
        import workloads

        job = workloads.Job(MAPCTL, self.folder)
        workloads.halo(job, "4x8x8", periodic=False)
        for make in (platforms.torus, platforms.dragonfly, platforms.routed_fat_tree):
            platform, seconds = make(job.ranks()), []
            for options in (["--strategy", "packed"], ["--effort", "fast"]):
                hosts = simulate.mapctl_hosts(job, platform, *options)
                seconds.append(simulate.simulate(job, platform, hosts, self.folder))
                predicted = simulate.score(job, platform, hosts)["seconds"]
                self.assertAlmostEqual(predicted / seconds[-1], 1, delta=0.2, msg=platform.name)
            self.assertGreater(seconds[0] / seconds[1], 1.2, platform.name)

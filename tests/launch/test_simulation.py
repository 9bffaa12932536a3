"""The simulated benchmark runs, and a mapping makes its halo exchange faster."""

import sys

from harness import MAPCTL, ROOT, Case, needs


class Simulation(Case):
    @needs("smpicc", "smpirun")
    def test_halo(self):
        sys.path.append(str(ROOT / "tests/bench/smpi"))
        import simulate

        job = simulate.Job(MAPCTL, self.folder)
        simulate.halo(job, "4x8x8", periodic=False)
        job.compile()
        packed = simulate.simulate(job, job.map("--strategy", "packed"))
        self.assertGreater(packed / simulate.simulate(job, job.map()), 1.5)

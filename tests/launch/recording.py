"""The tests of the preloaded library that every MPI must pass."""

import shutil
import tempfile
from collections import Counter

from harness import Case
from traffic import add_up, pair_up, read_comments, read_metis

EXACT_PARTS = "sends vectors neighbours one-sided communicators threads files".split()
WAYS = "cart graph distributed adjacent unweighted after-error".split()


class MPICase(Case):
    mpi = None

    @classmethod
    def setUpClass(cls):
        cls.programs, cls.built = tempfile.mkdtemp(prefix="mapctl-test-"), {}
        cls.addClassCleanup(shutil.rmtree, cls.programs)

    def setUp(self):
        if not self.mpi.exists():
            self.skipTest(f"needs {self.mpi.mpicc}")
        super().setUp()

    def compiled(self, name):
        if name not in self.built:
            self.built[name] = self.mpi.compile(name, self.programs)
        return self.built[name]

    def record_job(self, job, *options, env=None, **more):
        env = self.mpi.ENVIRONMENT | (env or {})
        return self.mapctl("record", "-o", "t.graph", *options, "--", *job, env=env, **more)

    def record(self, parts, *options, **more):
        job = [*self.mpi.launch(4), self.compiled("every_call"), *parts]
        return self.record_job(job, *options, **more)

    def recorded(self):
        return (self.folder / "t.graph").read_text()

    def expected(self, key):
        lines = "".join(path.read_text() for path in self.folder.glob("expected.*")).splitlines()
        return [line.split()[1:] for line in lines if line.startswith(key)]

    def expected_sends(self):
        return [tuple(map(int, words)) for words in self.expected("send")]

    def expected_pairs(self):
        return pair_up(send[:3] for send in self.expected_sends())

    def assert_sends(self, sends):
        self.assertEqual(read_comments(self.recorded())[1], add_up(sends))
        self.assertEqual(read_metis(self.recorded()), (4, pair_up(send[:3] for send in sends)))

    def reorder(self, launch, *arguments, options=()):
        """{way: (pairs between hosts, ranks that moved)}, and what was said."""
        job = [*launch, self.compiled("topologies"), *arguments]
        done = self.mapctl("reorder", *options, "--", *job, env=self.mpi.ENVIRONMENT, timeout=90)
        rows = [line.split() for line in done.stdout.splitlines()]
        return {way: (int(crossing), int(moved)) for way, crossing, moved in rows}, done.stderr


class EveryCall:
    def test_bytes_and_messages_of_each_direction(self):
        self.record(EXACT_PARTS)
        self.assertGreater(len(self.expected_sends()), 150)
        self.assert_sends(self.expected_sends())

    def test_other_collectives_take_the_routes_of_pattern(self):
        done = self.record(["collectives"])
        pairs = Counter(self.expected_pairs())
        for kind, root, size, *members in self.expected("pattern"):
            words = [kind, "--ranks", len(members), "--bytes", size]
            words += ["--root", root] if int(root) else []
            _, route = read_metis(self.mapctl("pattern", *words).stdout)
            pairs.update(pair_up((int(members[a]), int(members[b]), route[a, b]) for a, b in route))
        self.assertEqual(read_metis(self.recorded())[1], pairs)
        self.assertIn(f"0 bytes were measured and {pairs.total()} (100%) modelled", done.stderr)

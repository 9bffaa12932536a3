"""No run destroys a file that it reads, writes twice, or was not told to write."""

import os

from runs import MACHINE, RunCase

MAP = f"mapctl map halo.graph {MACHINE}"
EVAL = f"mapctl eval halo.graph {MACHINE} --mapping job.map"


class Clashes(RunCase):
    def assert_refused(self, scripts, saying, status=2):
        before = self.contents()
        for script in scripts:
            with self.subTest(script):
                done = self.shell(script, status=status)
                self.assertIn(saying, done.stderr)
                self.assertNotIn("read halo.graph", done.stderr)
                self.assertEqual(self.contents(), before)

    def test_an_input_by_any_name(self):
        (self.folder / "soft").symlink_to("halo.graph")
        os.link(self.folder / "halo.graph", self.folder / "hard")
        (self.folder / "sub").mkdir()
        names = ("halo.graph", "soft", "hard", "sub/../halo.graph", self.folder / "halo.graph")
        self.assert_refused([f"{MAP} -o {name}" for name in names], "this run reads it")

    def test_every_kind_of_input(self):
        self.write("nodes", "a\nb\n")
        (self.folder / "recording").mkdir()
        self.write("recording/job.0.prof", "# POINT TO POINT\n")
        self.assert_refused(
            [
                f"{MAP} --format rankfile -o job.rf --script halo.graph",
                f"{MAP} >> halo.graph",
                f"mapctl map {MACHINE} -o halo.graph < halo.graph",
                f"PBS_NODEFILE=nodes {MAP} -o nodes",
                f"{MAP} --network topology.conf -o topology.conf",
                f"{EVAL} --report job.map",
                f"{EVAL} --mapping job.json -o job.json",
                "mapctl eval real.edges --parts halo.parts -o halo.parts",
                "mapctl partition halo.graph -o halo.graph",
                "mapctl topology --topology node.xml -o node.xml",
                "mapctl convert names.csv --relabel --labels names.csv",
                "mapctl map recording -o recording/job.0.prof",
            ],
            "this run reads it",
        )

    def test_one_name_for_two_outputs(self):
        (self.folder / "dangling").symlink_to("new")
        self.write("empty", "")
        self.assert_refused(
            [
                f"{MAP} --format rankfile -o new --script ./new",
                f"{MAP} --format rankfile -o new --script dangling",
                f"{EVAL} -o job.json --report ./job.json",
                f"{EVAL} --report empty > empty",
                "mapctl convert names.csv --relabel -o new --labels new",
                "mapctl partition halo.graph --out-dir new -o new",
            ],
            "would both go to",
        )

    def test_an_export_keeps_its_files(self):
        self.shell("mapctl partition halo.graph --out-dir out")
        graph = min((self.folder / "out").glob("cluster-0.edges*"))
        self.assert_refused([f"mapctl partition {graph} --out-dir out"], "this run reads")
        parts = next((self.folder / "out").glob("parts.*"))
        self.shell(f"mapctl partition halo.graph --out-dir new -o new/{parts.name}", status=2)
        self.assertEqual((self.folder / "new" / parts.name).read_bytes(), parts.read_bytes())

    def test_an_output_that_cannot_be_written_is_refused_before_any_work(self):
        outputs = ("no/out", ".", "halo.graph/out", "new/", "/proc/out", "x" * 300)
        scripts = [f"{MAP} -o {out}" for out in outputs]
        scripts += [f"{MAP} --format rankfile -o new --script no/go", f"{EVAL} --report no/page"]
        self.assert_refused(scripts, "cannot write", status=1)

    def test_text_never_gets_an_array_s_name(self):
        for name in ("cores.npy", "CORES.NPZ"):
            done = self.shell(f"{MAP} --format list -o {name}", status=2)
            self.assertIn("not a NumPy array", done.stderr)
            self.assertNotIn(name, self.contents())

    def test_what_stays_allowed(self):
        graph = (self.folder / "halo.graph").read_text()
        self.shell("mapctl convert halo.graph -o halo.graph")
        self.assertEqual((self.folder / "halo.graph").read_text(), graph)
        self.shell(f"{EVAL} -o /dev/null --report /dev/null")
        self.shell(f"{MAP} -o new > new")
        self.shell("mapctl partition halo.graph --out-dir out -o out/mine")
        self.assertTrue((self.folder / "out/mine").read_text().startswith("mapctl-clusters"))

"""Unknown options get a suggestion only if it means the same."""

from harness import Case


class Suggestions(Case):
    def setUp(self):
        super().setUp()
        self.write("g.edges", "0 1\n1 2\n")

    def test_the_habits_of_other_partitioners(self):
        for call, saying in {
            "-k 2 -objtype=vol": "--objective volume",
            "-k 2 -objtype vol": "--objective volume",
            "8": "-k 8",
            "-ufactor=30": "--imbalance PERCENT",
            "-ptype=rb": "--method recursive",
            "-contig": "--connected",
            "-tpwgts=file": "--target-sizes",
            "-ncommon=3": "--common-nodes",
            "-seed=1": "--seed",
            "--k=2": "-k N",
            "--parts 2": "-k N",
            "-output_filename=a": "--output FILE",
        }.items():
            with self.subTest(call):
                self.refused("partition", "g.edges", *call.split(), status=2, saying=saying)
                self.assertEqual([path.name for path in self.folder.iterdir()], ["g.edges"])

    def test_a_short_option_still_takes_its_value_attached(self):
        for name in "output", "run=3", "bj":
            self.mapctl("partition", "g.edges", "-k2", f"-o{name}")
            self.assertTrue((self.folder / name).exists())

    def test_what_is_only_near_is_not_suggested(self):
        for call in [
            "partition --weighted",
            "partition --unconnected",
            "partition --input",
            "partition --directed",
            "partition -minconn",
            "partition --method spectral",
            "map --cores",
            "map --one-sided",
            "map --format xml",
            "frobnicate",
        ]:
            with self.subTest(call):
                done = self.refused(*call.split(), status=2, saying="unknown")
                self.assertNotIn("did you mean", done.stderr)

    def test_slips(self):
        for call, saying in {
            "partition --imbalence": "--imbalance",
            "partition --input_format": "--input-format",
            "partition --RELABEL": "--relabel",
            "map --oversubcsrbe": "--oversubscribe",
            "map --halo": "an option of 'partition'",
        }.items():
            self.refused(*call.split(), status=2, saying=saying)

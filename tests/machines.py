"""What the tests of machines share."""

import json

from harness import ROOT, Case

DATA = ROOT / "data/machines"


class MachineCase(Case):
    def machine(self, *words, **options):
        return json.loads(self.mapctl("topology", "--format", "json", *words, **options).stdout)

    def levels(self, *words, **options):
        """As text: each level's name, count and distance, top first."""
        levels = self.machine(*words, **options)["levels"]
        return " ".join(
            f"{level['name']}:{level['count']}@{level['distance']:g}" for level in levels
        )

    def hosts(self, *words, key="cores", **options):
        return [(host["name"], host[key]) for host in self.machine(*words, **options)["host_list"]]

    def names(self, *words, **options):
        return " ".join(name for name, _ in self.hosts(*words, **options))

    def cores(self, *words, **options):
        """Each core as (host, logical number, CPUs), in the order of a packed mapping."""
        count = self.machine(*words, **options)["cores"]
        graph = self.write("silent.graph", f"{count} 0\n" + "\n" * count)
        table = self.mapctl("map", graph, "--strategy", "packed", *words, **options).stdout
        rows = [line.split() for line in table.splitlines() if not line.startswith("#")]
        return [(row[1], int(row[2]), row[3]) for row in rows]

    def assert_reads_back(self, *words, **options):
        copy = self.write(
            "copy.yaml", self.mapctl("topology", "--format", "yaml", *words, **options).stdout
        )
        for form in ("text", "json", "yaml"):
            self.assertEqual(
                self.mapctl("topology", "--format", form, "--topology", copy).stdout,
                self.mapctl("topology", "--format", form, *words, **options).stdout,
            )
        return copy

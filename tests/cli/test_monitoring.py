"""Reading a folder of Open MPI's monitoring files."""

import gzip
import tarfile

from harness import SHARED, Case, needs_shared
from traffic import pair_up, read_metis

REAL = SHARED / "real/traffic"


def profile(two_sided="", one_sided="", ranks=4):
    members = ",".join(map(str, range(ranks)))
    return (
        f"# POINT TO POINT\n{two_sided}# OSC\n{one_sided}# COLLECTIVES\n"
        "C\t0\t1\t999 bytes\t9 msgs sent\nD\tMPI COMMUNICATOR 3 DUP FROM 0\tprocs: 1,0\n"
        f"D\tMPI_COMM_WORLD\tprocs: {members}\nO2A\t0\t999 bytes\t9 msgs sent\n"
        "A2O\t0\t999 bytes\t9 msgs sent\nA2A\t0\t999 bytes\t9 msgs sent\n"
    )


JOB = {
    "app.0.prof": profile(
        "E\t0\t0\t7 bytes\t1 msgs sent\t0,1\nE\t0\t1\t5000000000 bytes\t2 msgs sent\t0,2\n"
        "I\t0\t1\t30 bytes\t3 msgs sent\n"
    ),
    "app.1.prof": profile(
        "E\t1\t0\t4 bytes\t1 msgs sent\t0,1\n", "S\t1\t2\t60 bytes\t1 msgs sent\n"
    ),
    "app.2.prof": profile("", "S\t2\t0\t0 bytes\t1 msgs sent\nR\t2\t0\t9 bytes\t1 msgs sent\n"),
    "app.3.prof": profile(),
}
BYTES = (4, {(0, 1): 5000000034, (1, 2): 60, (0, 2): 9})


class Monitoring(Case):
    def save(self, files):
        for old in self.folder.iterdir():
            old.unlink()
        for name, content in files.items():
            if content is not None:
                self.write(name, content)

    def read(self, *options, folder="."):
        return read_metis(self.mapctl("convert", folder, "--wide", *options).stdout)

    def test_each_message_counts_once(self):
        self.save(JOB)
        self.assertEqual(self.read(), BYTES)
        self.assertEqual(self.read("--input-format", "ompi"), BYTES)
        self.assertEqual(self.read("--no-one-sided"), (4, {(0, 1): 5000000034}))
        self.assertEqual(self.read("--weight", "messages"), (4, {(0, 1): 6, (1, 2): 1, (0, 2): 2}))
        self.assertIn("pt2pt", self.mapctl("convert", ".").stderr)
        self.refused("convert", ".", "--weight", "time", saying="'time'", status=2)

    def test_files_as_people_keep_them(self):
        for files in (
            {name + ".gz": gzip.compress(text.encode()) for name, text in JOB.items()},
            {name: "\ufeff" + text.replace("\n", "\r\n\r\n") for name, text in JOB.items()},
            {name.upper(): text.replace("\t", "  ").lower() for name, text in JOB.items()},
            {"run.2." + name: text for name, text in JOB.items()},
            JOB | {"notes.txt": "x", "._app.0.prof": "x", "gmon.prof": "x", "7.prof": "x"},
        ):
            self.save(files)
            self.assertEqual(self.read(), BYTES)

    def test_refusals(self):
        whole = JOB["app.1.prof"]
        for change, saying in [
            ({"app.1.prof": None}, "rank 1 is missing"),
            ({"app.3.prof": None}, "rank 3 is missing"),
            ({"app.4.prof": profile()}, "4 ranks, but there are 5 files"),
            ({"app.2000000000.prof": ""}, "rank 4 is missing"),
            ({"old.0.prof": profile()}, "app.0.prof and old.0.prof"),
            ({"app.3.prof": None, "old.3.prof": profile()}, "not from one run"),
            ({"app.1.prof": ""}, "cut short"),
            ({"app.1.prof": whole[: whole.index("# OSC")]}, "cut short"),
            ({"app.1.prof": whole[: whole.index("bytes")]}, "app.1.prof:2:"),
            ({"app.1.prof": whole.replace("4 bytes", "-4 bytes")}, "app.1.prof:2:"),
            ({"app.1.prof": whole.replace("E\t1\t0", "E\t1\t9")}, "rank 9 is missing"),
            ({"app.1.prof": whole.replace("E\t1", "X\t1")}, "'X'"),
            ({"app.3.prof": whole}, "rank 1 in the file of rank 3"),
            (dict.fromkeys(JOB), "no monitoring files"),
        ]:
            with self.subTest(saying):
                self.save(JOB | change)
                self.refused("convert", ".", saying=saying)

    def test_one_file_is_not_a_job(self):
        self.save(JOB)
        self.refused("convert", "app.0.prof", saying="folder")
        self.refused("convert", "app.0.prof", "--input-format", "ompi", saying="folder")
        self.refused("convert", "--input-format", "ompi", stdin=profile(), saying="folder")

    @needs_shared
    def test_both_levels_of_monitoring_agree(self):
        for folder in REAL / "melt8-enable1", REAL / "melt8-enable2":
            self.assertEqual(sum(self.read(folder=folder)[1].values()), 184201171)

    @needs_shared
    def test_real_jobs_against_a_recount(self):
        for name in "hpcc-64", "lammps-peptide-pppm-64":
            with tarfile.open(REAL / f"{name}.tar.gz") as archive:
                members = [member for member in archive if member.isfile()]
                files = {m.name.split("/")[-1]: archive.extractfile(m).read() for m in members}
            self.save(files)
            lines = [line.split() for text in files.values() for line in text.splitlines()]
            sends = [map(int, line[1:4]) for line in lines if line[0] in (b"E", b"I", b"S", b"R")]
            self.assertEqual(self.read(), (64, pair_up(sends)))

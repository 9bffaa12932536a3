"""The recorder's files, what a recorded graph keeps, and the grids found in it."""

import gzip
import shlex

from harness import ROOT, Case
from traffic import pair_up, read_comments, read_metis

REPORTS = (ROOT / "tests/samples/version-1.ranks").read_text()
RECORDED = (ROOT / "tests/samples/recorded-1.graph").read_text()


def report(rank, size, *lines):
    return "\n".join([f"mapctl-rank 1 {rank} {size}", *lines, "end\n"])


def finished(rank, size, *lines):
    return report(rank, size, "nanoseconds 1000 10", *lines)


class Reports(Case):
    def job(self, *texts):
        (self.folder / "job").mkdir(exist_ok=True)
        for host, text in enumerate(texts):
            self.write(f"job/n{host}.ranks", text)
        return "job"

    def test_samples(self):
        done = self.mapctl("convert", self.job(REPORTS))
        self.assertEqual(done.stdout, RECORDED)
        self.assertIn("1728 bytes were measured and 104 (6%) modelled", done.stderr)
        self.assertIn("9 bytes to or from processes outside", done.stderr)
        self.assertEqual(self.mapctl("convert", stdin=RECORDED).stdout, RECORDED)

    def test_one_file_as_it_is_saved(self):
        for content in REPORTS.replace("\n", "\r\n\r\n"), gzip.compress(REPORTS.encode()):
            self.assertEqual(self.mapctl("convert", self.write("all", content)).stdout, RECORDED)

    def test_what_is_counted(self):
        for options, pairs in [
            (["--weight", "messages"], {(0, 1): 16, (0, 2): 3, (1, 2): 2}),
            (["--no-one-sided"], {(0, 1): 1058, (0, 2): 24, (1, 2): 50}),
        ]:
            text = self.mapctl("convert", self.job(REPORTS), *options).stdout
            self.assertEqual(read_metis(text), (3, pairs))
            self.assertEqual(self.mapctl("convert", stdin=text).stdout, text)

    def test_a_reduction_flows_to_its_root(self):
        lines = "group 0 3 1", "collective reduce 2 8 1"
        job = self.job(finished(0, 3, *lines) + finished(1, 3), finished(2, 3))
        sends = read_comments(self.mapctl("convert", job).stdout)[1]
        self.assertEqual(sends, {(0, 2): (8, 1), (1, 2): (8, 1)})

    def test_a_huge_alltoall_is_left_out(self):
        first = finished(0, 3000, "to message 1 5 1", "group 0 3000 1", "collective alltoall 0 2 1")
        job = self.job(first, "".join(finished(rank, 3000) for rank in range(1, 3000)))
        done = self.mapctl("convert", job)
        self.assertEqual(read_metis(done.stdout), (3000, {(0, 1): 5}))
        self.assertIn(f"{2 * 3000 * 2999} bytes of MPI_Alltoall", done.stderr)

    def test_refusals(self):
        began = report(0, 2, "began 0")
        for text, saying in [
            ("", "no rank has reported"),
            (began, "none of the 2 ranks reached MPI_Finalize"),
            (began + finished(0, 2), "rank 1 is missing"),
            (began + finished(0, 2) * 2 + finished(1, 2), "rank 0 is there too often"),
            (began + finished(0, 2) + finished(1, 2) + began, "2 of 4 ranks reported"),
            (began + report(1, 2, "aborted -3"), "rank 1 called MPI_Abort with code -3"),
            (began + report(1, 2, "failed 12"), "rank 1 had no memory"),
            (finished(0, 1)[:-4], "cut short"),
            (finished(0, 100000000), "rank 1 is missing"),
            (finished(0, 2, "to message 2 1 1"), "the rank"),
            (finished(0, 2, "to barrier 1 1 1"), "no kind of traffic"),
            (finished(0, 2, "group 1 2 1"), "ranks that the job has not"),
            (finished(0, 2, "collective reduce 0 1 1"), "no group"),
            (finished(0, 2, *[f"to message 1 {2**62} 1"] * 2), "2^63"),
            ("mapctl-rank 2 0 1\nend\n", "version 2"),
        ]:
            with self.subTest(saying):
                self.refused("convert", self.job(text), saying=saying)

    def test_record_tells_why_a_job_failed(self):
        self.write("made", report(0, 2, "aborted 5"))
        job = ["sh", "-c", 'cp made "$MAPCTL_RECORD_FOLDER/n.ranks"; exit 5']
        saying = "status 5", "rank 0 called MPI_Abort"
        self.refused("record", "-o", "t.graph", "--", *job, saying=saying, status=5)

    def test_record_warns_of_a_format_without_comments(self):
        job = ["sh", "-c", 'cp "$0" "$MAPCTL_RECORD_FOLDER/n.ranks"', self.write("made", REPORTS)]
        self.assertIn("no comments", self.mapctl("record", "-o", "t.grf", "--", *job).stderr)
        self.assertEqual(read_metis(self.mapctl("convert", "t.grf").stdout), read_metis(RECORDED))

    def test_monitoring_has_no_window(self):
        words = "record -o t.graph --method monitoring --skip 1 -- true".split()
        self.refused(*words, saying="--skip", status=2)

    def test_reorder_becomes_the_launch(self):
        done = self.mapctl("reorder", "--", "sh", "-c", "cat; exit 3", stdin="in", status=3)
        self.assertEqual((done.stdout, done.stderr), ("in", ""))
        self.refused("reorder", "--", "./mpirum", saying="mpirum", status=127)


class Comments(Case):
    def test_they_pass_through_each_format_that_has_them(self):
        for suffix in "edges", "mat", "mtx", "graph":
            self.mapctl("convert", "-o", f"t.{suffix}", stdin=RECORDED)
            text = (self.folder / f"t.{suffix}").read_text()
            self.write(f"t.{suffix}", "\ufeff" + text.replace("\n", "\r\n"))
            self.assertEqual(self.mapctl("convert", f"t.{suffix}").stdout, RECORDED)

    def test_they_go_when_the_weights_change(self):
        done = self.mapctl("convert", stdin=RECORDED.replace("1058", "1059"))
        self.assertIn("has changed since it was recorded", done.stderr)
        self.assertNotIn("%", done.stdout)
        for options in ["--unweighted"], ["--factor", 2]:
            self.assertNotIn("%", self.mapctl("convert", *options, stdin=RECORDED).stdout)

    def test_refusals(self):
        for old, new, saying in [
            ("recorded 1", "recorded 2", "version 2"),
            ("% end\n", "", "lack their end"),
            ("seconds 2", "seconds -2", "negative"),
            ("0 4 1", "0 4", "the number of messages"),
        ]:
            self.refused("convert", stdin=RECORDED.replace(old, new), saying=saying)


class Grids(Case):
    def stencil(self, words):
        return read_metis(self.mapctl("pattern", "stencil", *words.split()).stdout)

    def suggestion(self, ranks, pairs, kind="message"):
        lines = [[] for _ in range(ranks)]
        for (a, b), weight in pairs.items():
            lines[a].append(f"to {kind} {b} {weight} 1")
        self.write("job.ranks", "".join(finished(r, ranks, *lines[r]) for r in range(ranks)))
        said = self.mapctl("convert", "job.ranks").stderr
        command = said.partition("  mapctl pattern stencil ")[2]
        return shlex.join(command.split()), said

    def test_a_stencil_comes_back_exactly(self):
        for words in [
            "--dims 7 --periodic --bytes 12",
            "--dims 4x4 --periodic",
            "--dims 3x5x2 --domain 30x35x26 --bytes 8",
            "--dims 2x6x3 --domain 64x60x120 --periodic --halo 2",
            "--dims 4x3x5 --domain 40x36x70 --corners --bytes 8 --periodic-dims 0,2",
            "--dims 3x4x3x4 --domain 12x32x12x16 --periodic --bytes 192",
            "--dims 20x3x25 --periodic-dims 2 --bytes 3",
        ]:
            with self.subTest(words):
                found, said = self.suggestion(*self.stencil(words))
                self.assertIn("100%", said.splitlines()[-2])
                self.assertEqual(found.split()[:2], words.split()[:2])
                self.assertEqual(self.stencil(found), self.stencil(words))

    def test_uneven_boxes_and_other_traffic(self):
        ranks, pairs = self.stencil("--dims 5x6 --domain 103x200 --bytes 80")
        extra = pair_up((0, rank, 100) for rank in range(ranks))
        found, _ = self.suggestion(ranks, extra | pairs)
        self.assertIn("--dims 5x6 ", found)

    def test_no_grid(self):
        for kind in "alltoall", "gather":
            graph = read_metis(self.mapctl("pattern", kind, "--ranks", 12, "--bytes", 8).stdout)
            self.assertEqual(self.suggestion(*graph)[0], "")
        self.assertEqual(self.suggestion(*self.stencil("--dims 2x2x2"), kind="model")[0], "")

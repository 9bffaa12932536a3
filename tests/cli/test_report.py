"""The HTML pages of eval --report."""

import os
import random
import re
from html import unescape
from html.parser import HTMLParser

from harness import Case, needs

HOSTILE = "<img/src=x/onerror=document.title=1>&amp'"


def texts(markup):
    return [unescape(text.strip()) for text in re.split(r"<[^>]*>", markup) if text.strip()]


class Page(HTMLParser):
    """The tags in order, the shade of each drawn cell of each heat map, and the text: all of it, by
    table row, by host, and by headline figure."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.words, self.maps, self.outlines = [], [], [], []
        self.feed(source)
        self.text = " ".join(" ".join(self.words).split())
        self.rows = [texts(row) for row in re.findall(r"(?s)<tr>(.*?)</tr>", source)]
        self.hosts = {
            texts(head)[0]: [int(rank) for rank in texts(body)]
            for head, body in re.findall(r"(?s)class=host>(.*?)</header>(.*?)</section>", source)
        }
        tiles = re.search(r'(?s)class="?tiles"?>(.*?)<h2>', source)[1].split("</div>")
        self.tiles = {words[0]: words[1:] for words in map(texts, tiles) if words}
        self.links = [
            [float(height) for height in re.findall(r"height:([\d.]+)%", chart)]
            for chart in re.findall(r"class=links>(.*?)</div>", source)
        ]

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if tag == "svg":
            self.maps.append({})
            self.outlines.append([])
        elif tag == "path" and attributes["class"] == "blocks":
            self.outlines[-1].append(float(attributes["d"][1:].split()[0]))
        elif tag == "path" and attributes["class"] != "grid":
            for x, y, run in re.findall(r"M(\d+) (\d+)\.5h(\d+)", attributes["d"]):
                for column in range(int(x), int(x) + int(run)):
                    self.maps[-1][int(y), column] = int(attributes["class"][1:])

    def handle_data(self, data):
        if self.tags and self.tags[-1][0] != "style":
            self.words.append(data)

    def named(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def symmetric(cells):
    return cells | {(x, y): shade for (y, x), shade in cells.items()}


class Report(Case):
    def report(self, *words):
        self.mapctl("eval", *words, "--report", "page.html")
        source = (self.folder / "page.html").read_text()
        self.assertLess(len(source.encode()), 2_000_000)
        self.assertNotRegex(source, r"\bnan\b|\binf\b|url\(|@import|://")
        return Page(source)

    def small(self):
        graph = self.write("g.edges", "0 2 9000\n1 3 9000\n2 3 1\n0 1 1\n")
        mapping = self.write("m", "0\n2\n1\n3\n").name
        return graph.name, "--mapping", mapping, "--mapping-format", "list"

    def test_a_mapping(self):
        page = self.report(*self.small(), "--hierarchy", "2:2", "--hosts", "a,b")
        before = symmetric({(0, 2): 5, (1, 3): 5, (0, 1): 0, (2, 3): 0})
        after = symmetric({(0, 1): 5, (2, 3): 5, (0, 2): 0, (1, 3): 0})
        self.assertEqual(page.maps, [before, after])
        self.assertEqual(page.outlines, [[0, 2], [0, 2]])
        self.assertEqual(page.tiles["Busiest host"], ["-99.9%", "from 18 k to 2"])
        self.assertEqual(page.hosts, {"a": [0, 2], "b": [1, 3]})
        rows = {row[0]: row[1:] for row in page.rows}
        self.assertEqual(rows["Leaves its host"][1:], ["<0.1%", ">99.9%", "<0.1%"])
        self.assertEqual(rows["0"], ["a", "core 0", "1", "b", "core 0", "host", "1"])
        self.assertEqual(rows["2"], ["a", "core 1", "3", "b", "core 1", "host", "1"])
        self.assertEqual(page.links, [[100] * 4, [0.01] * 4])

    def test_seconds_and_bytes_carry_their_units(self):
        page = self.report(*self.small(), "--hierarchy", "2:2", "--bandwidth", "1M")
        self.assertRegex(page.tiles["Predicted time"][1], r"^from [\d.]+ ms to [\d.]+ us$")
        self.assertEqual(page.tiles["Busiest host"][1], "from 18 kB to 2 B")

    def test_one_host_and_one_core(self):
        page = self.report(*self.small(), "--topology", "package:2 core:2 pu:1")
        self.assertIn("still leave their package", page.text)
        self.assertEqual(page.outlines, [[0, 2], [0, 2]])
        page = self.report(*self.small(), "--topology", "package:2 l3:2 core:2 pu:1", "--nodes", 2)
        self.assertIn("still leave their l3", page.text)
        self.assertEqual(page.outlines, [[0, 2], [0, 2]])
        self.write("m", "0\n0\n0\n0\n")
        page = self.report(
            "g.edges",
            "--mapping",
            "m",
            "--mapping-format",
            "list",
            "--topology",
            "core:1 pu:1",
            "--oversubscribe",
        )
        self.assertEqual(page.hosts, {"localhost": [0, 1, 2, 3]})

    def test_a_partition(self):
        page = self.report(self.small()[0], "--parts", self.write("p", "1\n0\n1\n1\n"))
        self.assertEqual(page.maps[1], symmetric({(0, 1): 0, (0, 3): 5, (1, 2): 5, (2, 3): 0}))
        self.assertEqual(page.outlines[:2], [[], [0, 1]])
        small, large = (float(column["height"]) for column in page.named("rect"))
        self.assertAlmostEqual(large / small, 3, places=2)

    def test_size_at_100000_ranks(self):
        rng, n = random.Random(1), 100_000
        pairs = (f"{v} {rng.randrange(n)} {10 ** rng.randrange(7)}\n" for v in range(n))
        graph = self.write("g.edges", "".join(pairs))
        cores = self.write("m", "".join(f"{core}\n" for core in rng.sample(range(n), n)))
        page = self.report(
            graph, "--mapping", cores, "--mapping-format", "list", "--hierarchy", "2500:40"
        )
        self.assertEqual([len(outlines) for outlines in page.outlines], [0, 0, 12, 12])
        self.assertIn("busiest 36 of 2500 hosts", page.text)
        parts = self.write("p", "".join(f"{rng.randrange(5000)}\n" for _ in range(n)))
        self.assertIn("stands for 40 clusters", self.report(graph, "--parts", parts).text)

    def hostile(self):
        name = HOSTILE.replace("/", " ")
        graph = self.write(f"{name}.edges", f"{HOSTILE} z 5\ny z 1\n")
        mapping = self.write(name, "0\n1\n2\n")
        return self.report(
            graph.name, "--mapping", mapping.name, "--mapping-format", "list", "--hierarchy", "2:2"
        )

    def assert_inert(self, page):
        self.assertIn(HOSTILE, page.text)
        self.assertIn(f"After: {HOSTILE.replace('/', ' ')}", page.text)
        self.assertEqual(page.named("img") + page.named("script") + page.named("link"), [])

    def test_names_stay_text(self):
        self.assert_inert(self.hostile())

    def browse(self, *flags):
        quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
        return self.execute(
            "chromium",
            "--headless",
            "--no-first-run",
            *(f"--disable-{feature}" for feature in quiet),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            f"--user-data-dir={self.folder / 'profile'}",
            *flags,
            (self.folder / "page.html").as_uri(),
        )

    @needs("chromium")
    def test_in_a_browser(self):
        written = self.hostile()
        loaded = Page(self.browse("--dump-dom").stdout)
        self.assert_inert(loaded)
        self.assertEqual(loaded.maps, written.maps)
        self.assertEqual(len(loaded.maps), 2)

"""Traces of PyTorch's profiler as NCCL leaves them. tests/programs has real ones of gloo."""

import gzip
import json
from collections import Counter

from harness import SHARED, Case, needs_shared
from traffic import pair_up, read_metis


def comms(name, items, members, dtype="Float", **more):
    args = {"Collective name": name, "In msg nelems": items, "dtype": dtype}
    args |= {"Group size": len(members), "Process Group Ranks": str(members)}
    args |= {key.replace("_", " "): value for key, value in more.items()}
    return {"ph": "X", "cat": "cpu_op", "name": "record_param_comms", "ts": 1.5, "args": args}


def trace(rank, size, events, **info):
    info |= {"backend": "nccl", "rank": rank, "world_size": size}
    other = {"name": 'a "quoted" ]} \\', "args": {"list": [[], {}]}}
    return json.dumps(
        {"schemaVersion": 1, "traceEvents": [other, *events], "distributedInfo": info}
    )


class Traces(Case):
    def job(self, size, events_of, **info):
        for rank in range(size):
            self.write(f"rank{rank}.json", trace(rank, size, events_of(rank), **info))
        return self.mapctl("convert", ".")

    def pairs(self, size, events_of, **info):
        return read_metis(self.job(size, events_of, **info).stdout)[1]

    def test_groups_give_the_training_pattern(self):
        def events(rank):
            tensor = [rank // 3 * 3 + i for i in range(3)]
            call = comms("allreduce", 1000, tensor, "Byte")
            kernel = call | {"cat": "kernel", "name": "ncclKernel_AllReduce"}
            return [
                call,
                kernel,
                comms("wait", 0, []),
                comms("allreduce", 50, [rank % 3, rank % 3 + 3]),
            ]

        words = "pattern training --tensor 3 --data 2 --tensor-bytes 1000 --data-bytes 200"
        self.assertEqual(self.pairs(6, events), read_metis(self.mapctl(*words.split()).stdout)[1])

    def test_each_call(self):
        group, ring = [3, 0, 2], [(3, 0), (0, 2), (2, 3)]
        for name, more, sends in [
            ("_allgather_base", {}, [(a, b, 24) for a, b in ring]),
            ("_reduce_scatter_base", {}, [(a, b, 8) for a, b in ring]),
            ("broadcast", {"Rank": 1}, [(0, 2, 12), (2, 3, 12)]),
            ("reduce", {"Rank": 1}, [(2, 3, 12), (3, 0, 12)]),
            ("gather", {"Rank": 2}, [(3, 2, 12), (0, 2, 12)]),
            ("scatter", {"Rank": 0, "Out_msg_nelems": 5}, [(3, 0, 5), (3, 2, 5)]),
            ("all_to_all", {"In_split_size": "[]"}, [(a, b, 8) for a, b in ring]),
            ("all_to_allv", {"In_split_size": "[1, 0, 2]"}, [(0, 3, 4), (0, 2, 8), (2, 3, 12)]),
            ("send", {"Dst_Rank": 2}, [(3, 2, 12), (0, 2, 12)]),
            ("recv", {"Src_Rank": 2}, []),
        ]:
            with self.subTest(name):
                events = [comms(name, 12, group, "BFloat16", **more)]
                found = self.pairs(4, lambda rank, events=events: events * (rank in group))
                self.assertEqual(found, pair_up((a, b, 2 * items) for a, b, items in sends))

    def test_a_list_of_ranks_that_was_cut_off(self):
        cut = {"Process_Group_Ranks": "[1, ...]", "Process_Group_Name": "7"}
        config = [{"pg_name": "7", "pg_size": 2, "ranks": [1, 3]}]
        for more, info in (
            ({}, {"pg_config": config}),
            ({"Global_rank_start": 1, "Global_rank_stride": 2}, {}),
        ):
            events = [comms("all_gather", 1, [1, 3], **cut, **more)]
            found = self.pairs(4, lambda rank, events=events: events * (rank % 2), **info)
            self.assertEqual(found, {(1, 3): 8})
        self.write("rank1.json", trace(1, 4, [comms("all_gather", 1, [1, 3], **cut)]))
        self.refused("convert", ".", saying="lacks its group")

    def test_cycles_add_up_and_other_json_is_passed_over(self):
        events = [comms("all_gather", 1, [0, 1])]
        self.write("config.json", '{"layers": [1, 2], "name": "x"}')
        self.write("later0.json.gz", gzip.compress(trace(0, 2, events).encode()))
        self.write("later1.json", trace(1, 2, events))
        done = self.job(2, lambda _: events)
        self.assertEqual(read_metis(done.stdout)[1], {(0, 1): 16})
        self.assertIn("2 traces of each rank", done.stderr)
        (self.folder / "later1.json").unlink()
        self.refused("convert", ".", saying="more traces than others")

    def test_refusals(self):
        self.write("a.json", trace(0, 2, []))
        for text, saying in [
            (trace(0, 2, []), "rank 1 is missing"),
            (trace(1, 3, []), "another trace's had 2"),
            (trace(1, 2, [])[:-30], "cut short"),
            (trace(2, 2, []), "no valid rank"),
            ('{"traceEvents": []}', "no valid rank"),
            (trace(1, 2, [comms("shuffle", 1, [0, 1])]), "'shuffle' is unknown"),
            (trace(1, 2, [comms("allreduce", 1, [0, 1], "Odd")]), "'Odd' is unknown"),
            (trace(1, 2, [comms("send", 1, [0, 1])]), "lacks its root or receiver"),
        ]:
            with self.subTest(saying):
                self.write("b.json", text)
                self.refused("convert", ".", saying=saying)

    @needs_shared
    def test_a_real_trace(self):
        path = SHARED / "real/training/pytorch-ddp-rank0.trace.json.gz"
        for given in path, path.parent:
            self.refused("convert", given, saying="rank 1 is missing")
        whole = json.loads(gzip.decompress(path.read_bytes()))
        for rank in 0, 1:
            whole["distributedInfo"]["rank"] = rank
            self.write(f"{rank}.json", json.dumps(whole, indent=1))
        sizes = Counter()
        for event in whole["traceEvents"]:
            if event["cat"] == "kernel":
                args = event["args"]
                item = {"Float": 4, "Long": 8}[args["dtype"]]
                sizes[args["Collective name"]] += item * args["In msg nelems"]
        expected = {(0, 1): 2 * sizes["allreduce"] + sizes["broadcast"]}
        self.assertEqual(read_metis(self.mapctl("convert", ".").stdout), (2, expected))

"""Makes calls of known size on three ranks, and traces them into a folder for each way to trace."""

import os

import torch
import torch.distributed as dist
from torch.profiler import profile

rank = int(os.environ["RANK"])
dist.init_process_group("gloo", f"file://{os.getcwd()}/store", rank=rank, world_size=3)


def calls():
    dist.all_reduce(torch.ones(30, 10, dtype=torch.float64))
    dist.broadcast(torch.ones(7, dtype=torch.int64), src=1)
    dist.reduce(torch.ones(9), dst=2)
    dist.all_gather_into_tensor(torch.ones(33, dtype=torch.half), torch.ones(11, dtype=torch.half))
    dist.all_to_all_single(
        torch.ones(3 * (rank + 1), 5), torch.ones(6, 5), [rank + 1] * 3, [1, 2, 3]
    )
    dist.gather(torch.ones(13), [torch.ones(13)] * 3 if rank == 1 else None, dst=1)
    dist.scatter(torch.ones(17), [torch.ones(17)] * 3 if rank == 0 else None, src=0)
    if rank == 0:
        dist.send(torch.ones(1000, dtype=torch.uint8), 2)
    if rank == 2:
        dist.recv(torch.ones(1000, dtype=torch.uint8), 0)
    dist.barrier()


def trace(folder, run, shapes=True):
    with profile(record_shapes=shapes) as profiler:
        run()
    profiler.export_chrome_trace(f"{folder}/{rank}.json")


model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(29, 30))
trace("ddp", lambda: model(torch.ones(4, 29)).sum().backward())
trace("calls", calls)
trace("no-shapes", calls, shapes=False)
dist.new_group([0, 1])
trace("groups", calls)
dist.destroy_process_group()

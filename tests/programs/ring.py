"""The traffic of ring.F90, through mpi4py."""

from array import array

from mpi4py import MPI

comm = MPI.COMM_WORLD.Create_cart([4], [True], reorder=True)
previous, following = comm.Shift(0, 1)
out, received = array("i", [comm.rank] * 1000), array("i", [0] * 1000)
comm.Sendrecv(out[: 100 * (comm.rank + 1)], following, recvbuf=received, source=previous)
request = comm.Send_init([out, 50, MPI.INT], following)
for _ in range(3):
    request.Start()
    comm.Recv(received, previous)
    request.Wait()
assert received[49] == previous
comm.Alltoallv(MPI.IN_PLACE, [out, [7] * 4, [0, 7, 14, 21], MPI.INT])
assert list(out[:28:7]) == [0, 1, 2, 3]

! Rank r sends the next one 100 (r + 1) integers, then 3 times 50 by a persistent request. Last, all
! exchange 7 in place. BINDING is 77 for mpif.h, 90 for `use mpi` and 2008 for `use mpi_f08`.
program ring
#if BINDING == 2008
    use mpi_f08
    implicit none
    type(MPI_Comm) :: comm
    type(MPI_Request) :: request
#else
#if BINDING == 90
    use mpi
    implicit none
#else
    implicit none
    include 'mpif.h'
#endif
    integer :: comm, request
#endif
    integer :: rank, next, previous, round, error, out(1000), in(1000), counts(4), offsets(4)

    call MPI_Init(error)
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [4], [.true.], .true., comm, error)
    call MPI_Comm_rank(comm, rank, error)
    call MPI_Cart_shift(comm, 0, 1, previous, next, error)
    out = rank
    call MPI_Sendrecv(out, 100 * (rank + 1), MPI_INTEGER, next, 0, in, 1000, MPI_INTEGER, &
                      previous, 0, comm, MPI_STATUS_IGNORE, error)
    call MPI_Send_init(out, 50, MPI_INTEGER, next, 0, comm, request, error)
    do round = 1, 3
        call MPI_Start(request, error)
        call MPI_Recv(in, 50, MPI_INTEGER, previous, 0, comm, MPI_STATUS_IGNORE, error)
        call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    end do
    if (in(50) /= previous) error stop
    counts = 7
    offsets = [0, 7, 14, 21]
    call MPI_Alltoallv(MPI_IN_PLACE, counts, offsets, MPI_INTEGER, in, counts, offsets, &
                       MPI_INTEGER, comm, error)
    call MPI_Finalize(error)
end program

/* The shapes of the functions in wrappers.c, by the file that defines them. */
#ifndef MAPCTL_MPI_PRELOAD_SHAPES_H
#define MAPCTL_MPI_PRELOAD_SHAPES_H

#include "mpi/preload/call.h"

/* lifetime.c */
extern const struct shape init_shape, session_init_shape, finalize_shape, abort_shape,
    pcontrol_shape;

/* peers.c */
extern const struct shape comm_free_shape, win_free_shape;

/* messages.c */
extern const struct shape send_shape, sendrecv_shape, sendrecv_replace_shape, psend_shape,
    recv_shape, start_shape, startall_shape, request_free_shape, put_shape, get_shape,
    get_accumulate_shape, fetch_and_op_shape, compare_and_swap_shape;

/* collectives.c */
extern const struct shape barrier_shape, bcast_shape, reduce_shape, allreduce_shape, scan_shape,
    gather_shape, gatherv_shape, scatter_shape, scatterv_shape, allgather_shape, allgatherv_shape,
    alltoall_shape, alltoallv_shape, alltoallw_shape, reduce_scatter_shape,
    reduce_scatter_block_shape, neighbor_shape, neighbor_allgatherv_shape, neighbor_alltoallv_shape,
    neighbor_alltoallw_shape;

/* reorder.c */
extern const struct shape cart_create_shape, graph_create_shape, dist_graph_create_shape,
    dist_graph_create_adjacent_shape;

#endif

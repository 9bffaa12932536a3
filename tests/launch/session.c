/* Pairs of ranks swap 36 bytes in a session. With any argument, MPI_Init is called after it. */
#include <mpi.h>

int main(int count, char **words) {
#ifdef MPI_SESSION_NULL
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int rank, data[9] = {0};
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    if (count > 1) MPI_Init(&count, &words);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "pairs", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Sendrecv_replace(data, 9, MPI_INT, rank ^ 1, 0, rank ^ 1, 0, comm, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    if (count > 1) MPI_Finalize();
    MPI_Session_finalize(&session);
#endif
    (void)count;
    (void)words;
    return 0;
}

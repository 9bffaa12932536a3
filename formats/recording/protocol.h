/* What the commands and the library that they preload into an MPI job agree on. */
#ifndef MAPCTL_FORMATS_RECORDING_PROTOCOL_H
#define MAPCTL_FORMATS_RECORDING_PROTOCOL_H

#define PRELOAD_LIBRARY "libmapctl-mpi.so"

/* The folder in which ranks record, and the part of the run: "FROM,UNTIL", in milliseconds. */
#define RECORD_FOLDER_VARIABLE "MAPCTL_RECORD_FOLDER"
#define RECORD_WINDOW_VARIABLE "MAPCTL_RECORD_WINDOW"
/* If set, Open MPI's monitoring is on only for ranks that the library does not reach. */
#define RECORD_FALLBACK_VARIABLE "MAPCTL_RECORD_FALLBACK"
#define MONITORING_VARIABLE "OMPI_MCA_pml_monitoring_enable"
/* "quiet", or anything else to have the gain printed. */
#define REORDER_VARIABLE "MAPCTL_REORDER"

/* The ranks of a host append reports to one file, HOST.ranks. mapctl-record(1) has their lines. */
#define REPORT_SUFFIX ".ranks"
#define REPORT_OPENING "mapctl-rank"
enum { REPORT_VERSION = 1 };

/* What a rank counts. Those before TRAFFIC_BARRIER are kept by pair, the others by group. */
enum traffic {
    TRAFFIC_MESSAGE,
    TRAFFIC_ONE_SIDED,
    TRAFFIC_VECTOR, /* of a collective that names its pairs */
    TRAFFIC_MODEL,  /* of another collective, whose usual route a rank can tell by itself */
    TRAFFIC_BARRIER,
    TRAFFIC_BROADCAST,
    TRAFFIC_REDUCE,
    TRAFFIC_ALLREDUCE,
    TRAFFIC_ALLTOALL,
    TRAFFIC_KINDS,
};

/* Those of the groups are the names of patterns. */
static inline const char *traffic_name(enum traffic traffic) {
    static const char *const names[TRAFFIC_KINDS] = {"message", "one-sided", "vector",
                                                     "model",   "barrier",   "broadcast",
                                                     "reduce",  "allreduce", "alltoall"};
    return names[traffic];
}

#endif

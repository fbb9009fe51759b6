// Linked into an application, prints the percentage of the time after MPI_Pcontrol that its ranks spent in MPI calls.
#include <mpi.h>
#include <stdio.h>

static double began, inside;

#define TIMED(call) \
    double start = PMPI_Wtime(); \
    int code = call; \
    inside += PMPI_Wtime() - start; \
    return code

int MPI_Irecv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request) {
    TIMED(PMPI_Irecv(data, count, type, peer, tag, comm, request));
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request) {
    TIMED(PMPI_Isend(data, count, type, peer, tag, comm, request));
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses) {
    TIMED(PMPI_Waitall(count, requests, statuses));
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    TIMED(PMPI_Allreduce(in, out, count, type, op, comm));
}

int MPI_Allgatherv(const void *in, int count, MPI_Datatype in_type, void *out, const int counts[], const int offsets[],
                   MPI_Datatype out_type, MPI_Comm comm) {
    TIMED(PMPI_Allgatherv(in, count, in_type, out, counts, offsets, out_type, comm));
}

int MPI_Pcontrol(const int level, ...) {
    (void) level;
    began = PMPI_Wtime();
    inside = 0;
    return MPI_SUCCESS;
}

int MPI_Finalize(void) {
    int rank, size;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    double mine = inside / (PMPI_Wtime() - began), sum;
    PMPI_Reduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%.0f\n", 100 * sum / size);
    return PMPI_Finalize();
}

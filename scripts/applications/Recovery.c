// Recovery.java for Open MPI 5.

#include <mpi.h>

#include <mpi-ext.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool sum_ones(MPI_Comm comm) {
  double one = 1, sum;
  return MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, comm) == MPI_SUCCESS;
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  int rank, size, own = getpid();
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  int processes[size];
  MPI_Allgather(&own, 1, MPI_INT, processes, 1, MPI_INT, comm);
  while (size > 2) {
    double kill_at = MPI_Wtime() + 1;
    bool killed = false;
    while (sum_ones(comm)) {
      if (rank == 0 && !killed && MPI_Wtime() >= kill_at) {
        kill_at = MPI_Wtime();
        killed = kill(processes[size - 1], SIGKILL) == 0;
      }
    }
    MPIX_Comm_revoke(comm);
    MPIX_Comm_shrink(comm, &comm);
    if (!sum_ones(comm)) {
      MPI_Abort(comm, 1);
    }
    MPI_Comm_size(comm, &size);
    if (rank == 0) {
      printf("%d %.1f\n", size, (MPI_Wtime() - kill_at) * 1e3);
      fflush(stdout);
    }
  }
  MPI_Finalize();
}

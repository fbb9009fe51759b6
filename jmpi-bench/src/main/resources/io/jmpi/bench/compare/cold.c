/* The cold rows of jmpi bench compare: a solver's steps with the arithmetic left out, timed from a job's first message.
 * A job measures one row. ColdSteps.java has the same step: change both or neither. */
#include "timed.h"

enum { HALO = 64 };

static void step(void) {
  double mine = tick, sum;
  halo(HALO);
  MPI_Allreduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  require(sum == mine * size, "wrong data");
}

int main(int argc, char **argv) {
  int steps;
  start(argc, argv);
  if (row_count == 1 && sscanf(rows[0], "cold-%d-steps", &steps) == 1) {
    MPI_Barrier(WORLD); /* or a peer's slower start would count */
    double begun = MPI_Wtime();
    for (; tick <= steps; tick++) step();
    double micros = (MPI_Wtime() - begun) / steps * 1e6;
    if (rank == 0) printf("%s\t%.6f\tus\n", rows[0], micros);
  }
  MPI_Finalize();
  return 0;
}

/* The usual rows of jmpi bench compare. Yardstick.java has the same kernels: change both or neither. */
#include "timed.h"

enum { WINDOW = 64 };
static volatile double sink;

static void pingpong(int n) {
  for (int sender = 0; sender < 2; sender++) {
    if (rank == sender) {
      produce(out, n);
      MPI_Send(out, n, MPI_DOUBLE, 1 - rank, 0, WORLD);
    } else if (rank < 2) {
      MPI_Recv(in, n, MPI_DOUBLE, sender, 0, WORLD, MPI_STATUS_IGNORE);
      consume(n, tick);
    }
  }
}

static void burst(int n) {
  MPI_Request r[WINDOW];
  if (rank > 1) return;
  if (rank == 0) produce(out, WINDOW * n);
  for (int i = 0; i < WINDOW; i++) {
    if (rank == 0) MPI_Isend(out + i * n, n, MPI_DOUBLE, 1, 1, WORLD, &r[i]);
    else MPI_Irecv(in + i * n, n, MPI_DOUBLE, 0, 1, WORLD, &r[i]);
  }
  MPI_Waitall(WINDOW, r, no_statuses);
  if (rank == 1) consume(WINDOW * n, tick);
  if (rank == 0) MPI_Recv(in, 0, MPI_DOUBLE, 1, 2, WORLD, MPI_STATUS_IGNORE);
  else MPI_Send(out, 0, MPI_DOUBLE, 0, 2, WORLD);
}

static void barrier(int n) { (void)n; MPI_Barrier(WORLD); }

static void allreduce(int n) {
  produce(out, n);
  MPI_Allreduce(out, in, n, MPI_DOUBLE, MPI_SUM, WORLD);
  consume(n, (double)tick * size);
}

static void bcast(int n) { /* the root rotates, so calls cannot run ahead of each other */
  int root = tick % size;
  if (rank == root) produce(in, n);
  MPI_Bcast(in, n, MPI_DOUBLE, root, WORLD);
  if (rank != root) consume(n, tick);
}

static void alltoall(int n) {
  int each = share(n);
  produce(out, each * size);
  MPI_Alltoall(out, each, MPI_DOUBLE, in, each, MPI_DOUBLE, WORLD);
  consume(each * size, tick);
}

/* A floor for the latency rows: the same writing and reading around one copy within one core. */
static void copy(int n) {
  if (rank != 0) return;
  produce(out, n);
  memcpy(in, out, n * sizeof *out);
  consume(n, tick);
}

/* A fixed amount of arithmetic, not a timer: a thread that steals the core shows as lost overlap. */
static void compute(long steps) {
  double x = sink;
  for (long i = 0; i < steps; i++) x = x * 0.999999 + 1.0;
  sink = x;
}

/* The busy rank posts a transfer, computes and waits; the other rank only waits. */
static double transfer(int busy, int n, long steps, int communicate) {
  double t[BATCHES];
  for (int b = 0; b < BATCHES; b++) {
    t[b] = 0;
    for (int i = 0; i < 20; i++) {
      MPI_Request r = MPI_REQUEST_NULL;
      MPI_Barrier(WORLD);
      double begun = MPI_Wtime();
      if (communicate && rank == 0) MPI_Isend(out, n, MPI_DOUBLE, 1, 3, WORLD, &r);
      if (communicate && rank == 1) MPI_Irecv(in, n, MPI_DOUBLE, 0, 3, WORLD, &r);
      if (rank == busy) compute(steps);
      MPI_Wait(&r, MPI_STATUS_IGNORE);
      t[b] += (MPI_Wtime() - begun) / 20;
    }
  }
  double m = median(t);
  MPI_Bcast(&m, 1, MPI_DOUBLE, busy, WORLD);
  return m;
}

static void overlap(const char *name, int busy) {
  if (!wanted(name)) return;
  int n = MAX_BYTES / 8;
  for (int i = 0; i < 3; i++) transfer(busy, n, 1000, 1);
  double alone = transfer(busy, n, 0, 1);
  long steps = (long)(100000 * 3 * alone / transfer(busy, n, 100000, 0));
  double exposed = transfer(busy, n, steps, 1) - transfer(busy, n, steps, 0);
  double hidden = 100 * (1 - exposed / alone);
  if (rank == 0) printf("%s\t%.0f\t%%\n", name, hidden < 0 ? 0 : hidden > 100 ? 100 : hidden);
}

int main(int argc, char **argv) {
  start(argc, argv);
  int sizes[] = {8, 1024, 16384, 262144, MAX_BYTES};
  for (int i = 0; i < 5; i++) measure("latency", sizes[i], pingpong, 2);
  measure("burst", 8, burst, WINDOW);
  measure("barrier", 0, barrier, 1);
  for (int i = 0; i < 5; i += 2) measure("allreduce", sizes[i], allreduce, 1);
  for (int i = 0; i < 5; i += 2) measure("bcast", sizes[i], bcast, 1);
  for (int i = 2; i < 5; i += 2) measure("alltoall", sizes[i], alltoall, 1);
  overlap("overlap-send", 0);
  overlap("overlap-receive", 1);
  for (int i = 0; i < 5; i++) measure("memcpy", sizes[i], copy, 1);
  MPI_Finalize();
  return 0;
}

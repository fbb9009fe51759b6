/* The C side of jmpi bench compare. Yardstick.java has the same kernels and method: change both or neither.
 * Runs on 2 or more ranks the rows that its arguments name, and prints "name<TAB>value<TAB>unit" for each.
 * A value is the median of 9 batches. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 9, WINDOW = 64, MAX_BYTES = 4 << 20 };
static int rank, size, row_count, tick = 1;
static char **rows;
static double *out, *in;
static volatile double sink;
/* In a variable, since GCC takes MPICH's constant for an array that is too short. */
static MPI_Status *volatile no_statuses;
#define WORLD MPI_COMM_WORLD

/* As in an application, every cache line is written before it is sent and read once it has arrived. */
static void produce(double *data, int n) {
  for (int i = 0; i < n; i += 8) data[i] = tick;
}
static void consume(int n, double expected) {
  for (int i = 0; i < n; i += 8)
    if (in[i] != expected) fprintf(stderr, "wrong data\n"), MPI_Abort(WORLD, 1);
}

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
  int each = n / size / 8 * 8;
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

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
static double median(double *t) { qsort(t, BATCHES, sizeof *t, ascending); return t[BATCHES / 2]; }

static int wanted(const char *name) {
  for (int i = 0; i < row_count; i++)
    if (!strcmp(name, rows[i])) return 1;
  return 0;
}

static double batch(void (*op)(int), int n, int reps) {
  MPI_Barrier(WORLD);
  double t = MPI_Wtime();
  for (int i = 0; i < reps; i++, tick++) op(n);
  t = MPI_Wtime() - t;
  MPI_Bcast(&t, 1, MPI_DOUBLE, 0, WORLD);
  return t;
}

static void measure(const char *what, int bytes, void (*op)(int), int messages) {
  char name[64];
  snprintf(name, sizeof name, "%s-%d", what, bytes);
  if (!wanted(name)) return;
  int reps = 4;
  for (double warm = 0, t; warm < 0.4; warm += t)
    if ((t = batch(op, bytes / 8, reps)) < 0.02) reps *= 2;
  double t[BATCHES];
  for (int i = 0; i < BATCHES; i++) t[i] = batch(op, bytes / 8, reps) / reps / messages * 1e6;
  if (rank == 0) printf("%s\t%.6f\tus\n", name, median(t));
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
      double start = MPI_Wtime();
      if (communicate && rank == 0) MPI_Isend(out, n, MPI_DOUBLE, 1, 3, WORLD, &r);
      if (communicate && rank == 1) MPI_Irecv(in, n, MPI_DOUBLE, 0, 3, WORLD, &r);
      if (rank == busy) compute(steps);
      MPI_Wait(&r, MPI_STATUS_IGNORE);
      t[b] += (MPI_Wtime() - start) / 20;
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
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  no_statuses = MPI_STATUSES_IGNORE;
  rows = argv + 1, row_count = argc - 1;
  out = malloc(MAX_BYTES), in = malloc(MAX_BYTES);
  if (size < 2) fprintf(stderr, "started as a single rank: is this mpiexec the one of mpicc?\n"), MPI_Abort(WORLD, 1);
  if (!out || !in) fprintf(stderr, "out of memory\n"), MPI_Abort(WORLD, 1);
  for (int i = 0; i < MAX_BYTES / 8; i++) out[i] = in[i] = i;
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

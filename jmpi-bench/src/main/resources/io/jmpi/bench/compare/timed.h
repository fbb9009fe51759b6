/* The buffers of the rows, and how the warm ones are timed. TimedKernels.java has the same method: change both or neither.
 * A program runs on 2 or more ranks the rows that its arguments name, and prints "name<TAB>value<TAB>unit" for each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef WARM_SECONDS
#define WARM_SECONDS 0.4
#endif
#define WORLD MPI_COMM_WORLD

enum { BATCHES = 9, MAX_BYTES = 4 << 20 };
static int rank, size, left, right, row_count;
static int tick = 1; /* counts a kernel's calls, and is what each of them sends */
static char **rows;
static double *out, *in;
/* In a variable, since GCC takes MPICH's constant for an array that is too short. */
static MPI_Status *volatile no_statuses;

static inline void require(int right_so, const char *otherwise) {
  if (!right_so) fprintf(stderr, "%s\n", otherwise), MPI_Abort(WORLD, 1);
}

static inline void *allocate(void) {
  void *memory = calloc(1, MAX_BYTES);
  require(memory != NULL, "out of memory");
  return memory;
}

static inline void start(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  require(size >= 2, "started as a single rank: is this mpiexec the one of mpicc?");
  left = (rank + size - 1) % size, right = (rank + 1) % size;
  no_statuses = MPI_STATUSES_IGNORE;
  rows = argv + 1, row_count = argc - 1;
  out = allocate(), in = allocate();
  for (int i = 0; i < MAX_BYTES / 8; i++) out[i] = in[i] = i;
}

/* As in an application, every cache line is written before it is sent and read once it has arrived. */
static inline void produce(double *data, int n) {
  for (int i = 0; i < n; i += 8) data[i] = tick;
}
static inline void consume_at(const double *data, int n, double expected) {
  for (int i = 0; i < n; i += 8) require(data[i] == expected, "wrong data");
}
static inline void consume(int n, double expected) { consume_at(in, n, expected); }

/* Each rank's part of so many elements, in whole cache lines. */
static inline int share(int n) { return n / size / 8 * 8; }

/* The exchange with both neighbours in a ring, of the halo rows and the cold ones. */
static inline void halo(int n) {
  MPI_Request r[4];
  produce(out, 2 * n);
  MPI_Irecv(in, n, MPI_DOUBLE, left, 0, WORLD, &r[0]);
  MPI_Irecv(in + n, n, MPI_DOUBLE, right, 1, WORLD, &r[1]);
  MPI_Isend(out, n, MPI_DOUBLE, right, 0, WORLD, &r[2]);
  MPI_Isend(out + n, n, MPI_DOUBLE, left, 1, WORLD, &r[3]);
  MPI_Waitall(4, r, no_statuses);
  consume(2 * n, tick);
}

static inline int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
static inline double median(double *t) { qsort(t, BATCHES, sizeof *t, ascending); return t[BATCHES / 2]; }

static inline int wanted(const char *name) {
  for (int i = 0; i < row_count; i++)
    if (!strcmp(name, rows[i])) return 1;
  return 0;
}

static inline double batch(void (*kernel)(int), int n, int reps) {
  MPI_Barrier(WORLD);
  double t = MPI_Wtime();
  for (int i = 0; i < reps; i++, tick++) kernel(n);
  t = MPI_Wtime() - t;
  MPI_Bcast(&t, 1, MPI_DOUBLE, 0, WORLD);
  return t;
}

/* Prints the time of one of the kernel's messages, if the row is wanted. The kernel is given a count of doubles. */
static inline void measure(const char *what, int bytes, void (*kernel)(int), int messages) {
  char name[64];
  snprintf(name, sizeof name, "%s-%d", what, bytes);
  if (!wanted(name)) return;
  int reps = 4;
  for (double warm = 0, t; warm < WARM_SECONDS; warm += t)
    if ((t = batch(kernel, bytes / 8, reps)) < 0.02) reps *= 2;
  double t[BATCHES];
  for (int i = 0; i < BATCHES; i++) t[i] = batch(kernel, bytes / 8, reps) / reps / messages * 1e6;
  if (rank == 0) printf("%s\t%.6f\tus\n", name, median(t));
}

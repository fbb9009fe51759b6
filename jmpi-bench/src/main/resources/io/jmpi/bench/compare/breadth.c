/* The calls that the usual rows of jmpi bench compare leave out. Breadth.java has the same kernels: change both or neither. */
#include "timed.h"

enum { STREAM = 16 };
static double *exposed;
static float *floats;
static int *counts, *offsets;
static MPI_Win window;
static MPI_Op own_sum;

static void shift(int n) {
  produce(out, n);
  MPI_Sendrecv(out, n, MPI_DOUBLE, right, 2, in, n, MPI_DOUBLE, left, 2, WORLD, MPI_STATUS_IGNORE);
  consume(n, tick);
}

/* A ping-pong whose receiver names no source, after a probe or not, and whose sender may wait for the match. */
static void bounce(int n, int probe, int synchronous) {
  for (int sender = 0; sender < 2; sender++) {
    if (rank == sender) {
      produce(out, n);
      (synchronous ? MPI_Ssend : MPI_Send)(out, n, MPI_DOUBLE, 1 - rank, 3, WORLD);
    } else if (rank < 2) {
      if (probe) MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, MPI_STATUS_IGNORE);
      MPI_Recv(in, n, MPI_DOUBLE, MPI_ANY_SOURCE, 3, WORLD, MPI_STATUS_IGNORE);
      consume(n, tick);
    }
  }
}
static void wildcard(int n) { bounce(n, 0, 0); }
static void probe(int n) { bounce(n, 1, 0); }
static void ssend(int n) { bounce(n, 0, 1); }

static void stream(int n) {
  MPI_Request r[STREAM];
  if (rank > 1) return;
  if (rank == 0) produce(out, STREAM * n);
  for (int i = 0; i < STREAM; i++) {
    if (rank == 0) MPI_Isend(out + i * n, n, MPI_DOUBLE, 1, 4, WORLD, &r[i]);
    else MPI_Irecv(in + i * n, n, MPI_DOUBLE, 0, 4, WORLD, &r[i]);
  }
  MPI_Waitall(STREAM, r, no_statuses);
  if (rank == 1) consume(STREAM * n, tick);
  if (rank == 0) MPI_Recv(in, 0, MPI_DOUBLE, 1, 5, WORLD, MPI_STATUS_IGNORE);
  else MPI_Send(out, 0, MPI_DOUBLE, 0, 5, WORLD);
}

static void reduce(int n) {
  int root = tick % size;
  produce(out, n);
  MPI_Reduce(out, in, n, MPI_DOUBLE, MPI_SUM, root, WORLD);
  if (rank == root) consume(n, (double)tick * size);
}

static void gather(int n) {
  int root = tick % size, each = share(n);
  produce(out, each);
  MPI_Gather(out, each, MPI_DOUBLE, in, each, MPI_DOUBLE, root, WORLD);
  if (rank == root) consume(each * size, tick);
}

static void scatter(int n) {
  int root = tick % size, each = share(n);
  if (rank == root) produce(out, each * size);
  MPI_Scatter(out, each, MPI_DOUBLE, in, each, MPI_DOUBLE, root, WORLD);
  consume(each, tick);
}

static void allgather(int n) {
  int each = share(n);
  produce(out, each);
  MPI_Allgather(out, each, MPI_DOUBLE, in, each, MPI_DOUBLE, WORLD);
  consume(each * size, tick);
}

/* The counts change from call to call, as in a sort or a graph search. */
static void alltoallv(int n) {
  int lines = share(n) / 8, each = share(n) - tick % (lines < 61 ? lines : 61) * 8;
  for (int i = 0; i < size; i++) counts[i] = each, offsets[i] = i * each;
  produce(out, each * size);
  MPI_Alltoallv(out, counts, offsets, MPI_DOUBLE, in, counts, offsets, MPI_DOUBLE, WORLD);
  consume(each * size, tick);
}

static void reducescatter(int n) {
  int each = share(n);
  produce(out, each * size);
  MPI_Reduce_scatter_block(out, in, each, MPI_DOUBLE, MPI_SUM, WORLD);
  consume(each, (double)tick * size);
}

static void iallreduce(int n) {
  MPI_Request r;
  produce(out, n);
  MPI_Iallreduce(out, in, n, MPI_DOUBLE, MPI_SUM, WORLD, &r);
  MPI_Wait(&r, MPI_STATUS_IGNORE);
  consume(n, (double)tick * size);
}

static void floatmax(int n) {
  for (int i = 0; i < 2 * n; i += 16) floats[i] = tick % 1000 + rank;
  MPI_Allreduce(MPI_IN_PLACE, floats, 2 * n, MPI_FLOAT, MPI_MAX, WORLD);
  for (int i = 0; i < 2 * n; i += 16) require(floats[i] == tick % 1000 + size - 1, "wrong data");
}

static void add(void *a, void *b, int *n, MPI_Datatype *type) {
  (void)type;
  for (int i = 0, count = *n; i < count; i++) ((double *)b)[i] += ((double *)a)[i];
}
static void ownop(int n) {
  produce(out, n);
  MPI_Allreduce(out, in, n, MPI_DOUBLE, own_sum, WORLD);
  consume(n, (double)tick * size);
}

static void split(int n) {
  MPI_Comm part;
  (void)n;
  MPI_Comm_split(WORLD, 0, -rank, &part);
  MPI_Barrier(part);
  MPI_Comm_free(&part);
}

/* The window is over the program's own array. Its halves take turns, so that a read never meets the next put. */
static void fenceput(int n) {
  int half = tick % 2 * n;
  produce(out, n);
  MPI_Put(out, n, MPI_DOUBLE, right, half, n, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  consume_at(exposed + half, n, tick);
}

static void measure_window(int bytes) {
  char name[64];
  snprintf(name, sizeof name, "fenceput-%d", bytes);
  if (!wanted(name)) return;
  MPI_Win_create(exposed, MAX_BYTES, sizeof *exposed, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  measure("fenceput", bytes, fenceput, 1);
  MPI_Win_free(&window);
}

int main(int argc, char **argv) {
  start(argc, argv);
  exposed = allocate(), floats = allocate(), counts = allocate(), offsets = counts + size;
  MPI_Op_create(add, 1, &own_sum);
  measure("halo", 512, halo, 1);
  measure("halo", 65536, halo, 1);
  measure("shift", 1048576, shift, 1);
  measure("wildcard", 8, wildcard, 2);
  measure("probe", 1024, probe, 2);
  measure("ssend", 8, ssend, 2);
  measure("stream", 65536, stream, STREAM);
  measure("reduce", 8, reduce, 1);
  measure("reduce", 1048576, reduce, 1);
  measure("gather", 2048, gather, 1);
  measure("scatter", 2048, scatter, 1);
  measure("allgather", 2048, allgather, 1);
  measure("allgather", 1048576, allgather, 1);
  measure("alltoallv", 65536, alltoallv, 1);
  measure("reducescatter", 262144, reducescatter, 1);
  measure("iallreduce", 8, iallreduce, 1);
  measure("floatmax", 262144, floatmax, 1);
  measure("ownop", 16384, ownop, 1);
  measure("split", 0, split, 1);
  measure_window(512);
  measure_window(1048576);
  MPI_Op_free(&own_sum);
  MPI_Finalize();
  return 0;
}

// examples/Heat.java in C.
#include "repeat.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 1000, TAG = 0 };

static int side;
static double mean;

void prepare(int chosen_side) {
    side = chosen_side;
}

static void relax(int width, double (*restrict now)[width], double (*restrict next)[width], int row) {
    const double *up = now[row - 1], *here = now[row], *down = now[row + 1];
    double *result = next[row];
    for (int i = 1; i < width - 1; i++) result[i] = (up[i] + down[i] + here[i - 1] + here[i + 1]) / 4;
}

int compute(void) {
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    int rows = side * (rank + 1) / size - side * rank / size;
    int width = side + 2;

    double (*now)[width] = allocate(rows + 2, sizeof *now);
    double (*next)[width] = allocate(rows + 2, sizeof *next);
    if (rank == 0) {
        for (int i = 0; i < width; i++) now[0][i] = next[0][i] = 100;
    }

    for (int step = 0; step < STEPS; step++) {
        MPI_Request halos[4];
        MPI_Irecv(now[0], width, MPI_DOUBLE, above, TAG, MPI_COMM_WORLD, &halos[0]);
        MPI_Irecv(now[rows + 1], width, MPI_DOUBLE, below, TAG, MPI_COMM_WORLD, &halos[1]);
        MPI_Isend(now[1], width, MPI_DOUBLE, above, TAG, MPI_COMM_WORLD, &halos[2]);
        MPI_Isend(now[rows], width, MPI_DOUBLE, below, TAG, MPI_COMM_WORLD, &halos[3]);
        for (int row = 2; row < rows; row++) relax(width, now, next, row);
        MPI_Waitall(4, halos, MPI_STATUSES_IGNORE);
        relax(width, now, next, 1);
        relax(width, now, next, rows);

        double (*old)[width] = now;
        now = next;
        next = old;
    }

    double heat = 0;
    for (int row = 1; row <= rows; row++) {
        for (int i = 0; i < width; i++) heat += now[row][i];
    }
    MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    mean = heat / side / side;
    free(now);
    free(next);
    return STEPS;
}

void report(void) {
    printf("%d x %d plate after %d steps: mean temperature %.6f\n", side, side, STEPS, mean);
}

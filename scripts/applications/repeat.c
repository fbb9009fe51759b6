// Usage: PROGRAM SIDE WARM_UP_SECONDS TIMED_SECONDS
// Repeats an application, and prints its result and the median microseconds per iteration. Repeat.java is the same.
#include "repeat.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_REPEATS = 100000 };

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return memory;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *) a, y = *(const double *) b;
    return (x > y) - (x < y);
}

static double median_time(double seconds) {
    static double times[MAX_REPEATS];
    int count = 0;
    double end = MPI_Wtime() + seconds, left = seconds;
    while (left > 0 && count < MAX_REPEATS) {
        double start = MPI_Wtime();
        int iterations = compute();
        times[count++] = (MPI_Wtime() - start) * 1e6 / iterations;
        left = end - MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &left, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    }
    qsort(times, count, sizeof *times, ascending);
    return times[count / 2];
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s SIDE WARM_UP_SECONDS TIMED_SECONDS\n", argv[0]);
        return 2;
    }
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    prepare(atoi(argv[1]));
    median_time(atof(argv[2]));
    MPI_Pcontrol(1);
    double time = median_time(atof(argv[3]));
    if (rank == 0) {
        report();
        printf("%.3f\n", time);
    }
    MPI_Finalize();
    return 0;
}

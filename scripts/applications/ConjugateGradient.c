// examples/ConjugateGradient.java in C, for the Laplacian.
#include "repeat.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-10
#define MAX_ITERATIONS 100000

// This rank's rows of the matrix, compressed: row i has the columns and values from starts[i] up to starts[i + 1].
static struct {
    int order, first, rows;
    int *starts, *columns;
    double *values;
} a;

static int *rows_of_rank, *first_of_rank;

static struct {
    int iterations;
    double residual, error;
} result;

static int min(int x, int y) {
    return x < y ? x : y;
}

static void append(int *end, int column, double value) {
    a.columns[*end] = column;
    a.values[(*end)++] = value;
}

// A row's entries are in the order that the Java example gives them, so that sums round alike.
void prepare(int side) {
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    a.order = side * side;
    int block = (a.order + size - 1) / size;
    rows_of_rank = allocate(size, sizeof(int));
    first_of_rank = allocate(size, sizeof(int));
    for (int i = 0; i < size; i++) {
        first_of_rank[i] = min(a.order, i * block);
        rows_of_rank[i] = min(a.order - first_of_rank[i], block);
    }
    a.first = first_of_rank[rank];
    a.rows = rows_of_rank[rank];
    a.starts = allocate(a.rows + 1, sizeof(int));
    a.columns = allocate(5 * block, sizeof(int));
    a.values = allocate(5 * block, sizeof(double));
    for (int i = 0, end = 0; i < a.rows; i++) {
        int row = a.first + i;
        append(&end, row, 4);
        if (row % side > 0) append(&end, row - 1, -1);
        if (row >= side) append(&end, row - side, -1);
        if (row % side < side - 1) append(&end, row + 1, -1);
        if (row + side < a.order) append(&end, row + side, -1);
        a.starts[i + 1] = end;
    }
}

static void multiply(const double *restrict v, double *restrict product) {
    const int *starts = a.starts, *columns = a.columns;
    const double *values = a.values;
    for (int i = 0; i < a.rows; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) sum += values[k] * v[columns[k]];
        product[i] = sum;
    }
}

static void divide(const double *u, const double *v, double *restrict quotient) {
    for (int i = 0; i < a.rows; i++) quotient[i] = u[i] / v[i];
}

static void add_scaled(const double *u, double factor, const double *v, double *sum) {
    for (int i = 0; i < a.rows; i++) sum[i] = u[i] + factor * v[i];
}

static double dot(const double *u, const double *v) {
    double sum = 0, total;
    for (int i = 0; i < a.rows; i++) sum += u[i] * v[i];
    double mine = sum;
    MPI_Allreduce(&mine, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

static double *vector(int length) {
    return allocate(length, sizeof(double));
}

int compute(void) {
    double *diagonal = vector(a.rows);
    for (int i = 0; i < a.rows; i++) {
        for (int k = a.starts[i]; k < a.starts[i + 1]; k++) diagonal[i] += a.columns[k] == a.first + i ? a.values[k] : 0;
    }

    double *x = vector(a.rows), *r = vector(a.rows), *z = vector(a.rows), *p = vector(a.rows), *ap = vector(a.rows);
    double *whole_p = vector(a.order);
    for (int i = 0; i < a.order; i++) whole_p[i] = 1;
    multiply(whole_p, r);

    double norm_b = sqrt(dot(r, r)), last_rz = 1, residual = 1;
    int iterations = 0;
    while (residual > TOLERANCE && iterations < MAX_ITERATIONS) {
        divide(r, diagonal, z);
        double rz = dot(r, z);
        add_scaled(z, rz / last_rz, p, p);
        last_rz = rz;

        MPI_Allgatherv(p, a.rows, MPI_DOUBLE, whole_p, rows_of_rank, first_of_rank, MPI_DOUBLE, MPI_COMM_WORLD);
        multiply(whole_p, ap);

        double step = rz / dot(p, ap);
        add_scaled(x, step, p, x);
        add_scaled(r, -step, ap, r);
        residual = sqrt(dot(r, r)) / norm_b;
        iterations++;
    }

    double error = 0;
    for (int i = 0; i < a.rows; i++) error = fmax(error, fabs(x[i] - 1));
    result.iterations = iterations;
    result.residual = residual;
    MPI_Allreduce(&error, &result.error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);

    double *vectors[] = {diagonal, x, r, z, p, ap, whole_p};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) free(vectors[i]);
    return iterations;
}

void report(void) {
    printf("%d unknowns, %d iterations, relative residual %.2e, largest error %.2e\n", a.order, result.iterations,
           result.residual, result.error);
}

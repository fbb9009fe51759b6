// Heat spreads through a square plate whose top edge is held at 100 degrees and whose other edges are held at 0.
// Each rank owns a strip of rows, and swaps border rows with its neighbours while it computes the rest.
//
//   jmpiexec -n 4 Heat.java [side [steps]]

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;

static final int MAX_SIDE = 20_000;
static final int TAG = 0;

void main(String[] args) {
    Mpi.run(world -> {
        int side = args.length > 0 ? number(args[0]) : 512;
        int steps = args.length > 1 ? number(args[1]) : 1000;
        if (side >= world.size() && side <= MAX_SIDE && steps >= 0 && args.length <= 2) {
            run(world, side, steps);
        } else if (world.rank() == 0) {
            System.err.printf(
                    "usage: Heat.java [side [steps]], with a side from %d to %d%n", world.size(), MAX_SIDE);
            world.abort(2);
        }
    });
}

void run(Comm world, int side, int steps) {
    double mean = simulate(world, side, steps);
    if (world.rank() == 0) {
        System.out.printf(
                Locale.ROOT, "%d x %d plate after %d steps: mean temperature %.6f%n", side, side, steps, mean);
    }
}

/** Returns the mean temperature at the end. */
double simulate(Comm world, int side, int steps) {
    int rank = world.rank();
    int above = rank > 0 ? rank - 1 : Comm.PROC_NULL; // messages to and from PROC_NULL do nothing
    int below = rank < world.size() - 1 ? rank + 1 : Comm.PROC_NULL;
    int rows = side * (rank + 1) / world.size() - side * rank / world.size();

    // Rows 1 to rows are ours. Around them lies a halo: the plate's edge, or a copy of a neighbour's row.
    double[][] now = new double[rows + 2][side + 2];
    double[][] next = new double[rows + 2][side + 2];
    if (rank == 0) {
        Arrays.fill(now[0], 100);
        Arrays.fill(next[0], 100);
    }

    for (int step = 0; step < steps; step++) {
        Request[] halos = {
            world.irecv(Buf.of(now[0]), above, TAG),
            world.irecv(Buf.of(now[rows + 1]), below, TAG),
            world.isend(Buf.of(now[1]), above, TAG),
            world.isend(Buf.of(now[rows]), below, TAG)
        };
        for (int row = 2; row < rows; row++) {
            relax(now, next, row);
        }
        Request.awaitAll(halos);
        relax(now, next, 1);
        relax(now, next, rows);

        double[][] old = now;
        now = next;
        next = old;
    }

    double heat = 0;
    for (int row = 1; row <= rows; row++) {
        heat += Arrays.stream(now[row]).sum();
    }
    return world.allreduce(heat, Op.SUM) / side / side;
}

/** Each cell of the row takes the mean of its four neighbours. */
void relax(double[][] now, double[][] next, int row) {
    double[] up = now[row - 1];
    double[] here = now[row];
    double[] down = now[row + 1];
    double[] result = next[row];
    // The JIT does not vectorise a loop that reads here[i - 1], in case that is result[i - 1]. So copy those first.
    System.arraycopy(here, 0, result, 1, here.length - 2);
    for (int i = 1; i < here.length - 1; i++) {
        result[i] = (up[i] + down[i] + result[i] + here[i + 1]) / 4;
    }
}

/** The whole number in the text, or -1. */
int number(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
}

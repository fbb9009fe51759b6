// The plate of Heat.java, in a job that goes on when ranks die. The survivors divide the last snapshot among
// themselves.
// The lines that surviving takes end in "// +".
//
//   jmpiexec --survive -n 8 SurvivingHeat.java [side [steps]]     and kill up to three ranks while it runs

import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Snapshots;

static final int MAX_SIDE = 10_000;
static final int STEPS_PER_SNAPSHOT = 100;
static final int TAG = 0;

/** A rank's rows before a step. */
record Strip(int step, List<double[]> rows) {}

void main(String[] args) {
    Mpi.run(world -> {
        int side = args.length > 0 ? number(args[0]) : 512;
        int steps = args.length > 1 ? number(args[1]) : 20_000;
        if (side < world.size() || side > MAX_SIDE || steps < 0 || args.length > 2) {
            if (world.rank() == 0) {
                System.err.printf(
                        "usage: SurvivingHeat.java [side [steps]], with a side from %d to %d%n",
                        world.size(), MAX_SIDE);
                world.abort(2);
            }
            return;
        }
        Snapshots<Strip> snapshots = new Snapshots<>(Codec.standard(Strip.class), 3); // +
        Comm comm = world;
        while (!comm.agree(finishes(comm, snapshots, side, steps))) { // + all living ranks get the same answer
            comm = comm.shrink(); // +
        }
    });
}

boolean finishes(Comm comm, Snapshots<Strip> snapshots, int side, int steps) {
    try { // +
        double mean = simulate(comm, snapshots, side, steps);
        if (comm.rank() == 0) {
            // printf writes piece by piece, so a death could leave half a line.
            System.out.print(String.format(
                    Locale.ROOT, "%d x %d plate after %d steps: mean temperature %.6f%n", side, side, steps, mean));
        }
        comm.barrier(); // + it fails if rank 0 has died before printing; a death just after prints twice
        return true;
    } catch (MpiException e) { // +
        if (!e.isRecoverable()) throw e; // +
        comm.revoke(); // + so that no rank goes on waiting for this one
        return false;
    }
}

/** Returns the mean temperature at the end. */
double simulate(Comm comm, Snapshots<Strip> snapshots, int side, int steps) {
    int rank = comm.rank();
    int above = rank > 0 ? rank - 1 : Comm.PROC_NULL;
    int below = rank < comm.size() - 1 ? rank + 1 : Comm.PROC_NULL;
    int first = side * rank / comm.size();
    int rows = side * (rank + 1) / comm.size() - first;

    // Rows 1 to rows are ours. Around them lies a halo: the plate's edge, or a copy of a neighbour's row.
    double[][] now = new double[rows + 2][side + 2];
    double[][] next = new double[rows + 2][side + 2];
    if (rank == 0) {
        Arrays.fill(now[0], 100);
        Arrays.fill(next[0], 100);
    }
    List<Strip> saved = snapshots.restoreAll(comm); // + empty at first
    Object[] plate = saved.stream().flatMap(strip -> strip.rows().stream()).toArray(); // +
    if (!saved.isEmpty()) System.arraycopy(plate, first, now, 1, rows); // +

    for (int step = saved.isEmpty() ? 0 : saved.getFirst().step(); step < steps; step++) { // +
        if (step % STEPS_PER_SNAPSHOT == 0)
            snapshots.save(comm, new Strip(step, List.of(now).subList(1, rows + 1))); // +
        comm.sendrecv(Buf.of(now[1]), above, TAG, Buf.of(now[rows + 1]), below, TAG);
        comm.sendrecv(Buf.of(now[rows]), below, TAG, Buf.of(now[0]), above, TAG);
        for (int row = 1; row <= rows; row++) {
            for (int i = 1; i <= side; i++) {
                next[row][i] = (now[row - 1][i] + now[row + 1][i] + now[row][i - 1] + now[row][i + 1]) / 4;
            }
        }
        double[][] old = now;
        now = next;
        next = old;
    }

    double heat = 0;
    for (int row = 1; row <= rows; row++) {
        heat += Arrays.stream(now[row]).sum();
    }
    return comm.allreduce(heat, Op.SUM) / side / side;
}

/** The whole number in the text, or -1. */
int number(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
}

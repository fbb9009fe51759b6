// Prints the one-way microseconds of an 8-byte ping-pong between two ranks, the same with 10,000 receives posted on
// other tags, and their ratio. Each is the median over rounds that measure both.

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Request;

static final int POSTED = 10_000;
static final int ROUND_TRIPS = 10_000;
static final int WARM_UP_ROUNDS = 80;
static final int ROUNDS = 61;

void main() {
    Mpi.run(world -> {
        double[] bare = new double[ROUNDS];
        double[] loaded = new double[ROUNDS];
        double[] ratios = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            int i = Math.max(0, round);
            bare[i] = latencyBeside(world, 0);
            loaded[i] = latencyBeside(world, POSTED);
            ratios[i] = loaded[i] / bare[i];
        }
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "%.3f %.3f %.2f%n", median(bare), median(loaded), median(ratios));
        }
    });
}

double latencyBeside(Comm world, int posted) {
    int peer = 1 - world.rank();
    Request[] others = new Request[posted];
    Arrays.setAll(others, i -> world.irecv(Buf.of(new double[1]), peer, 1 + i));
    Buf<double[]> message = Buf.of(new double[1]);
    world.barrier();
    long start = System.nanoTime();
    for (int i = 0; i < ROUND_TRIPS; i++) {
        roundTrip(world, message, peer);
    }
    long nanos = System.nanoTime() - start;
    for (int i = 0; i < posted; i++) {
        world.send(message, peer, 1 + i);
    }
    Request.awaitAll(others);
    return nanos / 2e3 / ROUND_TRIPS;
}

void roundTrip(Comm world, Buf<double[]> message, int peer) {
    if (peer == 1) {
        world.send(message, peer, 0);
        world.recv(message, peer, 0);
    } else {
        world.recv(message, peer, 0);
        world.send(message, peer, 0);
    }
}

double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
}

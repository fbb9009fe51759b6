// Prints the mean time of a round trip between two ranks, and of one through a pipe to cat, in microseconds, for three
// rounds.

import io.jmpi.Comm;
import io.jmpi.Mpi;

static final int TRIPS = 2000;

void main() {
    Mpi.run(world -> {
        for (int round = 0; round < 3; round++) {
            world.barrier();
            long start = System.nanoTime();
            bounce(world);
            double ranks = (System.nanoTime() - start) / 1e3 / TRIPS;
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "jmpi %.1f us, pipe %.1f us%n", ranks, throughAPipe());
            }
        }
    });
}

void bounce(Comm world) {
    int[] one = new int[1];
    for (int i = 0; i < TRIPS; i++) {
        if (world.rank() == 0) {
            world.send(one, 1, 0);
        }
        world.recv(one, 1 - world.rank(), 0);
        if (world.rank() == 1) {
            world.send(one, 0, 0);
        }
    }
}

// A child would inherit this rank's core.
double throughAPipe() throws IOException {
    Process cat = new ProcessBuilder("taskset", "-c", "1", "cat").start();
    try (OutputStream out = cat.getOutputStream();
            InputStream in = cat.getInputStream()) {
        long start = 0;
        for (int i = -1; i < TRIPS; i++) {
            start = i == 0 ? System.nanoTime() : start;
            out.write(1);
            out.flush();
            if (in.read() < 0) {
                throw new EOFException("cat has ended");
            }
        }
        return (System.nanoTime() - start) / 1e3 / TRIPS;
    }
}

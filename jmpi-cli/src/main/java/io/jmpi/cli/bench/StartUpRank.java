package io.jmpi.cli.bench;

import io.jmpi.Mpi;

/** The program whose jobs {@link StartUp} times. The barrier makes the ranks connect. */
final class StartUpRank {
    private StartUpRank() {}

    static void main(String[] arguments) {
        Mpi.run(world -> world.barrier());
    }
}

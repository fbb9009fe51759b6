package io.jmpi.tests.simulation;

import io.jmpi.fabric.SimulatedFabric;
import java.util.function.BooleanSupplier;

/** The run, as the wires in the fabric's own package see it. */
record FabricWorld(Run run) implements SimulatedFabric.World {
    @Override
    public int oneOf(int... choices) {
        return run.oneOf(choices);
    }

    @Override
    public int below(int bound) {
        return run.below(bound);
    }

    @Override
    public boolean hinders(int percent) {
        return !run.calm && run.chance(percent);
    }

    /** It takes no time, or frames would never follow each other closely enough to share a packet. */
    @Override
    public long nanos() {
        return run.turns.clock();
    }

    @Override
    public void sleep(BooleanSupplier until, long nanos) {
        run.turns.await(until, nanos);
    }

    @Override
    public void record(int rank, String what, int peer) {
        run.record(rank, what, peer, 0);
    }

    @Override
    public boolean losesCredit() {
        return run.mutation == Mutation.LOSE_NETWORK_CREDIT;
    }
}

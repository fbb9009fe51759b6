package io.jmpi.core.runtime;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.StatusLine;
import java.io.Serial;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to connect the ranks of a job that survives, without those that are dead already. A fence that finds one more throws on
 * all ranks alike, and they start again under new names. So whatever is read after a fence has been put.
 */
final class StartAttempt implements Bootstrap {
    private final Bootstrap launcher;
    private final BitSet dead;

    static final class Death extends RuntimeException {
        @Serial
        private static final long serialVersionUID = 1;
    }

    StartAttempt(Bootstrap launcher) {
        this.launcher = launcher;
        dead = launcher.dead();
    }

    @Override
    public int rank() {
        return launcher.rank();
    }

    @Override
    public int size() {
        return launcher.size();
    }

    @Override
    public BitSet dead() {
        return (BitSet) dead.clone();
    }

    @Override
    public void put(String name, byte[] value) {
        launcher.put(name + dead.cardinality(), value);
    }

    @Override
    public void fence() {
        launcher.fence();
        if (!launcher.dead().equals(dead)) {
            throw new Death();
        }
    }

    @Override
    public byte[] get(int rank, String name) {
        return launcher.get(rank, name + dead.cardinality());
    }

    @Override
    public void finish() {
        launcher.finish();
    }

    @Override
    public void abort(int exitCode) {
        launcher.abort(exitCode);
    }

    @Override
    public @Nullable StatusLine statusLine() {
        return launcher.statusLine();
    }
}

package io.jmpi.core.dynamic;

import io.jmpi.core.comm.Meeting;
import io.jmpi.core.operation.Context;
import io.jmpi.core.transport.PortLine;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A leader's line to a port, or from one, for a {@link Meeting}. It is opened by the first swap. Its waits are outside the engine, so
 * they look whether the communicator can still go on, and tell the watch that the rank is not stuck.
 */
final class LeaderLine implements UnaryOperator<byte[]>, AutoCloseable {
    private final Context context;
    private final String name;
    private final Function<Runnable, PortLine> opener;
    private @Nullable PortLine line;

    /** The opener gets a check to run while it waits. */
    LeaderLine(Context context, String name, Function<Runnable, PortLine> opener) {
        this.context = context;
        this.name = name;
        this.opener = opener;
    }

    @Override
    public byte[] apply(byte[] ours) {
        context.engine.runLocked(() -> context.engine.progress.outsideWaits++);
        try {
            check(); // so that no other group is taken for a meeting that cannot be
            line = line != null ? line : opener.apply(this::check);
            return line.swap(ours, this::check);
        } finally {
            context.engine.runLocked(() -> context.engine.progress.outsideWaits--);
        }
    }

    private void check() {
        context.poll(name);
        context.requireCalls(name);
    }

    @Override
    public void close() {
        if (line != null) {
            line.close();
        }
    }
}

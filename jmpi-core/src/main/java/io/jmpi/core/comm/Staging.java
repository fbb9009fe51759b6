package io.jmpi.core.comm;

import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.spi.BufView;
import java.util.function.Function;

/** Stand-ins for confined segments in blocking calls, since any thread may be the one that makes progress. */
final class Staging {
    private Staging() {}

    static <A> BufView<A> copyOf(BufView<A> confined) {
        BufView<A> copy = new BufView<>(Memory.allocate(confined.bytes()), 0, confined.bytes(), confined.type());
        copy(confined, copy);
        return copy;
    }

    /** The stand-in starts as a copy and goes back whole, so a short or truncated message needs no special care. */
    static Status receive(BufView<?> confined, Function<BufView<?>, Status> receive) {
        BufView<?> staged = copyOf(confined);
        try {
            return receive.apply(staged);
        } finally {
            copy(staged, confined);
        }
    }

    static void copy(BufView<?> from, BufView<?> to) {
        Memory.copy(from.base(), from.offset(), to.base(), to.offset(), to.bytes());
    }
}

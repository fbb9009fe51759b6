package io.jmpi.core.operation;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.datatype.Packer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands as a receive's buffer, and combines each piece with local data instead of storing it. */
final class Reducer extends Packer {
    private @Nullable Reduction reduction;
    private Object own = Memory.NOTHING;
    private long ownOffset;
    private Object into = Memory.NOTHING;
    private long intoOffset;
    private boolean messageIsLeft;

    void aim(Reduction operator, Object ownBase, long ownStart, Object intoBase, long intoStart, boolean left) {
        reduction = operator;
        own = ownBase;
        ownOffset = ownStart;
        into = intoBase;
        intoOffset = intoStart;
        messageIsLeft = left;
    }

    /** So that a cached schedule does not keep the program's arrays alive. */
    void forgetBuffers() {
        own = Memory.NOTHING;
        into = Memory.NOTHING;
    }

    @Override
    public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        Reduction operator = Objects.requireNonNull(reduction);
        if (messageIsLeft) {
            operator.apply(from, fromOffset, own, ownOffset + position, into, intoOffset + position, bytes);
        } else {
            operator.apply(own, ownOffset + position, from, fromOffset, into, intoOffset + position, bytes);
        }
    }

    @Override
    public void pack(long position, MemorySegment to, long toOffset, long bytes) {
        throw new UnsupportedOperationException("a reducer only receives");
    }

    @Override
    public Object storage() {
        return into;
    }
}

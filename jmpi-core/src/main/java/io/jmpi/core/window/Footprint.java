package io.jmpi.core.window;

import io.jmpi.Datatype;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.BufView;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The places in a target's part that one access touches, which it hands out once, in the order of the data. */
final class Footprint {
    final ElementType<?> type;

    /** The bounds of what it touches, in bytes from the displacement. */
    final long low;

    final long high;

    private long bytes;
    private long start;
    private long done;

    /** Null while the type is a primitive, which needs no walk. */
    private @Nullable Runs runs;

    /** Overflow throws {@link ArithmeticException}. */
    Footprint(long count, Datatype<?> type) {
        this.type = (ElementType<?>) type;
        bytes = Math.multiplyExact(count, type.size());
        if (this.type.isDerived() && bytes > 0) {
            long last = Math.multiplyExact(count - 1, type.extent());
            low = Math.addExact(type.trueLowerBound(), Math.min(0, last));
            high = Math.addExact(type.trueLowerBound() + type.trueExtent(), Math.max(0, last));
            runs = new Runs(type, 0);
        } else {
            low = 0;
            high = bytes;
        }
    }

    /** How much data it holds. */
    long bytes() {
        return bytes;
    }

    /** Before {@link #place}. The type is laid over memory that is never touched. */
    boolean overlapsItself() {
        return runs != null
                && Overlap.within(new BufView<>(Memory.NOTHING, 0, high - low, ElementType.BYTE)
                        .as(type, -low, bytes / type.size()));
    }

    /** Says where the displacement is, and how much data there is to move. */
    void place(long newStart, long dataBytes) {
        start = newStart;
        bytes = dataBytes;
    }

    /** The length of the next run. */
    long runLength() {
        return runs == null ? bytes - done : Math.min(bytes - done, runs.length());
    }

    long runStart() {
        return start + (runs == null ? done : runs.displacement());
    }

    void advance(long length) {
        done += length;
        if (runs != null) {
            runs.advance(length);
        }
    }

    /** Moves this much of the next run into the order. */
    void take(Order order, long length) {
        order.addRun(runStart(), length);
        advance(length);
    }

    /** Moves as many runs as fit into the order, and returns their length. It splits no primitive and no operand. */
    long fill(Order order, int operandBytes) {
        long room = (long) Order.MOST_DATA - Order.MOST_DATA % operandBytes;
        long taken = 0;
        // An operand is at most a pair, and so two runs.
        for (int count = 0; done < bytes && (count < Order.MOST_RUNS - 1 || taken % operandBytes != 0); count++) {
            long length = runLength();
            if (length > room - taken) {
                length = (room - taken) & -(runs == null ? type : runs.primitive()).size();
            }
            if (length == 0) {
                break;
            }
            take(order, length);
            taken += length;
        }
        return taken;
    }

    /** Does a whole put or get on memory that is in reach. */
    void copy(BufView<?> buffer, MemorySegment memory, boolean put) {
        for (long length; done < bytes; advance(length)) {
            length = runLength();
            if (put) {
                Memory.read(buffer.base(), buffer.offset() + done, memory, runStart(), length);
            } else {
                Memory.write(memory, runStart(), buffer.base(), buffer.offset() + done, length);
            }
        }
    }
}

package io.jmpi.tests.simulation;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import java.lang.foreign.MemorySegment;

/** A buffer of longs that is an array, every other element of one, or native memory: each takes its own path. */
final class Words {
    static final long BLANK = 0x5555_5555_5555_5555L;

    final Buf<long[]> buf;
    private final MemorySegment memory;
    private final int count;
    private final int stride;

    Words(Run run, int count) {
        this(run, count, false);
    }

    Words(Run run, int count, boolean plainArray) {
        this.count = count;
        if (!plainArray && run.chance(60)) {
            stride = 1;
            memory = run.arena.allocate(JAVA_LONG, count);
            buf = Buf.of(memory, Datatype.LONG);
        } else {
            stride = plainArray ? 1 : run.oneOf(1, 1, 2);
            long[] array = new long[count * stride];
            memory = MemorySegment.ofArray(array);
            buf = stride == 1 ? Buf.of(array) : Buf.of(array).strided(0, count, stride);
        }
        blank();
    }

    void blank() {
        memory.fill((byte) BLANK);
    }

    void write(long[] values) {
        for (int i = 0; i < values.length; i++) {
            memory.setAtIndex(JAVA_LONG, (long) i * stride, values[i]);
        }
    }

    /** Whether it starts with the values, and all else, gaps included, is blank. */
    boolean holds(long[] values) {
        for (int i = 0; i < count * stride; i++) {
            long due = i % stride == 0 && i / stride < values.length ? values[i / stride] : BLANK;
            if (memory.getAtIndex(JAVA_LONG, i) != due) {
                return false;
            }
        }
        return values.length <= count;
    }
}

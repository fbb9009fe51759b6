package io.jmpi.core.reduce;

import io.jmpi.Datatype;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Runs;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** MINLOC and MAXLOC. As with MIN and MAX, NaN wins, and -0.0 is less than 0.0. */
final class PairReduction extends Reduction {
    private final boolean least;
    private final ElementType<?> value;
    private final ElementType<?> index;
    private final int size;

    private PairReduction(boolean least, ElementType<?> value, ElementType<?> index) {
        this.least = least;
        this.value = value;
        this.index = index;
        size = (int) (value.size() + index.size());
    }

    /** Null unless an element of the type is a whole number of equal pairs of numbers. */
    static @Nullable Reduction find(boolean least, ElementType<?> type) {
        if (type.size() == 0 || type.isComplex()) {
            return null;
        }
        ElementType<?> value = new Runs(type, 0).primitive();
        ElementType<?> index = new Runs(type, value.size()).primitive();
        boolean pairs = type.size() % (value.size() + index.size()) == 0
                && (!type.isMixed() || Runs.sameSignature(type, (ElementType<?>) Datatype.pair(value, index)));
        boolean numbers = !value.equals(ElementType.BOOLEAN)
                && !index.equals(ElementType.BOOLEAN)
                && !value.isHalf()
                && !index.isHalf();
        return pairs && numbers ? new PairReduction(least, value, index) : null;
    }

    @Override
    public int elementBytes() {
        return size;
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        int capacity = (int) Math.min(bytes, (long) size * Block.ELEMENTS / 4);
        ByteBuffer a = ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
        ByteBuffer b = ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
        for (long done = 0, length; done < bytes; done += length) {
            length = Math.min(capacity, bytes - done);
            Memory.read(left, leftOffset + done, MemorySegment.ofBuffer(a), 0, length);
            Memory.read(right, rightOffset + done, MemorySegment.ofBuffer(b), 0, length);
            for (int at = 0; at < length; at += size) {
                int order = compare(value, a, b, at, least);
                if (order < 0 || (order == 0 && compare(index, a, b, at + (int) value.size(), true) < 0)) {
                    b.put(at, a, at, size);
                }
            }
            Memory.write(MemorySegment.ofBuffer(b), 0, into, intoOffset + done, length);
        }
    }

    /** Negative if the number in {@code a} wins. */
    private static int compare(ElementType<?> type, ByteBuffer a, ByteBuffer b, int at, boolean least) {
        if (type.equals(ElementType.DOUBLE) || type.equals(ElementType.FLOAT)) {
            double x = type.equals(ElementType.DOUBLE) ? a.getDouble(at) : a.getFloat(at);
            double y = type.equals(ElementType.DOUBLE) ? b.getDouble(at) : b.getFloat(at);
            return least ? Double.compare(-y, -x) : Double.compare(y, x); // compare puts NaN above all
        }
        int order = Long.compare(integer(type, a, at), integer(type, b, at));
        return least ? order : -order;
    }

    private static long integer(ElementType<?> type, ByteBuffer bytes, int at) {
        return switch (type.shift()) {
            case 0 -> bytes.get(at);
            case 1 -> type.equals(ElementType.CHAR) ? (int) bytes.getChar(at) : (int) bytes.getShort(at);
            case 2 -> bytes.getInt(at);
            default -> bytes.getLong(at);
        };
    }

    @Override
    public boolean predefined() {
        return false;
    }
}

package io.jmpi.spi;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Packer;
import io.jmpi.datatype.SwappingPacker;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * The one implementation of {@link Buf}. The runtime takes it apart at once, so that the JIT can drop the allocation.
 *
 * @param base a primitive array, a {@link MemorySegment} or a {@link Packer}
 * @param offset in bytes from the start of the base
 * @param type its layout has gone into the base: here, elements follow each other as they do in a message
 */
public record BufView<A>(Object base, long offset, long bytes, ElementType<A> type) implements Buf<A> {
    public static <A> BufView<A> ofArray(A array, int length, ElementType<A> type) {
        return new BufView<>(array, 0, (long) length << type.shift(), type);
    }

    public static <A> BufView<A> ofBuffer(Buffer buffer, ByteOrder order, ElementType<A> type) {
        long bytes = (long) buffer.remaining() << type.shift();
        if (buffer.hasArray()) {
            long first = (long) buffer.arrayOffset() + buffer.position();
            return new BufView<>(buffer.array(), first << type.shift(), bytes, type);
        }
        MemorySegment segment = segmentOf(buffer);
        return new BufView<>(
                order == ByteOrder.nativeOrder() ? segment : new SwappingPacker(segment, type), 0, bytes, type);
    }

    private static MemorySegment segmentOf(Buffer buffer) {
        try {
            return MemorySegment.ofBuffer(buffer);
        } catch (IllegalArgumentException e) {
            String hint = buffer instanceof CharBuffer ? "; for text, use toCharArray()" : "";
            throw new MpiException(ErrorClass.BUFFER, "the buffer has neither an array nor native memory" + hint, e);
        }
    }

    public static <A> BufView<A> ofSegment(MemorySegment segment, ElementType<A> type) {
        if (type.isDerived()) {
            return Views.tiled(ofSegment(segment, ElementType.BYTE), type);
        }
        if (segment.byteSize() % type.size() != 0) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "a segment of " + segment.byteSize() + " bytes holds no whole number of " + type + " elements");
        }
        return new BufView<>(segment, 0, segment.byteSize(), type);
    }

    @Override
    public BufView<A> slice(long first, long count) {
        long size = type.size();
        // Small factors cannot overflow, which spares the common case a division.
        boolean fits = (first | count | size) >>> 30 == 0 && (first + count) * size <= bytes;
        if (!fits && ((first | count) < 0 || (count > count() - first && size > 0))) {
            throw outside(first, count, count());
        }
        return new BufView<>(base, offset + first * size, count * size, type);
    }

    @Override
    public BufView<A> strided(long first, long count, long stride) {
        return Views.strided(this, first, count, stride);
    }

    @Override
    public <B> BufView<B> as(Datatype<B> element, long origin, long count) {
        ElementType<B> laid = (ElementType<B>) element;
        // Primitives over bytes have no shape to work out, and are common enough to be worth the short cut.
        if (type.equals(ElementType.BYTE)
                && !laid.isDerived()
                && (origin | count) >= 0
                && count <= (bytes - origin) >> laid.shift()) {
            return new BufView<>(base, offset + origin, count << laid.shift(), laid);
        }
        return Views.laidOver(this, laid, origin, count, false);
    }

    @Override
    public <B> BufView<B> as(Datatype<B> element) {
        return Views.tiled(this, (ElementType<B>) element);
    }

    @Override
    public long pack(Buf<byte[]> into) {
        return Packing.pack(this, (BufView<byte[]>) into, true, false);
    }

    @Override
    public long unpack(Buf<byte[]> from) {
        return Packing.pack(this, (BufView<byte[]>) from, false, false);
    }

    @Override
    public long packExternal(Buf<byte[]> into) {
        return Packing.pack(this, (BufView<byte[]>) into, true, true);
    }

    @Override
    public long unpackExternal(Buf<byte[]> from) {
        return Packing.pack(this, (BufView<byte[]>) from, false, true);
    }

    @Override
    public BlocksView<A> blocks(long[] counts) {
        return new BlocksView<>(this, counts, null);
    }

    @Override
    public BlocksView<A> blocks(int[] counts) {
        return blocks(widened(counts));
    }

    @Override
    public BlocksView<A> blocks(long[] counts, long[] offsets) {
        return new BlocksView<>(this, counts, offsets);
    }

    @Override
    public BlocksView<A> blocks(int[] counts, int[] offsets) {
        return blocks(widened(counts), widened(offsets));
    }

    private static long[] widened(int[] values) {
        long[] wide = new long[values.length];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    private static MpiException outside(long first, long count, long available) {
        return new MpiException(
                ErrorClass.COUNT,
                "offset " + first + " and count " + count + " do not fit a buffer of " + available + " elements");
    }

    @Override
    public long count() {
        return type.countIn(bytes);
    }

    @Override
    public String toString() {
        return "Buf of " + count() + " " + type;
    }
}

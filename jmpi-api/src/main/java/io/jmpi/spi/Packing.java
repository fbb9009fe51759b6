package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.datatype.Bases;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Packer;
import io.jmpi.datatype.Runs;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** What {@link BufView#pack}, {@link BufView#unpack} and their external forms do. */
final class Packing {
    private static final int BOUNCE_BYTES = 8192;

    private Packing() {}

    /** Copies between the elements of a view and the start of a buffer of bytes. */
    static long pack(BufView<?> data, BufView<?> packed, boolean packing, boolean bigEndian) {
        long bytes = data.bytes();
        if (packed.bytes() < bytes) {
            throw new MpiException(
                    packing ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                    "the elements take " + bytes + " bytes, but the packed buffer has " + packed.bytes());
        }
        Object target = (packing ? packed : data).base();
        if ((target instanceof Packer packer ? packer.storage() : target) instanceof MemorySegment segment
                && segment.isReadOnly()) {
            throw new MpiException(ErrorClass.BUFFER, "the buffer is read-only");
        }
        BufView<?> used = new BufView<>(packed.base(), packed.offset(), bytes, packed.type());
        Overlap.refuse(packing ? data : used, packing ? used : data);
        try {
            copy(data, packed, packing, bigEndian && ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN);
        } catch (IllegalStateException | WrongThreadException e) {
            throw new MpiException(ErrorClass.BUFFER, "a buffer cannot be used: " + e.getMessage(), e);
        }
        return bytes;
    }

    private static void copy(BufView<?> data, BufView<?> packed, boolean packing, boolean swapped) {
        MemorySegment plain = Bases.segmentOf(packed.base());
        if (plain != null && !swapped) {
            Bases.move(data.base(), data.offset(), plain, packed.offset(), data.bytes(), packing);
            return;
        }
        BufView<?> from = packing ? data : packed;
        BufView<?> to = packing ? packed : data;
        byte[] bytes = new byte[(int) Math.min(BOUNCE_BYTES, data.bytes())];
        MemorySegment bounce = MemorySegment.ofArray(bytes);
        for (long done = 0, piece; done < data.bytes(); done += piece) {
            piece = Math.min(BOUNCE_BYTES, data.bytes() - done);
            Bases.move(from.base(), from.offset() + done, bounce, 0, piece, true);
            piece = swapped ? swap(bytes, (int) piece, data.type(), done) : piece;
            Bases.move(to.base(), to.offset() + done, bounce, 0, piece, false);
        }
    }

    /** Reverses each whole primitive of a piece that starts at a position of the message. Returns the bytes that those take. */
    private static int swap(byte[] piece, int length, ElementType<?> type, long position) {
        int at = 0;
        for (Runs runs = new Runs(type.isMixed() ? type : type.basic(), position); ; ) {
            int size = (int) runs.primitive().size();
            int run = (int) Math.min(runs.length(), length - at) / size * size;
            if (run == 0) {
                return at;
            }
            for (int end = at + run; at < end; at += size) {
                for (int low = at, high = at + size - 1; low < high; low++, high--) {
                    byte kept = piece[low];
                    piece[low] = piece[high];
                    piece[high] = kept;
                }
            }
            runs.advance(run);
        }
    }
}

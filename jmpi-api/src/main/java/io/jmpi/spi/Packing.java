package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.datatype.Bases;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Packer;
import java.lang.foreign.MemorySegment;

/** What {@link BufView#pack} and {@link BufView#unpack} do. */
final class Packing {
    private static final int BOUNCE_BYTES = 8192;

    private Packing() {}

    /** Copies between the elements of a view and the start of a buffer of bytes. */
    static long pack(BufView<?> data, BufView<?> packed, boolean packing) {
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
            copy(data, packed, packing);
        } catch (IllegalStateException | WrongThreadException e) {
            throw new MpiException(ErrorClass.BUFFER, "a buffer cannot be used: " + e.getMessage(), e);
        }
        return bytes;
    }

    private static void copy(BufView<?> data, BufView<?> packed, boolean packing) {
        MemorySegment plain = Bases.segmentOf(packed.base());
        if (plain != null) {
            Bases.move(data.base(), data.offset(), plain, packed.offset(), data.bytes(), packing);
            return;
        }
        BufView<?> from = packing ? data : packed;
        BufView<?> to = packing ? packed : data;
        MemorySegment bounce = MemorySegment.ofArray(new byte[BOUNCE_BYTES]);
        for (long done = 0; done < data.bytes(); done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, data.bytes() - done);
            Bases.move(from.base(), from.offset() + done, bounce, 0, piece, true);
            Bases.move(to.base(), to.offset() + done, bounce, 0, piece, false);
        }
    }
}

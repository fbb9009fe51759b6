package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;

/** Something that can be posted again and again, one at a time, and ends with an entry in the completion queue. */
abstract class Operation {
    /** The provider's scratch space from posting to completion, whose address identifies the operation. */
    MemorySegment context = MemorySegment.NULL;

    /** The length is that of a received packet, and means nothing for other operations. */
    abstract void onComplete(long length);

    abstract void onError(int error);
}

package io.jmpi.core.engine;

/** An operation whose messages all belong to one collective call, and carry its tag and its signature. */
public abstract class CollectiveOperation extends Operation {
    int tag;

    /** The short form of a {@link CallSignature}, with no type. */
    long signature;

    CollectiveOperation(Context context, String name) {
        super(context, name);
    }

    /** The tag tells this call from the communicator's other collectives. */
    public final void identify(int callTag, long callSignature) {
        tag = callTag;
        signature = callSignature;
    }

    /** For {@link #begin}. */
    final void countStart() {
        CallLog log = context.log;
        if (log != null) {
            log.onStart(tag);
        }
    }

    /** The failure of a receive that is over, if it has one or took less than it was due. */
    final void checkWhole(Receive receive) {
        if (receive.failure != null) {
            fail(receive.failure);
        } else if (receive.bytes() != receive.bytes) {
            fail(receive.otherCount());
        }
    }
}

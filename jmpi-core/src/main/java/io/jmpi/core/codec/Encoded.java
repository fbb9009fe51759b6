package io.jmpi.core.codec;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.ObjectMessages;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.protocol.Probe;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An object as the bytes of one message. In jmpi's own protocols a mark of one byte goes first and says what follows; a
 * program's message is only what its codec wrote. Codecs run here, on the caller's thread and with no lock held.
 */
public final class Encoded {
    /** As a mark: there is none. */
    public static final int UNMARKED = -1;

    private final Chunks bytes = new Chunks();

    /** Empty, to be received into. */
    public Encoded() {}

    public static <T extends @Nullable Object> Encoded of(ObjectCaller caller, int mark, T value, Codec<T> codec) {
        try {
            return encode(mark, value, codec);
        } catch (Throwable e) {
            throw failure(caller, "encode", e);
        }
    }

    /** A method of its own, so that the bytes are garbage by the time a lack of memory is reported. */
    private static <T extends @Nullable Object> Encoded encode(int mark, T value, Codec<T> codec) throws IOException {
        Encoded encoded = new Encoded();
        OutputStream out = encoded.bytes.appender();
        if (mark != UNMARKED) {
            out.write(mark);
        }
        codec.encode(value, out);
        return encoded;
    }

    /** The first byte, or {@link #UNMARKED} if there is none. */
    public int mark() {
        return bytes.firstByte();
    }

    public <T extends @Nullable Object> T decode(ObjectCaller caller, boolean marked, Codec<T> codec) {
        requireWhole(caller);
        int start = marked ? 1 : 0;
        try {
            return codec.decode(bytes.reader(start), Math.max(0, bytes.size() - start));
        } catch (Throwable e) {
            throw failure(caller, "decode", e);
        }
    }

    void requireWhole(ObjectCaller caller) {
        if (bytes.isExhausted()) {
            throw caller.error(ErrorClass.NO_MEM, "the message does not fit the heap, and was dropped", null);
        }
    }

    private static MpiException failure(ObjectCaller caller, String verb, Throwable cause) {
        ErrorClass errorClass = cause instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.CONVERSION;
        String why = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        return caller.error(errorClass, "cannot " + verb + " the object: " + why, cause);
    }

    /** {@code call} is {@link ObjectMessages#NO_CALL}, or the signature of a collective. */
    public OperationRequest startSend(ObjectCaller caller, int dest, int tag, long call) {
        return ObjectMessages.startSend(caller.context(), caller.name(), bytes.base(), bytes.size(), dest, tag, call);
    }

    public OperationRequest startReceive(ObjectCaller caller, int source, int tag, long call) {
        return ObjectMessages.startReceive(caller.context(), caller.name(), bytes, source, tag, call);
    }

    public OperationRequest startReceive(Probe claim) {
        return ObjectMessages.startReceive(claim, bytes);
    }
}

package io.jmpi.launch.remote;

import io.jmpi.launch.host.OutputSink;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** This process's input, for one rank after another. A read cannot be called off, so what it brings is kept for the next. */
public final class StandardInput {
    // Guarded by this.
    private final byte[] unsent = new byte[1 << 16];
    private int unsentBytes;

    /** A job has one, for all its runs. */
    public StandardInput() {}

    /** Returns at the end of the input, or when more has come that is not {@code wanted}. */
    void forward(OutputSink sink, BooleanSupplier wanted) {
        byte[] bytes = new byte[unsent.length];
        try {
            for (int count = take(bytes, wanted); count > 0; count = take(bytes, wanted)) {
                sink.write(bytes, count);
            }
        } catch (IOException | InterruptedException e) {
            // To the rank, input that cannot be read has ended.
        }
        sink.ended();
    }

    private synchronized int take(byte[] bytes, BooleanSupplier wanted) throws IOException {
        if (unsentBytes == 0 && wanted.getAsBoolean()) {
            unsentBytes = Math.max(0, System.in.read(unsent));
        }
        int count = wanted.getAsBoolean() ? unsentBytes : 0;
        System.arraycopy(unsent, 0, bytes, 0, count);
        unsentBytes -= count;
        return count;
    }
}

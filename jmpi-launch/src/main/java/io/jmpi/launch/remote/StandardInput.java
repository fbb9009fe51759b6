package io.jmpi.launch.remote;

import io.jmpi.launch.host.OutputSink;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** This process's input, for one rank after another. A read cannot be called off, so what it brings is kept for the next. */
final class StandardInput {
    // Guarded by the class.
    private static final byte[] UNSENT = new byte[1 << 16];
    private static int unsentBytes;

    private StandardInput() {}

    /** Returns at the end of the input, or when more has come that is not {@code wanted}. */
    static void forward(OutputSink sink, BooleanSupplier wanted) {
        byte[] bytes = new byte[UNSENT.length];
        try {
            for (int count = take(bytes, wanted); count > 0; count = take(bytes, wanted)) {
                sink.write(bytes, count);
            }
        } catch (IOException | InterruptedException e) {
            // To the rank, input that cannot be read has ended.
        }
        sink.ended();
    }

    private static synchronized int take(byte[] bytes, BooleanSupplier wanted) throws IOException {
        if (unsentBytes == 0 && wanted.getAsBoolean()) {
            unsentBytes = Math.max(0, System.in.read(UNSENT));
        }
        int count = wanted.getAsBoolean() ? unsentBytes : 0;
        System.arraycopy(UNSENT, 0, bytes, 0, count);
        unsentBytes -= count;
        return count;
    }
}

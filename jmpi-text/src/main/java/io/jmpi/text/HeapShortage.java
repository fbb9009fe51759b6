package io.jmpi.text;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Words a lack of memory, which must never pass for damage in a file. Call it once the data has become garbage. */
public final class HeapShortage {
    private static final int LONGEST_CHAIN = 32;

    private HeapShortage() {}

    public static IOException reading(Path file, Throwable cause) {
        return new IOException(message("read " + file), cause);
    }

    /** The task completes "not enough memory to". */
    public static String message(String task) {
        long mib = Math.round(Runtime.getRuntime().maxMemory() / (double) (1 << 20));
        return "not enough memory to " + task + ": the Java heap holds " + mib
                + " MiB. Give it more, as with JAVA_TOOL_OPTIONS=-Xmx" + Math.max(1, Math.ceilDiv(4 * mib, 1024)) + "g";
    }

    /** Libraries and executors wrap the error. */
    public static boolean caused(@Nullable Throwable failure) {
        for (int depth = 0; failure != null && depth < LONGEST_CHAIN; depth++, failure = failure.getCause()) {
            if (failure instanceof OutOfMemoryError) {
                return true;
            }
        }
        return false;
    }
}

package io.jmpi.core.observe;

import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the program called jmpi, as this thread's stack tells.
 *
 * @param line null on a thread of the library
 * @param internal whether the library acts for itself, and does not just pass on the program's call
 * @param layered whether the call came through an mpi.* layer
 */
public record CallSite(@Nullable String line, boolean internal, boolean layered) {
    private static final Set<String> SERVICES =
            Set.of("io.jmpi.core.window", "io.jmpi.core.file", "io.jmpi.core.pool", "io.jmpi.core.tuning");
    private static final Set<String> LIBRARY = Set.of(
            "io.jmpi",
            "io.jmpi.spi",
            "io.jmpi.datatype",
            "io.jmpi.codec",
            "io.jmpi.patterns",
            "io.jmpi.fabric",
            "io.jmpi.trace",
            "io.jmpi.junit");
    private static final Set<String> LAYERS = Set.of("mpi", "mpjbuf", "mpjdev");

    private static final Map<String, Boolean> PROGRAM_TYPES = new ConcurrentHashMap<>();

    static CallSite here() {
        return StackWalker.getInstance()
                .walk(frames -> find(
                        frames.map(StackWalker.StackFrame::toStackTraceElement).iterator()));
    }

    /** The line alone, for a few of a rank's calls. It reads the whole stack, but has none of a {@link StackWalker}'s cost to start. */
    public static @Nullable String sampledLine() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (isProgram(frame.getClassName())) {
                return lineOf(frame);
            }
        }
        return null;
    }

    private static CallSite find(Iterator<StackTraceElement> frames) {
        boolean internal = false;
        boolean layered = false;
        while (frames.hasNext()) {
            StackTraceElement frame = frames.next();
            String type = frame.getClassName();
            String in = packageOf(type);
            if (LAYERS.contains(in)) {
                layered = true;
            } else if (SERVICES.contains(in)) {
                internal = true;
            } else if (isProgram(type)) {
                return new CallSite(lineOf(frame), internal, layered);
            }
        }
        return new CallSite(null, true, layered);
    }

    private static String lineOf(StackTraceElement frame) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String number = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
        return frame.getClassName() + "." + frame.getMethodName() + "(" + file + number + ")";
    }

    public static boolean isProgram(String type) {
        Boolean known = PROGRAM_TYPES.get(type);
        if (known == null) {
            known = !isJmpi(type) && !isJdk(type);
            PROGRAM_TYPES.put(type, known);
        }
        return known;
    }

    /** Packages below {@code mpi} are the program's. */
    public static boolean isJmpi(String type) {
        String in = packageOf(type);
        return LIBRARY.contains(in) || LAYERS.contains(in) || in.startsWith("io.jmpi.core.");
    }

    public static boolean isJdk(String type) {
        return type.startsWith("java.") || type.startsWith("jdk.") || type.startsWith("sun.");
    }

    private static String packageOf(String type) {
        return type.substring(0, Math.max(0, type.lastIndexOf('.')));
    }

    static String at(@Nullable String line) {
        return line == null ? "" : " at " + line;
    }
}

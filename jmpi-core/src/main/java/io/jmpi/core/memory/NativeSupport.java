package io.jmpi.core.memory;

import io.jmpi.jni.Jni;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** What this JVM can do through the JNI library. These are facts about the process, so they are static. */
public final class NativeSupport {
    private NativeSupport() {}

    /** Why the JNI library cannot be used, or null. The first call loads it. */
    public static @Nullable String whyNoLibrary() {
        try {
            return Jni.unavailable();
        } catch (NoClassDefFoundError e) {
            return "the JNI library (jmpi-native) is not on the class path";
        }
    }

    /** Why heap arrays cannot be pinned, or null. The first call takes tens of milliseconds. */
    public static @Nullable String whyNoPinning() {
        return Probe.WHY_NO_PINNING;
    }

    /** The name by which users know the garbage collector. */
    public static String collector() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = bean.getName();
            return name.equals("Copy") ? "Serial" : name.startsWith("PS ") ? "Parallel" : name.split(" ", 2)[0];
        }
        return "unknown";
    }

    private static final class Probe {
        static final @Nullable String WHY_NO_PINNING = run();

        private static @Nullable String run() {
            String noLibrary = whyNoLibrary();
            if (noLibrary != null) {
                return noLibrary;
            }
            String collector = collector();
            if (!collector.startsWith("G1") && !collector.startsWith("Shenandoah")) {
                return "the garbage collector (" + collector + ") cannot pin arrays; use -XX:+UseG1GC";
            }
            return Jni.pinsInPlace(new long[1]) ? null : "-Xcheck:jni copies arrays instead of pinning them";
        }
    }
}

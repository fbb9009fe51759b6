package io.jmpi.core.memory;

import io.jmpi.jni.Jni;
import io.jmpi.jni.PinSupport;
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
        String noLibrary = whyNoLibrary();
        return noLibrary != null ? noLibrary : PinSupport.whyNot();
    }

    /** The name by which users know the garbage collector. */
    public static String collector() {
        return PinSupport.collector();
    }
}

import org.jspecify.annotations.NullMarked;

/** The JNI library of jmpi. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.jni {
    requires static org.jspecify;
    requires java.management;

    exports io.jmpi.jni to
            io.jmpi.core,
            io.jmpi.fabric;
}

package mpjbuf;

/** The first step in making a {@link Buffer}, as MPJ Express programs take it. */
public final class BufferFactory {
    private BufferFactory() {}

    /** Stands for this many bytes. */
    public static RawBuffer create(int bytes) {
        return () -> bytes;
    }

    /** There is nothing to release. */
    public static void destroy(RawBuffer memory) {}
}

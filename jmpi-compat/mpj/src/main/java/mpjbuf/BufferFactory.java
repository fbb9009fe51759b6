package mpjbuf;

/** The first step in making a {@link Buffer}, as MPJ Express programs take it. */
public final class BufferFactory {
    private BufferFactory() {}

    /** There is no pool to choose. */
    public static void init(String pool) {}

    /** There is no pool to release. */
    public static void shut() {}

    /** Stands for this many bytes. */
    public static RawBuffer create(int bytes) {
        return () -> bytes;
    }

    /** There is nothing to release. */
    public static void destroy(RawBuffer memory) {}
}

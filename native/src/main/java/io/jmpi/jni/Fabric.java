package io.jmpi.jni;

/**
 * libfabric's calls on the message path. {@code io.jmpi.fabric.ProviderCalls} explains them, and has a twin of each in
 * Java. Only once {@link Jni#unavailable} has returned null.
 *
 * <p>A table is the address of 14 pointers: the fabric, the domain, the address table, the completion queue and the
 * endpoint; and then the functions {@code fi_tsend}, {@code fi_tinject}, {@code fi_trecv}, {@code fi_read}, {@code
 * fi_writemsg}, {@code fi_cq_read}, {@code fi_trywait}, {@code fi_av_insert} and {@code fi_mr_reg} from their operations.
 */
public final class Fabric {
    private Fabric() {}

    public static native long send(long table, long buffer, int bytes, long descriptor, long peer, long context);

    public static native long inject(long table, long buffer, int bytes, long peer);

    public static native long receive(long table, long buffer, int bytes, long descriptor, long context);

    public static native long read(
            long table, long buffer, long bytes, long descriptor, long peer, long from, long key, long context);

    public static native long write(
            long table,
            long buffer,
            long bytes,
            long descriptor,
            long peer,
            long to,
            long key,
            long context,
            long flags);

    /** The array holds 32 entries of three words. */
    public static native int readQueue(long table, long[] into, int attempts);

    public static native int tryWait(long table);

    public static native long insert(long table, byte[] name);

    public static native int register(long table, long address, long bytes, long access, long key, long[] into);

    public static native void deregister(long handle);
}

package io.jmpi.fabric;

/**
 * The calls into libfabric that messages cause, for one endpoint. Pointers are numbers, and results are libfabric's. A
 * foreign call takes milliseconds to link and microseconds in the interpreter, so {@link JniCalls} is used where it can
 * be, and {@link ForeignCalls} elsewhere.
 */
interface ProviderCalls {
    /** The words of an {@code fi_cq_msg_entry}, and the most entries that one read gives. */
    int ENTRY_WORDS = 3;

    int ENTRY_CONTEXT = 0;
    int ENTRY_LENGTH = 2;
    int MOST_ENTRIES = 32;

    long send(long buffer, int bytes, long descriptor, long peer, long context);

    long inject(long buffer, int bytes, long peer);

    /** Takes any tag from anyone, so that a stranger's packet cannot stay in the provider's queues. */
    long receive(long buffer, int bytes, long descriptor, long context);

    long read(long buffer, long bytes, long descriptor, long peer, long from, long key, long context);

    /** It is {@code fi_writemsg}, since only that takes flags. */
    long write(long buffer, long bytes, long descriptor, long peer, long to, long key, long context, long flags);

    /** Reads the completion queue, at most this often while it is empty. */
    int readQueue(long[] into, int attempts);

    int tryWait();

    /** Adds an endpoint's name to the address table. Returns its handle, or {@link Wire#NO_ADDRESS} if it is bad. */
    long insert(byte[] name);

    /** On success, the array gets the region's handle, descriptor and key. */
    int register(long address, long bytes, long access, long key, long[] into);

    void deregister(long handle);
}

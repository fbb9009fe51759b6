package io.jmpi;

/** An operation that is prepared once and started many times. Waiting on one that was never started returns at once. */
public interface PersistentRequest extends Request, AutoCloseable {
    /** Starts the operation on the buffers' present contents. The last start must have been waited for. */
    void start();

    /** Refuses further starts. It never waits: a started operation goes on. */
    @Override
    void close();

    /** Starts the requests in order. */
    static void startAll(PersistentRequest... requests) {
        for (PersistentRequest request : requests) {
            request.start();
        }
    }
}

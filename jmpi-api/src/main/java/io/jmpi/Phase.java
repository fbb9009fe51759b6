package io.jmpi;

/** A stretch of one thread's work that has a name in a trace. See {@link Comm#phase}. */
public interface Phase extends AutoCloseable {
    /** Ends it and any phases inside it, on the thread that began it. Any other call does nothing. */
    @Override
    void close();
}

package io.jmpi.core.pool;

/**
 * The marks of a pool's messages. The manager sends a worker one TASK at a time, which it answers with a RESULT or a
 * FAILURE, and last of all a STOP.
 */
final class PoolProtocol {
    static final int MANAGER = 0;
    static final int TAG = 0;

    static final int TASK = 0;
    static final int STOP = 1;
    static final int RESULT = 2;
    static final int FAILURE = 3;

    private PoolProtocol() {}
}

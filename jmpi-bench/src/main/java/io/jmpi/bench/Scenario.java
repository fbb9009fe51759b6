package io.jmpi.bench;

/**
 * One row of a benchmark.
 *
 * @param bytes of the message or vector; in an alltoall, of the block for each rank
 * @param timedRankFirst whether the timed rank starts the operation before the others, or after them
 */
record Scenario(Operation operation, int bytes, boolean timedRankFirst) {}

package io.jmpi.core.schedule;

/**
 * One instruction of a schedule. Sends and receives only start; the others finish before the next step. Peers are ranks
 * of the communicator, never the rank itself, and messages between two ranks match in order.
 */
public sealed interface Step {
    record Send(int peer, Slice from, SendProtocol protocol) implements Step {}

    enum SendProtocol {
        /** As the engine sees fit. */
        STANDARD,
        /** With a handshake: it finishes only once its receive has started. */
        SYNCHRONOUS,
        /** With no handshake and no credit, whatever its size. The schedule must ensure that the receive has started. */
        READY
    }

    record Receive(int peer, Slice into) implements Step {}

    /**
     * A receive that combines the message with {@code own} straight from the transport's memory: {@code into = message op
     * own}, or the other way round. Both slices are in use until it is awaited; they are the same memory or disjoint.
     */
    record ReceiveReduce(int peer, Slice own, Slice into, boolean messageIsLeft) implements Step {}

    /** The slices are disjoint or the same memory; then nothing is copied. */
    record Copy(Slice from, Slice into) implements Step {}

    /** Copies a slice {@code times} times, and moves both slices on by their strides after each. Nothing copied overlaps. */
    record StridedCopy(Slice from, Slice into, int times, long fromStride, long intoStride) implements Step {}

    /** {@code into = left op right}. {@code into} is the same memory as an operand or disjoint from it. */
    record Reduce(Slice left, Slice right, Slice into) implements Step {}

    /** Only where the call has a board. All ranks of the host have the same number of these steps. */
    record Shared(Rounds rounds) implements Step {}

    /** Waits for the send or receive that is step number {@code transfer}. */
    record Await(int transfer) implements Step {}

    /** Waits for every send and receive so far. The end of a schedule does so too. */
    record AwaitAll() implements Step {}
}

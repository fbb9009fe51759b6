package io.jmpi.core.transport;

/** What a rank wants its helper thread to be woken for. */
public enum Interest {
    /** Nothing. */
    NONE,
    /** Nothing, because a caller is polling while a rendezvous is open. Peers may leave the copying to it. */
    POLLING,
    /** Only small receives are posted: urgent frames, if watching for them costs small messages nothing. */
    SMALL_RECEIVES,
    /** A large receive is posted or a rendezvous is open: urgent frames, and whatever a transfer needs to go on. */
    RENDEZVOUS,
    /** A thread sleeps or a collective is pending: every frame, and the end of every transfer. */
    ANYTHING
}

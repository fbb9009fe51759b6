package io.jmpi.core.transport;

/**
 * A process's one endpoint towards the ranks of other jobs, on jmpi's own TCP. Its methods are called under the engine's lock,
 * and do not wait. Closing its transport closes it.
 */
public interface Bridge {
    /** Its peers are the numbers that were {@linkplain #introduce introduced}. Its counters start with {@code bridge.}. */
    Transport transport();

    /**
     * What a rank of another job needs to reach this one, and to be accepted by it. It holds a secret. Earlier cards stay good.
     *
     * @param beyondHost whether that rank may be on another host. Until then, the endpoint listens on loopback only, unless an
     *     interface is named
     */
    byte[] card(boolean beyondHost);

    /**
     * From now on the transport knows that process by this number. Both ends must be introduced before either sends, since an
     * unknown caller is refused. A process is introduced once, and a number is used once.
     *
     * @param peer this end's own number for it, which the other end does not learn
     */
    void introduce(int peer, byte[] card);
}

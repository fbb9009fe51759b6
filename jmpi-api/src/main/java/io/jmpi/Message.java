package io.jmpi;

/** A message that {@link Comm#claim} took out of matching. Receive it exactly once. */
public interface Message {
    /** Its source, tag and size. */
    Status status();

    /** Receives it. */
    Status recv(Buf<?> data);

    /** Starts to receive it. */
    Request irecv(Buf<?> data);
}

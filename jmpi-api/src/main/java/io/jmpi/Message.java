package io.jmpi;

import org.jspecify.annotations.Nullable;

/** A message that {@link Comm#claim} took out of matching. Receive it exactly once. */
public interface Message {
    /** Its source, tag and size. */
    Status status();

    /** Receives it. */
    Status recv(Buf<?> data);

    /** Starts to receive it. */
    Request irecv(Buf<?> data);

    /** Receives it as an object, through {@link Codec#standard()}. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // the caller knows what was sent
    default <T extends @Nullable Object> T recvObject() {
        return recvObject(Codec.<T>standard());
    }

    /** Receives it as an object, through this codec. */
    <T extends @Nullable Object> T recvObject(Codec<T> codec);

    /** Starts to receive it as an object, through {@link Codec#standard()}. */
    default <T extends @Nullable Object> Pending<T> irecvObject() {
        return irecvObject(Codec.<T>standard());
    }

    /** Starts to receive it as an object, which the first {@link Pending#get} decodes through this codec. */
    <T extends @Nullable Object> Pending<T> irecvObject(Codec<T> codec);
}

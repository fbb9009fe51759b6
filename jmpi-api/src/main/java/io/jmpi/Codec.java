package io.jmpi;

import io.jmpi.codec.SerializationCodec;
import io.jmpi.codec.StandardCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into the bytes of a message, and back. Programs may implement it. Several threads may call one codec at
 * once. Whatever it throws reaches the program as {@link ErrorClass#CONVERSION}.
 *
 * @param <T> the objects' type
 */
public interface Codec<T extends @Nullable Object> {
    /** Writes the value. The stream takes any number of bytes, and needs no buffering or closing. */
    void encode(T value, OutputStream out) throws IOException;

    /** Reads what {@link #encode} wrote. The stream holds exactly {@code length} bytes. */
    T decode(InputStream in, long length) throws IOException;

    /**
     * The codec of the calls that name none. It takes null, boxed primitives, strings, enums, arrays, records, lists,
     * sets, maps, deques, optionals, big numbers, UUIDs, bit sets, instants, durations, and local dates and times, nested
     * up to 256 deep and with no cycles. It finds classes through the calling thread's context class loader, and makes
     * only records and enums by name. That a decoded value is a {@code T} is not checked: see {@link #standard(Class)}.
     */
    static <T extends @Nullable Object> Codec<T> standard() {
        return new StandardCodec<>(Object.class);
    }

    /** The standard codec for values of this class, or null. It also finds classes through that class's loader. */
    static <T> Codec<T> standard(Class<T> type) {
        return new StandardCodec<>(Objects.requireNonNull(type, "type"));
    }

    /** Java serialization. It decodes only the classes that the filter allows: "undecided" counts as a refusal. */
    static <T extends @Nullable Object> Codec<T> serialization(ObjectInputFilter filter) {
        return new SerializationCodec<>(Objects.requireNonNull(filter, "filter"));
    }
}

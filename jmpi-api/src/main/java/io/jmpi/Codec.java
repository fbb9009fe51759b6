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
     * This {@linkplain #standard() standard} codec, which also takes objects of exactly these classes, field by field and at any
     * depth. No constructor runs for a copy, and its transient fields are zero. With such a codec, an object, array or
     * collection that is referred to twice arrives as one, so a value may have cycles.
     *
     * @param <U> the type of the values, which is taken from where the result is used
     * @throws MpiException if this codec is another, or if a class has fields that its module does not open to {@code io.jmpi}
     */
    default <U extends @Nullable Object> Codec<U> allowing(Class<?>... classes) {
        throw new MpiException(
                ErrorClass.UNSUPPORTED_OPERATION, "only a standard codec can be told which classes to allow");
    }

    /**
     * This {@linkplain #standard() standard} codec, which hands each instance of the type to another codec, at any depth. Where
     * several types fit a value, its very class counts first, and then the type that was added last.
     *
     * @param <U> the type of the values, which is taken from where the result is used
     * @throws MpiException if this codec is another
     */
    default <U extends @Nullable Object, V> Codec<U> with(Class<V> type, Codec<V> codec) {
        throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, "only a standard codec can hand a type to another");
    }

    /**
     * The codec of the calls that name none. It takes null, boxed primitives, strings, enums, arrays, records, lists, sets,
     * maps, deques, optionals and the JDK's value types, nested up to 256 deep and with no cycles. It finds classes through the
     * calling thread's context class loader, and makes only records and enums by name: see {@link #allowing} and {@link #with}
     * for others. That a decoded value is a {@code T} is not checked: see {@link #standard(Class)}.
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

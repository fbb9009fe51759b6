package io.jmpi.codec;

import io.jmpi.Codec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A format byte, and then one value: its {@link Kind}, and what that kind needs. */
public final class StandardCodec<T extends @Nullable Object> implements Codec<T> {
    /** Bounds the recursion of both directions. */
    static final int DEEPEST_NESTING = 256;

    private static final int FORMAT = 0xb2;

    private final Class<?> type;
    private final Vocabulary vocabulary;

    public StandardCodec(Class<?> type) {
        this(boxed(type), new Vocabulary(new ClassFinder(type.getClassLoader())));
    }

    private StandardCodec(Class<?> type, Vocabulary vocabulary) {
        this.type = type;
        this.vocabulary = vocabulary;
    }

    @Override
    public <U extends @Nullable Object> Codec<U> allowing(Class<?>... classes) {
        return new StandardCodec<>(type, vocabulary.allowing(classes));
    }

    @Override
    public <U extends @Nullable Object, V> Codec<U> with(Class<V> valueType, Codec<V> codec) {
        return new StandardCodec<>(type, vocabulary.with(boxed(valueType), Objects.requireNonNull(codec, "codec")));
    }

    Codec<List<T>> ofLists() {
        return new StandardCodec<>(List.class, vocabulary);
    }

    static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    @Override
    public void encode(T value, OutputStream out) throws IOException {
        Sink sink = new Sink(out);
        sink.putByte(FORMAT);
        try {
            new Encoder(sink, vocabulary).writeWhole(value, type);
        } catch (Refusal e) {
            throw e.complete();
        }
        sink.flush();
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // null comes out only where it went in
    public T decode(InputStream in, long length) throws IOException {
        Source source = new Source(in, length);
        if (length == 0 || source.getByte() != (byte) FORMAT) {
            throw new IOException("the bytes were not written by the standard codec");
        }
        Object value;
        try {
            value = new Decoder(source, vocabulary).readWhole();
        } catch (Refusal e) {
            throw e.complete();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            // A date out of range, keys that cannot be compared or hashed, a class that cannot be
            // initialised, and so on.
            throw new IOException("the bytes describe an invalid value: " + e, e);
        }
        if (source.remaining() > 0) {
            throw new IOException(source.remaining() + " bytes follow the value");
        }
        if (value != null && !type.isInstance(value)) {
            throw new IOException(
                    "a " + value.getClass().getTypeName() + " came where a " + type.getTypeName() + " was due");
        }
        return (T) value;
    }
}

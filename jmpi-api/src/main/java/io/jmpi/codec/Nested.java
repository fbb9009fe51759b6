package io.jmpi.codec;

import io.jmpi.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs a program's codec on a part of a message. The part has its length before it, so that codec sees no other bytes. */
final class Nested {
    private Nested() {}

    static <T extends @Nullable Object> byte[] encode(Codec<T> codec, T value) throws Refusal {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            codec.encode(value, bytes);
        } catch (IOException | RuntimeException e) {
            throw new Refusal("has a codec that threw " + e, e);
        }
        return bytes.toByteArray();
    }

    static <T extends @Nullable Object> T decode(Codec<T> codec, Source in) throws IOException {
        byte[] bytes = (byte[]) in.getArray(Bulk.BYTES);
        try {
            return codec.decode(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException | RuntimeException e) {
            throw new Refusal("has a codec that threw " + e, e);
        }
    }
}

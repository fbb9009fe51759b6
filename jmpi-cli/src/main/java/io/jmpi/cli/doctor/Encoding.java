package io.jmpi.cli.doctor;

import io.jmpi.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The bytes in which the doctor's processes pass records to each other. */
final class Encoding {
    private Encoding() {}

    static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Codec.standard().encode(value, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static <T> T decode(byte[] bytes, Class<T> type) {
        try {
            return Codec.standard(type).decode(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException e) {
            throw new UncheckedIOException("all hosts need the same build of jmpi: " + e.getMessage(), e);
        }
    }
}

package io.jmpi.tests.fuzz;

import io.jmpi.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Bytes give an IOException, or else a value that can be sent on. */
final class CodecTarget {
    private static final Codec<Object> CODEC = Codec.standard();

    record Node(int weight, String name, List<Node> children) {}

    private CodecTarget() {}

    static boolean accepts(byte[] input) {
        Object value;
        try {
            value = CODEC.decode(new ByteArrayInputStream(input), input.length);
        } catch (IOException refused) {
            return false;
        }
        encode(value);
        return true;
    }

    /** Inputs that name classes, or are otherwise too intricate to spell in the corpus. */
    static List<byte[]> samples() {
        return Stream.of(
                        new Node(1, "root", List.of(new Node(2, "\u03bb", List.of()))),
                        new DayOfWeek[][] {{DayOfWeek.MONDAY, null}},
                        Map.of(Optional.of(1L), new double[] {1, 2}),
                        new TreeSet<>(List.of(new BigDecimal("1e9"), new BigDecimal("-0.25"))),
                        List.of(Instant.EPOCH, LocalDateTime.of(2000, 1, 2, 3, 4)))
                .map(CodecTarget::encode)
                .toList();
    }

    private static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            CODEC.encode(value, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}

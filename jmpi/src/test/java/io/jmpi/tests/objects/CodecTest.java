package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertMentions;
import static io.jmpi.tests.objects.Checks.decode;
import static io.jmpi.tests.objects.Checks.encode;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Codec;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The standard codec alone, on good values and on damaged bytes. */
class CodecTest {
    private static final AtomicBoolean INITIALISED = new AtomicBoolean();

    private record Chain(Chain next) {}

    private record Table(ConcurrentHashMap<String, String> cells) {}

    private record Good(int count) {
        Good {
            if (count < 0) {
                throw new IllegalArgumentException("negative count");
            }
        }
    }

    private record Twin(long count) {}

    private enum Mood {
        CALM
    }

    static final class Trap {
        static {
            INITIALISED.set(true);
        }

        private Trap() {}
    }

    @Property(tries = 500, seed = "1")
    void nestedValuesComeBackEqual(@ForAll long seed) throws IOException {
        Object value = Samples.value(new Random(seed), 4);
        assertEquals(value, decode(encode(value)));
    }

    @Property(tries = 200, seed = "2")
    void stringsComeBackEqual(@ForAll String text) throws IOException {
        assertEquals(text, decode(encode(text)));
    }

    @Property(tries = 30, seed = "3")
    void arraysKeepTheirClassAndElements(@ForAll @IntRange(max = 40_000) int length) throws IOException {
        Object[] sent = Samples.arrays(new Random(length), length);
        Object[] received = (Object[]) decode(encode(sent));
        assertArrayEquals(sent, received);
        for (int i = 0; i < sent.length; i++) {
            assertEquals(sent[i].getClass(), received[i].getClass());
        }
    }

    @Test
    void damagedBytesGiveAValueOrAnIoException() throws IOException {
        Random random = new Random(4);
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] bytes = encode(trial % 8 == 0 ? Samples.arrays(random, 2) : Samples.value(random, 3));
            assertThrows(IOException.class, () -> decode(Arrays.copyOf(bytes, random.nextInt(bytes.length))));
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 40 : 256);
            }
            try {
                decode(bytes);
            } catch (IOException expected) {
                refused++;
            }
        }
        assertTrue(refused > 2500, refused + " were refused");
    }

    @Test
    void aLengthIsCheckedBeforeAnythingIsAllocated() throws IOException {
        for (Object empty : List.of(new double[0], "", List.of(), new String[0])) {
            byte[] head = encode(empty);
            byte[] bytes = Arrays.copyOf(head, head.length + 4);
            System.arraycopy(new byte[] {-1, -1, -1, -1, 7}, 0, bytes, head.length - 1, 5);
            assertUndecodable(bytes, "2147483647 exceeds the 0 bytes");
        }
    }

    @Test
    void nestingIsLimitedInBothDirections() throws IOException {
        Chain deepest = null;
        for (int depth = 0; depth < 256; depth++) {
            deepest = new Chain(deepest);
        }
        assertArrayEquals(encode(deepest), encode(decode(encode(deepest))));
        assertUnencodable(new Chain(deepest), "more than 256 deep");

        byte[] oneLevel = encode(List.of(List.of()));
        byte[] endless = Arrays.copyOf(oneLevel, 100_001);
        for (int i = 3; i < endless.length; i++) {
            endless[i] = endless[i - 2];
        }
        assertUndecodable(endless, "more than 256 deep");
    }

    @Test
    void noOtherClassIsInitialisedByName() throws IOException {
        assertUndecodable(renamed(new Good(1), "$Good", "$Trap"), "Trap is not a record");
        assertUndecodable(renamed(Mood.CALM, "$Mood", "$Trap"), "Trap is not an enum");
        assertEquals(
                Trap[].class, decode(renamed(new Good[1], "$Good", "$Trap")).getClass());
        assertFalse(INITIALISED.get());
    }

    @Test
    void aRecordMustExistMatchAndAcceptItsValues() throws IOException {
        assertUndecodable(renamed(new Good(1), "$Good", "$Gone"), "there is no class", "Gone");
        assertUndecodable(renamed(new Twin(1), "$Twin", "$Good"), "other components");
        byte[] negative = encode(new Good(1));
        negative[negative.length - 1] = -1;
        assertUndecodable(negative, "negative count");
    }

    @Test
    void whatCannotBeRebuiltIsRefusedByTheSender() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(new Object[] {cycle});
        assertUnencodable(cycle, "contains itself");
        assertUnencodable(new Object[] {Checks.UNSUPPORTED}, "value[0] is a java.lang.StringBuilder");
        assertUnencodable(new TreeSet<String>(Comparator.reverseOrder()), "comparator");
        assertUnencodable(new Table(new ConcurrentHashMap<>()), "would arrive as java.util.LinkedHashMap");
    }

    @Test
    @SuppressWarnings("unchecked")
    void anEmptyEnumCollectionKeepsItsEnum() throws IOException {
        EnumSet<Mood> set = (EnumSet<Mood>) decode(encode(EnumSet.noneOf(Mood.class)));
        assertEquals(EnumSet.allOf(Mood.class), EnumSet.complementOf(set));
        EnumMap<Mood, String> map = (EnumMap<Mood, String>) decode(encode(new EnumMap<Mood, String>(Mood.class)));
        map.put(Mood.CALM, "a key of another enum would throw");
        assertEquals(set.getClass(), EnumSet.copyOf(map.keySet()).getClass());
    }

    @Test
    void nestedContainersCannotClaimTheSameBytes() throws IOException {
        byte[] oneLevel = encode(List.of(List.of()));
        byte[] greedy = Arrays.copyOf(oneLevel, 140);
        greedy[2] = 127;
        greedy[4] = 127;
        assertUndecodable(greedy, "more elements than the message has bytes");
    }

    /** The filter is that of docs/objects.md, with this package. */
    @Test
    void theDocumentedFilterTakesAProgramsClassesAndTheirCollections() throws IOException {
        Codec<Object> codec = Codec.serialization(ObjectInputFilter.Config.createFilter(
                "io.jmpi.tests.objects.**;java.lang.*;java.util.**;java.time.**;java.math.*;!*"));
        List<Object> value = new ArrayList<>(List.of(
                Mood.CALM, Map.of("a", new BigDecimal("1.5")), new HashMap<>(Map.of(1, LocalDate.EPOCH)), Set.of(2L)));
        assertEquals(value, Checks.decode(codec, Checks.encode(codec, value)));
        assertArrayEquals(new double[][] {{1}}, (double[][]) Checks.decode(
                codec, Checks.encode(codec, new double[][] {{1}})));
        byte[] other = Checks.encode(codec, URI.create("a:b"));
        assertMentions(
                assertThrows(IOException.class, () -> Checks.decode(codec, other)), "does not allow java.net.URI");
    }

    @Test
    void collectionsKeepTheirOrder() throws IOException {
        List<Integer> order = List.of(3, 1, 2);
        assertEquals(order, List.copyOf((ArrayDeque<?>) decode(encode(new ArrayDeque<>(order)))));
        assertEquals(List.of(1, 2, 3), List.copyOf((TreeSet<?>) decode(encode(new TreeSet<>(order)))));
    }

    private static byte[] renamed(Object value, String from, String to) throws IOException {
        return new String(encode(value), StandardCharsets.ISO_8859_1)
                .replace(from, to)
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    private static void assertUnencodable(Object value, String words) {
        assertMentions(assertThrows(IOException.class, () -> encode(value)), words);
    }

    private static void assertUndecodable(byte[] bytes, String... words) {
        assertMentions(assertThrows(IOException.class, () -> decode(bytes)), words);
    }
}

package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertFails;
import static io.jmpi.tests.objects.Checks.assertMentions;
import static io.jmpi.tests.objects.Checks.decode;
import static io.jmpi.tests.objects.Checks.encode;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.junit.MpiTest;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The standard codec with classes that the program allows, and with codecs of the program's inside it. */
@SuppressWarnings("UnusedVariable") // the codec reads the fields
class OrdinaryClassesTest {
    private static final AtomicInteger STRANGERS_SEEN = new AtomicInteger();

    private static final Codec<Money> MONEY = new Codec<>() {
        @Override
        public void encode(Money money, OutputStream out) throws IOException {
            new DataOutputStream(out).writeLong(money.cents.get());
        }

        @Override
        public Money decode(InputStream in, long length) throws IOException {
            return new Money(new DataInputStream(in).readLong());
        }
    };

    private static final Codec<Object> CODEC =
            Codec.standard().allowing(Base.class, Node.class, Only.class).with(Money.class, MONEY);

    abstract static class Base {
        private final int id;

        Base(int id) {
            this.id = id;
        }

        @Override
        public final int hashCode() {
            return id;
        }

        @Override
        public final boolean equals(Object other) {
            return other instanceof Base base && base.id == id;
        }
    }

    static final class Node extends Base {
        final Object lock = new Object();
        final List<Object> held = new ArrayList<>();
        final Set<Node> neighbours = new LinkedHashSet<>();
        final Map<Node, Object> byNode = new LinkedHashMap<>();
        Node next;
        Node previous;
        double weight;
        transient String cache = "not sent";

        Node(int id) {
            super(id);
        }
    }

    /** As Kotlin compiles an object. */
    static final class Only extends Base {
        static final Only INSTANCE = new Only();

        private Only() {
            super(-100);
        }
    }

    /** Its hash depends on a set that is in a cycle with it. */
    static final class Person {
        final Set<Node> groups = new HashSet<>();

        @Override
        public int hashCode() {
            return groups.hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Person person && person.groups.equals(groups);
        }
    }

    record Weighed(Node node, double weight) {
        Weighed {
            weight = node.weight;
        }
    }

    static class Money {
        final AtomicLong cents;

        Money(long cents) {
            this.cents = new AtomicLong(cents);
        }
    }

    record Edge(Node to, Optional<Object> label) {}

    record Shelf(Set<Node> nodes) {}

    static final class Order {
        List<Line> lines = new ArrayList<>();
    }

    static final class Line {
        Map<String, Price[]> prices = new HashMap<>();
    }

    static final class Price {}

    /** Its name is as long as that of Node. */
    static final class Mole {
        static {
            STRANGERS_SEEN.incrementAndGet();
        }
    }

    static final class Tags extends HashSet<String> {
        private static final long serialVersionUID = 1;

        transient int lookups;
    }

    @Property(tries = 300, seed = "1")
    void randomGraphsKeepTheirValuesAndTheirShape(@ForAll long seed) throws IOException {
        Node[] graph = graph(new Random(seed));
        assertAlike(graph, copy(graph), new IdentityHashMap<>());
    }

    private static Node[] graph(Random random) {
        Node[] nodes = new Node[1 + random.nextInt(12)];
        Arrays.setAll(nodes, id -> new Node(id + 1));
        Supplier<Node> any = () -> nodes[random.nextInt(nodes.length)];
        double[] shared = random.doubles(3).toArray();
        for (Node node : nodes) {
            node.weight = random.nextGaussian();
            node.next = random.nextBoolean() ? any.get() : null;
            node.previous = random.nextBoolean() ? any.get() : null;
            for (int left = random.nextInt(5); left > 0; left--) {
                switch (random.nextInt(9)) {
                    case 0 -> node.neighbours.add(any.get());
                    case 1 -> node.byNode.put(any.get(), Samples.scalar(random));
                    case 2 -> node.held.add(any.get().held);
                    case 3 -> node.held.add(new Edge(any.get(), Optional.ofNullable(Samples.value(random, 2))));
                    case 4 -> node.held.add(new Money(random.nextLong()));
                    case 5 -> node.held.add(shared);
                    case 6 -> node.held.add(Optional.of(new Object[] {any.get(), nodes}));
                    case 7 -> node.held.add(Only.INSTANCE);
                    default -> node.held.add(Samples.value(random, 2));
                }
            }
        }
        return nodes;
    }

    /** {@code twins} maps the objects so far to their copies, so what was shared must be shared. */
    private static void assertAlike(Object sent, Object got, Map<Object, Object> twins) {
        boolean mutable = sent instanceof Node
                || sent instanceof ArrayList
                || (sent != null && sent.getClass().isArray());
        Object twin = mutable ? twins.putIfAbsent(sent, got) : null;
        if (twin != null) {
            assertSame(twin, got);
        } else if (sent instanceof Node node) {
            Node copy = (Node) got;
            assertNotSame(node, copy);
            assertEquals(
                    List.of(node, node.weight, node.neighbours, node.byNode),
                    List.of(copy, copy.weight, copy.neighbours, copy.byNode));
            assertNull(copy.cache);
            assertNotNull(copy.lock);
            assertAlike(partsOf(node), partsOf(copy), twins);
        } else if (sent instanceof ArrayList<?> list) {
            assertAlike(list.toArray(), ((List<?>) got).toArray(), twins);
        } else if (sent instanceof Object[] array) {
            assertEquals(array.length, ((Object[]) got).length);
            for (int i = 0; i < array.length; i++) {
                assertAlike(array[i], ((Object[]) got)[i], twins);
            }
        } else if (sent instanceof Optional<?> optional) {
            assertAlike(optional.orElse(null), ((Optional<?>) got).orElse(null), twins);
        } else if (sent instanceof Edge edge) {
            assertEquals(edge.label(), ((Edge) got).label());
            assertAlike(edge.to(), ((Edge) got).to(), twins);
        } else if (sent instanceof Only) {
            assertSame(sent, got);
        } else if (sent instanceof Money money) {
            assertEquals(money.cents.get(), ((Money) got).cents.get());
        } else {
            assertTrue(Objects.deepEquals(sent, got), () -> sent + " came as " + got);
        }
    }

    private static Object[] partsOf(Node node) {
        return new Object[] {
            node.held,
            node.next,
            node.previous,
            node.neighbours.toArray(),
            node.byNode.keySet().toArray()
        };
    }

    @Test
    void aDoublyLinkedListMayHaveAnyLength() throws IOException {
        Node head = new Node(0);
        for (Node last = head; last.hashCode() < 20_000; last = last.next) {
            last.next = new Node(last.hashCode() + 1);
            last.next.previous = last;
        }
        Node last = (Node) copy(head);
        for (; last.next != null; last = last.next) {
            assertSame(last, last.next.previous);
        }
        assertEquals(20_000, last.hashCode());
        last.held.add(new Price());
        Node first = last;
        while (first.previous != null) {
            first = first.previous;
        }
        assertRefused(CODEC, first, "value...(a Node far down).next.next", ".next.held[0] is a");
    }

    @Test
    void aGraphMayHaveAnyDepth() throws IOException {
        Node[] ring = new Node[3000];
        Arrays.setAll(ring, Node::new);
        for (int i = 0; i < ring.length; i++) {
            ring[i].neighbours.addAll(List.of(ring[(i + 1) % ring.length], ring[(i + 7) % ring.length]));
        }
        Node[] copy = (Node[]) copy(ring);
        for (int i = 0; i < ring.length; i++) {
            assertEquals(ring[i].neighbours, copy[i].neighbours);
            assertSame(
                    copy[(i + 1) % ring.length], copy[i].neighbours.iterator().next());
        }
    }

    @Test
    void aKeyIsFoundThoughItsHashNeedsAnotherSetOfTheCycle() throws IOException {
        Codec<Object> codec = CODEC.allowing(Person.class);
        Person person = new Person();
        Node group = new Node(5);
        person.groups.add(group);
        group.held.add(new HashSet<>(Set.of(person)));
        Person copy = (Person) decode(codec, encode(codec, person));
        assertTrue(((Set<?>) copy.groups.iterator().next().held.getFirst()).contains(copy));
    }

    @Test
    void keysThatDoubleTheirPartsAreRefusedQuickly() throws IOException {
        List<Object> doubling = List.of(1);
        for (int level = 0; level < 100; level++) {
            doubling = List.of(doubling, doubling);
        }
        byte[] bytes = encode(CODEC, List.of(doubling));
        assertInstanceOf(List.class, decode(CODEC, bytes));
        bytes[1] = encode(Set.of())[1];
        assertMentions(assertThrows(IOException.class, () -> decode(CODEC, bytes)), "share so many parts");
    }

    @Test
    void emptyConstantsArriveApart() throws IOException {
        Object[] copy = (Object[]) copy(new Object[] {List.of(), List.of()});
        assertNotSame(copy[0], copy[1]);
    }

    @Test
    void aRecordIsNeverBuiltFromAnUnfinishedCollection() throws IOException {
        Node node = new Node(1);
        node.held.add(new Edge(node, Optional.empty()));
        Node copy = (Node) copy(node);
        assertSame(copy, ((Edge) copy.held.getFirst()).to());
        node.held.add(new Shelf(Set.of(node)));
        assertMentions(
                assertThrows(IOException.class, () -> copy(node)), "value.held[1] is a record with a collection");
        node.weight = 3;
        node.held.set(1, new Weighed(node, 0));
        assertMentions(
                assertThrows(IOException.class, () -> copy(node)),
                "value.held[1] is a record whose constructor computes");
    }

    @Test
    void aRefusalGivesThePathAndACallThatWorks() throws IOException {
        Order order = new Order();
        order.lines.add(new Line());
        order.lines.add(new Line());
        order.lines.getLast().prices.put("net", new Price[] {null, new Price()});
        String whole = "pass Codec.standard().allowing(Order.class, Line.class, Price.class)";
        assertRefused(
                Codec.standard(), Map.of("k", Optional.of(order)), "value[k] is a " + Order.class.getName(), whole);
        Codec<Object> some = Codec.standard().allowing(Order.class, Line.class);
        assertRefused(some, order, "value.lines[1].prices[net][1] is a " + Price.class.getName(), whole);
        byte[] bytes = encode(Codec.standard().allowing(Order.class, Line.class, Price.class), order);
        assertMentions(
                assertThrows(IOException.class, () -> decode(some, bytes)),
                "value.lines[1].prices[net][1] is a",
                whole);
    }

    @Test
    void whatHidesItsStateNeedsACodec() {
        Codec<Object> codec = Codec.standard().allowing(Money.class);
        assertRefused(
                codec,
                new Money(1),
                "value.cents is a java.util.concurrent.atomic.AtomicLong",
                "allowing(Money.class).with(AtomicLong.class, yourCodec)");
        assertRefused(codec, StandardCharsets.UTF_8, ".with(Charset.class, yourCodec)");
        assertRefused(codec, List.of((Runnable) () -> {}), "value[0]", "a lambda");
        assertFails(ErrorClass.ARG, () -> codec.allowing(AtomicLong.class), "with(AtomicLong.class, yourCodec)");
        assertFails(ErrorClass.ARG, () -> codec.allowing(Tags.class), "with(Tags.class, yourCodec)");
        assertFails(ErrorClass.UNSUPPORTED_OPERATION, () -> MONEY.allowing(Node.class), "standard");
    }

    @Test
    void aCodecServesSubclassesAndItsFailureHasAPath() throws IOException {
        assertEquals(7, ((Money) copy(new Money(7) {})).cents.get());
        byte[] bytes = encode(CODEC, List.of(new Money(7)));
        assertMentions(
                assertThrows(IOException.class, () -> decode(bytes)), "value[0]", "with(Money.class, yourCodec)");
        bytes[bytes.length - Long.BYTES - 1]--;
        assertMentions(assertThrows(IOException.class, () -> decode(CODEC, bytes)), "value[0] has a codec that threw");
    }

    @Test
    void damagedBytesBuildNoClassThatWasNotAllowed() throws IOException {
        byte[] renamed = new String(encode(CODEC, new Node(1)), StandardCharsets.ISO_8859_1)
                .replace("$Node", "$Mole")
                .getBytes(StandardCharsets.ISO_8859_1);
        assertMentions(
                assertThrows(IOException.class, () -> decode(CODEC, renamed)), "Mole, which the codec does not allow");
        Random random = new Random(2);
        int refused = 0;
        for (int trial = 0; trial < 2000; trial++) {
            byte[] bytes = trial % 4 == 0 ? renamed.clone() : encode(CODEC, graph(random));
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 60 : 256);
            }
            try {
                decode(CODEC, bytes);
            } catch (IOException expected) {
                refused++;
            }
        }
        assertTrue(refused > 1000, refused + " were refused");
        assertEquals(0, STRANGERS_SEEN.get());
    }

    @MpiTest(ranks = 3)
    void theCodecTakesItsTypeFromTheCall(Comm world) {
        List<Node> nodes =
                world.allgatherObjects(new Node(world.rank()), Codec.standard().allowing(Node.class));
        assertEquals(List.of(new Node(0), new Node(1), new Node(2)), nodes);
    }

    private static Object copy(Object value) throws IOException {
        return decode(CODEC, encode(CODEC, value));
    }

    private static void assertRefused(Codec<Object> codec, Object value, String... words) {
        assertMentions(assertThrows(IOException.class, () -> encode(codec, value)), words);
    }
}

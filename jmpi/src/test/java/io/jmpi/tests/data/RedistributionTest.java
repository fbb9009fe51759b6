package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Gathered;
import io.jmpi.junit.MpiTest;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

class RedistributionTest {
    record Vec(double x, double y) {}

    record Particle(int id, Vec at) {}

    /** Rank 1 starts with nothing, and the last rank ends so. */
    private static int[] idsOf(int rank) {
        return new Random(rank).ints(rank == 1 ? 0 : 9000, 0, 1 << 20).toArray();
    }

    private static int[] ownedBy(Comm world) {
        return IntStream.range(0, world.size())
                .flatMap(rank -> IntStream.of(idsOf(rank)))
                .filter(id -> id % 3 == world.rank())
                .toArray();
    }

    private static Particle[] particles(int[] ids) {
        return IntStream.of(ids)
                .mapToObj(id -> new Particle(id, new Vec(id, -id)))
                .toArray(Particle[]::new);
    }

    @MpiTest(ranks = 4)
    void elementsReachTheirOwnersInOrder(Comm world) {
        int[] ids = idsOf(world.rank());
        Gathered<int[]> mine = world.redistributed(Buf.of(ids), index -> ids[index] % 3);
        assertArrayEquals(ownedBy(world), mine.array());
        assertEquals(0, mine.count(1));

        int[] pairs = IntStream.of(ids).flatMap(id -> IntStream.of(id, -id)).toArray();
        assertArrayEquals(
                IntStream.of(ownedBy(world))
                        .flatMap(id -> IntStream.of(id, -id))
                        .toArray(),
                world.redistributed(Buf.of(pairs).as(Datatype.INT.contiguous(2)), index -> ids[index] % 3)
                        .array());

        assertArrayEquals(
                particles(ownedBy(world)), world.redistributed(particles(ids), particle -> particle.id() % 3));
        assertArrayEquals(
                particles(ownedBy(world)),
                world.redistributed(Buf.of(particles(ids)), index -> ids[index] % 3)
                        .array());
    }

    @MpiTest(ranks = 4)
    void objectsReachTheirOwnersThroughAnyCodec(Comm world) {
        List<String> words = IntStream.of(idsOf(world.rank()))
                .limit(50)
                .mapToObj(Integer::toString)
                .toList();
        ToIntFunction<String> owner = word -> Integer.parseInt(word) % 3;
        List<String> expected = world.allgatherObjects(words).stream()
                .flatMap(List::stream)
                .filter(word -> owner.applyAsInt(word) == world.rank())
                .toList();
        assertEquals(expected, world.redistributedObjects(words, owner));
        assertEquals(
                expected,
                world.redistributedObjects(words, owner, Codec.serialization(_ -> ObjectInputFilter.Status.ALLOWED)));
    }

    @MpiTest
    void anOwnerMustBeARank(Comm world) {
        assertFails(
                ErrorClass.RANK,
                "the owner of element 1 is -3",
                () -> world.redistributed(Buf.of(new int[2]), index -> -3 * index));
        assertFails(
                ErrorClass.RANK, "the owner of element 0 is 2", () -> world.redistributedObjects(Set.of("a"), _ -> 2));
    }
}

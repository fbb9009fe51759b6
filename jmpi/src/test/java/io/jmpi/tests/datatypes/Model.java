package io.jmpi.tests.datatypes;

import io.jmpi.Datatype;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** A random datatype beside its type map, written out entry by entry as the standard defines it. */
record Model(Datatype<?> type, List<Entry> entries, long lower, long upper, boolean marked) {
    static final List<Datatype<?>> PRIMITIVES = List.of(
            Datatype.BYTE, Datatype.CHAR, Datatype.SHORT, Datatype.INT, Datatype.LONG, Datatype.FLOAT, Datatype.DOUBLE);

    record Entry(long at, Datatype<?> primitive) {
        long end() {
            return at + primitive.size();
        }
    }

    private record Copy(Model of, long at) {}

    long extent() {
        return upper - lower;
    }

    /** The entries of several elements. */
    List<Entry> times(long count) {
        List<Copy> copies = new ArrayList<>();
        addBlock(copies, this, 0, count);
        return join(type, copies).entries;
    }

    static Model random(Random random, int depth, List<Datatype<?>> leaves) {
        if (depth == 0) {
            Datatype<?> leaf = leaves.get(random.nextInt(leaves.size()));
            return new Model(leaf, List.of(new Entry(0, leaf)), 0, leaf.size(), false);
        }
        int kind = random.nextInt(10);
        if (kind >= 8) {
            return struct(random, depth, leaves);
        }
        Model old = random(random, depth - 1, leaves);
        int count = random.nextInt(20) == 0 ? 0 : random.nextInt(1, 5);
        long length = random.nextInt(1, 4);
        long[] lengths = random.longs(count, 0, 4).toArray();
        long[] offsets = random.longs(count, -9, 30).toArray();
        long[] same = LongStream.generate(() -> length).limit(count).toArray();
        long stride = random.nextLong(-6, 12);
        long[] steps = LongStream.range(0, count).map(i -> i * stride).toArray();
        Datatype<?> type = old.type;
        return switch (kind) {
            case 0 -> old.blocks(type.contiguous(count), new long[] {count}, new long[1], 0);
            case 1 -> old.blocks(type.vector(count, length, stride), same, steps, old.extent());
            case 2 -> old.blocks(type.vectorBytes(count, length, 6 * stride), same, steps, 6);
            case 3 -> old.blocks(type.indexed(lengths, offsets), lengths, offsets, old.extent());
            case 4 -> old.blocks(type.indexed(length, offsets), same, offsets, old.extent());
            case 5 ->
                random.nextBoolean()
                        ? old.blocks(type.indexedBytes(lengths, offsets), lengths, offsets, 1)
                        : old.blocks(type.indexedBytes(length, offsets), same, offsets, 1);
            case 6 -> old.subarray(random);
            default -> {
                long extent = random.nextBoolean() ? old.extent() + 8 * length : 4 * stride;
                yield new Model(type.resized(stride, extent), old.entries, stride, stride + extent, true);
            }
        };
    }

    private Model blocks(Datatype<?> built, long[] lengths, long[] offsets, long scale) {
        List<Copy> copies = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            addBlock(copies, this, offsets[i] * scale, lengths[i]);
        }
        return join(built, copies);
    }

    private Model subarray(Random random) {
        int dimensions = random.nextInt(1, 4);
        long[] sizes = random.longs(dimensions, 1, 5).toArray();
        long[] subsizes =
                LongStream.of(sizes).map(size -> random.nextLong(size) + 1).toArray();
        long[] starts = new long[dimensions];
        long cells = 1;
        for (int d = 0; d < dimensions; d++) {
            starts[d] = random.nextLong(sizes[d] - subsizes[d] + 1);
            cells *= sizes[d];
        }
        boolean rowMajor = random.nextBoolean();
        List<Copy> copies = new ArrayList<>();
        for (long cell = 0; cell < cells; cell++) {
            boolean inside = true;
            long rest = cell;
            for (int i = 0; i < dimensions; i++) {
                int d = rowMajor ? dimensions - 1 - i : i;
                inside &= rest % sizes[d] >= starts[d] && rest % sizes[d] < starts[d] + subsizes[d];
                rest /= sizes[d];
            }
            addBlock(copies, this, cell * extent(), inside ? 1 : 0);
        }
        Datatype<?> built = type.subarray(
                sizes, subsizes, starts, rowMajor ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR);
        return new Model(built, join(built, copies).entries, 0, cells * extent(), true);
    }

    private static Model struct(Random random, int depth, List<Datatype<?>> leaves) {
        int count = random.nextInt(1, 4);
        long[] lengths = random.longs(count, 0, 3).toArray();
        long[] offsets = new long[count];
        Datatype<?>[] types = new Datatype<?>[count];
        List<Copy> copies = new ArrayList<>();
        long end = random.nextLong(-16, 16);
        for (int i = 0; i < count; i++) {
            Model member = random(random, random.nextInt(depth), leaves);
            types[i] = member.type;
            offsets[i] = end + (random.nextBoolean() ? 0 : random.nextLong(-4, 20));
            end = offsets[i] + lengths[i] * member.extent();
            addBlock(copies, member, offsets[i], lengths[i]);
        }
        Model plain = join(Datatype.struct(lengths, offsets, types), copies);
        long widest =
                plain.entries.stream().mapToLong(e -> e.primitive.size()).max().orElse(1);
        long upper = plain.upper;
        while (!plain.marked && (upper - plain.lower) % widest != 0) {
            upper++;
        }
        return new Model(plain.type, plain.entries, plain.lower, upper, plain.marked);
    }

    private static void addBlock(List<Copy> copies, Model of, long at, long length) {
        for (long i = 0; i < length; i++) {
            copies.add(new Copy(of, at + i * of.extent()));
        }
    }

    private static Model join(Datatype<?> built, List<Copy> copies) {
        List<Entry> entries = new ArrayList<>();
        for (Copy copy : copies) {
            copy.of.entries.forEach(entry -> entries.add(new Entry(copy.at + entry.at, entry.primitive)));
        }
        boolean marked = copies.stream().anyMatch(copy -> copy.of.marked);
        List<Copy> bounding = copies.stream()
                .filter(copy -> marked ? copy.of.marked : !copy.of.entries.isEmpty())
                .toList();
        long lower = bounding.stream().mapToLong(c -> c.at + c.of.lower).min().orElse(0);
        long upper = bounding.stream().mapToLong(c -> c.at + c.of.upper).max().orElse(0);
        return new Model(built, entries, lower, upper, marked);
    }
}

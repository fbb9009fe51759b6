package io.jmpi.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where the bytes of a datatype lie, in the order in which they are sent. Neighbouring runs are merged, repetition stays
 * a loop, and subtrees are shared, so a shape is no larger than the arguments that built it.
 */
public sealed interface Shape {
    /** The displacement, to which those inside the shape are added. */
    long at();

    /** The bytes that it takes in a message. */
    long size();

    long primitives();

    /** The displacement of the first byte that is sent. */
    long first();

    /** Whether its bytes in a message are one stretch of memory, of whatever primitives. */
    boolean gapless();

    /** The displacement of its lowest byte. */
    long low();

    /** The bytes from its lowest to its highest. */
    long span();

    /** Whether its parts and turns all keep to spans of their own, so that it holds no byte twice. */
    boolean apart();

    Shape movedBy(long bytes);

    /** Primitives of one type that follow each other in memory. */
    record Run(long at, long size, ElementType<?> type) implements Shape {
        @Override
        public long primitives() {
            return size >> type.shift();
        }

        @Override
        public long first() {
            return at;
        }

        @Override
        public boolean gapless() {
            return true;
        }

        @Override
        public long low() {
            return at;
        }

        @Override
        public long span() {
            return size;
        }

        @Override
        public boolean apart() {
            return true;
        }

        @Override
        public Shape movedBy(long bytes) {
            return new Run(at + bytes, size, type);
        }
    }

    /** A body of at least one byte, again every {@code stride} bytes. */
    record Loop(long at, long size, long stride, Shape body) implements Shape {
        long count() {
            return size / body.size();
        }

        @Override
        public long primitives() {
            return count() * body.primitives();
        }

        @Override
        public long first() {
            return at + body.first();
        }

        @Override
        public boolean gapless() {
            return stride == body.size() && body.gapless();
        }

        @Override
        public long low() {
            return at + body.low() + Math.min(0, (count() - 1) * stride);
        }

        @Override
        public long span() {
            return body.span() + (count() - 1) * Math.abs(stride);
        }

        @Override
        public boolean apart() {
            return Math.abs(stride) >= body.span() && body.apart();
        }

        @Override
        public Shape movedBy(long bytes) {
            return new Loop(at + bytes, size, stride, body);
        }
    }

    /** Parts of at least one byte each; {@code starts} has their positions in a message. */
    @SuppressWarnings("ArrayRecordComponent") // never changed or compared
    record Series(
            long at,
            long size,
            long primitives,
            boolean gapless,
            long low,
            long span,
            boolean apart,
            Shape[] parts,
            long[] starts)
            implements Shape {
        int partAt(long position) {
            int found = position == 0 ? 0 : Arrays.binarySearch(starts, position);
            return found >= 0 ? found : -found - 2;
        }

        @Override
        public long first() {
            return at + parts[0].first();
        }

        @Override
        public Shape movedBy(long bytes) {
            return new Series(at + bytes, size, primitives, gapless, low + bytes, span, apart, parts, starts);
        }
    }

    static Shape empty() {
        return new Run(0, 0, ElementType.BYTE);
    }

    static Shape repeat(Shape body, long count, long stride) {
        long size = Math.multiplyExact(body.size(), count);
        if (size == 0 || count == 1) {
            return size == 0 ? empty() : body;
        } else if (body instanceof Run run && run.size == stride) {
            return new Run(run.at, size, run.type);
        } else if (body instanceof Loop loop && loop.stride * loop.count() == stride) {
            return new Loop(loop.at, size, loop.stride, loop.body);
        }
        return new Loop(0, size, stride, body);
    }

    static Shape join(List<Shape> shapes) {
        List<Shape> parts = new ArrayList<>();
        for (Shape shape : shapes) {
            if (shape instanceof Run run
                    && !parts.isEmpty()
                    && parts.getLast() instanceof Run last
                    && last.type.code() == run.type.code()
                    && last.at + last.size == run.at) {
                parts.set(parts.size() - 1, new Run(last.at, Math.addExact(last.size, run.size), run.type));
            } else if (shape.size() > 0) {
                parts.add(shape);
            }
        }
        if (parts.size() < 2) {
            return parts.isEmpty() ? empty() : parts.getFirst();
        }
        long[] starts = new long[parts.size()];
        long size = 0;
        long primitives = 0;
        boolean gapless = true;
        for (int i = 0; i < starts.length; i++) {
            starts[i] = size;
            gapless = gapless
                    && parts.get(i).gapless()
                    && parts.get(i).first() == parts.getFirst().first() + size;
            size = Math.addExact(size, parts.get(i).size());
            primitives += parts.get(i).primitives();
        }
        // Spans are apart if their starts and their ends, each sorted, alternate.
        long[] lows = new long[starts.length];
        long[] ends = new long[starts.length];
        boolean apart = true;
        for (int i = 0; i < starts.length; i++) {
            lows[i] = parts.get(i).low();
            ends[i] = lows[i] + parts.get(i).span();
            apart &= parts.get(i).apart();
        }
        Arrays.sort(lows);
        Arrays.sort(ends);
        for (int i = 1; i < starts.length; i++) {
            apart &= lows[i] >= ends[i - 1];
        }
        long span = ends[ends.length - 1] - lows[0];
        return new Series(0, size, primitives, gapless, lows[0], span, apart, parts.toArray(new Shape[0]), starts);
    }

    /** The whole primitives before a position that is below the shape's size. */
    static long primitivesBefore(Shape shape, long position) {
        return switch (shape) {
            case Run run -> position >> run.type.shift();
            case Loop loop ->
                position / loop.body.size() * loop.body.primitives()
                        + primitivesBefore(loop.body, position % loop.body.size());
            case Series series -> {
                int part = series.partAt(position);
                long count = primitivesBefore(series.parts[part], position - series.starts[part]);
                for (int i = 0; i < part; i++) {
                    count += series.parts[i].primitives();
                }
                yield count;
            }
        };
    }
}

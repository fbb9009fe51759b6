package io.jmpi.datatype;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Streams the runs of a shape. It keeps no position, so any range costs one descent, and threads may share it. */
public final class ShapePacker extends Packer {
    private final Object base;
    private final @Nullable MemorySegment memory;
    private final Shape shape;
    private final boolean swapped;

    /** The shape's displacements count from the start of the base. Only a base with a segment may be swapped. */
    public ShapePacker(Object base, Shape shape, boolean swapped) {
        this.base = base;
        this.shape = shape;
        this.swapped = swapped;
        memory = Bases.segmentOf(base);
    }

    @Override
    public void pack(long position, MemorySegment to, long toOffset, long bytes) {
        if (bytes > 0) {
            move(shape, 0, position, bytes, to, toOffset, true);
        }
    }

    @Override
    public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        if (bytes > 0) {
            move(shape, 0, position, bytes, from, fromOffset, false);
        }
    }

    /** Moves the bytes of a node that follow its first {@code skip}. */
    private void move(
            Shape node, long origin, long skip, long bytes, MemorySegment wire, long wireAt, boolean packing) {
        if (node instanceof Shape.Run run) {
            moveRun(run, origin + run.at(), skip, bytes, wire, wireAt, packing);
        } else if (node instanceof Shape.Loop loop) {
            moveLoop(loop, origin + loop.at(), skip, bytes, wire, wireAt, packing);
        } else {
            Shape.Series series = (Shape.Series) node;
            int index = series.partAt(skip);
            long inside = skip - series.starts()[index];
            for (long done = 0, length; done < bytes; done += length, inside = 0) {
                Shape part = series.parts()[index++];
                length = Math.min(bytes - done, part.size() - inside);
                move(part, origin + series.at(), inside, length, wire, wireAt + done, packing);
            }
        }
    }

    private void moveLoop(
            Shape.Loop loop, long origin, long skip, long bytes, MemorySegment wire, long wireAt, boolean packing) {
        Shape body = loop.body();
        long width = body.size();
        long stride = loop.stride();
        long at = origin + skip / width * stride;
        long inside = skip % width;
        long done = 0;
        if (inside > 0) {
            done = Math.min(bytes, width - inside);
            move(body, at, inside, done, wire, wireAt, packing);
            at += stride;
        }
        if (body instanceof Shape.Run run && !swapped) {
            int count = (int) Math.min((bytes - done) / width, Integer.MAX_VALUE);
            if (Strides.tryMove(base, at + run.at(), stride, width, count, wire, wireAt + done, packing)) {
                done += count * width;
                at += count * stride;
            }
        }
        for (; done < bytes; done += width, at += stride) {
            move(body, at, 0, Math.min(width, bytes - done), wire, wireAt + done, packing);
        }
    }

    private void moveRun(
            Shape.Run run, long at, long skip, long bytes, MemorySegment wire, long wireAt, boolean packing) {
        if (memory == null) {
            Bases.move(base, at + skip, wire, wireAt, bytes, packing);
        } else if (swapped && run.type().shift() > 0) {
            Packer swapping = new SwappingPacker(memory.asSlice(at, run.size()), run.type());
            Bases.move(swapping, skip, wire, wireAt, bytes, packing);
        } else if (packing) {
            MemorySegment.copy(memory, at + skip, wire, wireAt, bytes);
        } else {
            MemorySegment.copy(wire, wireAt, memory, at + skip, bytes);
        }
    }

    @Override
    public Object storage() {
        return base instanceof Packer packer ? packer.storage() : base;
    }

    @Override
    void cover(long position, long bytes, Coverage into) {
        new ShapeCoverage(into, base, swapped).add(shape, 0, position, bytes);
    }

    @Override
    boolean mayRepeat() {
        return !shape.apart() || (base instanceof Packer below && below.mayRepeat());
    }

    /** How many of these lie on top of each other. */
    public int depth() {
        return base instanceof ShapePacker below ? below.depth() + 1 : 1;
    }
}

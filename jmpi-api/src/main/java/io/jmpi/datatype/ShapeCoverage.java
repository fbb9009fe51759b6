package io.jmpi.datatype;

import java.util.ArrayList;
import java.util.List;

/** Adds a range of a shape to a {@link Coverage}, keeping its loops as loops. */
final class ShapeCoverage {
    private final Coverage coverage;
    private final Object base;
    private final boolean swapped;

    /** The loops around the node that is being added whole. */
    private final List<Coverage.Repeat> loops = new ArrayList<>();

    ShapeCoverage(Coverage coverage, Object base, boolean swapped) {
        this.coverage = coverage;
        this.base = base;
        this.swapped = swapped;
    }

    /** Adds the bytes of a node that follow its first {@code skip}. */
    void add(Shape node, long origin, long skip, long bytes) {
        long at = origin + node.at();
        if (bytes == 0) {
            return;
        } else if (bytes == node.size()) {
            addWhole(node, origin);
        } else if (node instanceof Shape.Run run) {
            SwappingPacker.cover(base, at, swapped ? run.type().size() : 1, skip, bytes, coverage);
        } else if (node instanceof Shape.Loop loop) {
            long width = loop.body().size();
            long head = Math.min(bytes, Math.floorMod(-skip, width));
            long first = Math.ceilDiv(skip, width);
            long turns = (bytes - head) / width;
            add(loop.body(), at + skip / width * loop.stride(), skip % width, head);
            addTurns(loop, at + first * loop.stride(), turns);
            add(loop.body(), at + (first + turns) * loop.stride(), 0, (bytes - head) % width);
        } else {
            Shape.Series series = (Shape.Series) node;
            int index = series.partAt(skip);
            long inside = skip - series.starts()[index];
            for (long done = 0, length; done < bytes; done += length, inside = 0) {
                Shape part = series.parts()[index++];
                length = Math.min(bytes - done, part.size() - inside);
                add(part, at, inside, length);
            }
        }
    }

    private void addWhole(Shape node, long origin) {
        long at = origin + node.at();
        if (node instanceof Shape.Loop loop) {
            addTurns(loop, at, loop.count());
        } else if (node instanceof Shape.Series series) {
            for (Shape part : series.parts()) {
                addWhole(part, at);
            }
        } else {
            coverage.add(base, at, node.size(), loops);
        }
    }

    private void addTurns(Shape.Loop loop, long at, long turns) {
        if (turns > 0) {
            loops.add(new Coverage.Repeat(loop.stride(), turns));
            addWhole(loop.body(), at);
            loops.removeLast();
        }
    }
}

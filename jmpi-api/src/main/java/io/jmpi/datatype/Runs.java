package io.jmpi.datatype;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;

/**
 * Walks the runs of a datatype that is tiled without end, one copy every extent. A run holds primitives of one type that
 * follow each other both in memory and in a message. One thread uses it at a time.
 *
 * <pre>{@code
 * for (Runs runs = new Runs(type, position); left > 0; runs.advance(n), left -= n) {
 *     n = Math.min(left, runs.length());
 *     use(runs.displacement(), n, runs.primitive());
 * }
 * }</pre>
 */
public final class Runs {
    private final Shape shape;
    private final long extent;
    private long position;
    private long displacement;
    private long length;
    private ElementType<?> primitive = ElementType.BYTE;

    /** Starts at a position, in bytes of a message. The type must hold data. */
    public Runs(Datatype<?> type, long position) {
        if (type.size() == 0) {
            throw new MpiException(ErrorClass.TYPE, "the datatype " + type + " holds no data");
        }
        shape = ((ElementType<?>) type).typemap().shape();
        extent = type.extent();
        seek(position);
    }

    /** Whether elements of the type are one run without gaps, which starts at the true lower bound. */
    public static boolean isContiguous(Datatype<?> type) {
        return ((ElementType<?>) type).typemap().shape() instanceof Shape.Run && type.size() == type.extent();
    }

    /** Whether two types that hold data, tiled without end, give the same sequence of primitives. */
    public static boolean sameSignature(ElementType<?> a, ElementType<?> b) {
        if (a.equals(b) || !a.isMixed() || !b.isMixed()) {
            return a.code() == b.code() && a.isMixed() == b.isMixed();
        }
        Runs x = new Runs(a, 0);
        Runs y = new Runs(b, 0);
        // Two periodic sequences that agree for the sum of their periods agree for ever.
        while (x.position - a.size() < b.size()) {
            if (x.primitive.code() != y.primitive.code()) {
                return false;
            }
            long step = Math.min(x.length, y.length);
            x.advance(step);
            y.advance(step);
        }
        return true;
    }

    /** The bytes of a message that come before this point. */
    public long position() {
        return position;
    }

    /** Where this point lies, in bytes from the origin of the first copy. */
    public long displacement() {
        return displacement;
    }

    /** The bytes from here to the end of the run: at least 1, and about 2^62 if the tiling has no gaps. */
    public long length() {
        return length;
    }

    /** Never a derived type. */
    public ElementType<?> primitive() {
        return primitive;
    }

    /** Moves on by any number of bytes of a message. */
    public void advance(long bytes) {
        seek(position + bytes);
    }

    /** Moves to any position. */
    public void seek(long newPosition) {
        position = newPosition;
        long at = position / shape.size() * extent;
        long inside = position % shape.size();
        for (Shape node = shape; ; ) {
            at += node.at();
            switch (node) {
                case Shape.Loop loop -> {
                    node = loop.body();
                    at += inside / node.size() * loop.stride();
                    inside %= node.size();
                }
                case Shape.Series series -> {
                    int part = series.partAt(inside);
                    node = series.parts()[part];
                    inside -= series.starts()[part];
                }
                case Shape.Run run -> {
                    displacement = at + inside;
                    length = shape instanceof Shape.Run && run.size() == extent ? 1L << 62 : run.size() - inside;
                    primitive = run.type();
                    return;
                }
            }
        }
    }
}

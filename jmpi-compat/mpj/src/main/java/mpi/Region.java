package mpi;

import io.jmpi.Buf;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The four arguments that name data in the old API. All of its items lie inside the array. */
record Region(Object array, int offset, int count, TypeMap map) {
    static Region of(@Nullable Object array, long offset, long count, @Nullable Datatype type) {
        return checked(array, offset, count, Datatype.mapOf(type));
    }

    /** MPJ Express lets a receive name more items than its array holds, provided that the message fits. */
    static Region toReceive(@Nullable Object array, int offset, int count, Datatype type) {
        TypeMap map = Datatype.mapOf(type);
        if (array != null && map.dense && map.size > 0 && map.element.arrayClass.isInstance(array)) {
            int room = (Array.getLength(array) - offset) / map.size;
            return checked(array, offset, room > 0 ? Math.min(count, room) : count, map);
        }
        return checked(array, offset, count, map);
    }

    private static Region checked(@Nullable Object array, long offset, long count, TypeMap map) {
        if (count < 0 || count > Integer.MAX_VALUE) {
            throw Errors.of("the count is " + count);
        }
        Class<?> expected = map.element.arrayClass;
        if (count == 0 || map.size == 0) {
            Object none = array != null && expected.isInstance(array)
                    ? array
                    : Array.newInstance(expected.getComponentType(), 0);
            return new Region(none, 0, 0, map);
        }
        if (array instanceof mpjbuf.Buffer packed && map.element == Element.BYTE) {
            return checked(Packing.grown(packed, offset + count * map.extent()), offset, count, map);
        }
        if (array == null || !expected.isInstance(array)) {
            throw Errors.of("MPI." + map.element + " needs a buffer of type " + expected.getSimpleName() + ", not "
                    + (array == null ? "null" : array.getClass().getSimpleName()));
        }
        long reach = (count - 1) * map.extent();
        long low = offset + map.low + Math.min(0, reach);
        long high = offset + map.high + Math.max(0, reach);
        if (low < 0 || high > Array.getLength(array)) {
            throw Errors.of("count " + count + " at offset " + offset + " needs the elements " + low + " to "
                    + (high - 1) + " of an array of length " + Array.getLength(array));
        }
        return new Region(array, (int) offset, (int) count, map);
    }

    /** A copy of the first entries: programs may pass longer arrays than a call needs. */
    static int[] first(int needed, int @Nullable [] values, String name) {
        if (values == null || values.length < needed) {
            throw Errors.of(
                    "the call needs " + needed + " " + name + ", but got " + (values == null ? "null" : values.length));
        }
        return Arrays.copyOf(values, needed);
    }

    boolean holdsObjects() {
        return map.element == Element.OBJECT;
    }

    long elements() {
        return (long) count * map.size;
    }

    /** The primitives, as plainly as they can be described. */
    Buf<Object> buf() {
        return map.dense ? map.element.view(array).slice(offset, elements()) : items();
    }

    /** The primitives, with one element of the view for each item. */
    Buf<Object> items() {
        return map.element.view(array).as(map.type(), offset, count);
    }

    /** The primitives, as pairs of a value and its index. */
    Buf<Object> pairs() {
        if (map.size % 2 != 0) {
            throw Errors.of("MINLOC and MAXLOC need a type of pairs, such as MPI.INT2");
        }
        return map.dense
                ? map.element.view(array).as(map.element.primitive().contiguous(2), offset, elements() / 2)
                : items();
    }

    /** This region, or a copy of it if the call also writes to its array. */
    Region apartFrom(@Nullable Object written) {
        if (count == 0 || !array.equals(written)) {
            return this;
        }
        int reach = (count - 1) * map.extent();
        int low = Math.min(offset, offset + map.low + Math.min(0, reach));
        int from = Math.max(0, low);
        int length = offset + map.high + Math.max(0, reach) - from;
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, from, copy, 0, length);
        return new Region(copy, offset - from, count, map);
    }

    /** A region of the same shape in a new array of the same class. */
    Region blank() {
        int reach = Math.max(0, count - 1) * map.extent();
        int origin = Math.max(0, -map.low - Math.min(0, reach));
        int length = origin + map.high + Math.max(0, reach);
        return new Region(Array.newInstance(array.getClass().getComponentType(), length), origin, count, map);
    }

    /** The objects, in the order in which they travel. */
    Object[] objects() {
        if (!holdsObjects()) {
            throw Errors.of("MPI.OBJECT does not match MPI." + map.element);
        }
        Object[] objects = new Object[Math.toIntExact(elements())];
        int done = 0;
        for (int item = 0; item < count; item++) {
            for (int run = 0; run < map.starts.length; run++) {
                System.arraycopy(
                        array, offset + item * map.extent() + map.starts[run], objects, done, map.lengths[run]);
                done += map.lengths[run];
            }
        }
        return objects;
    }

    /** The reverse of {@link #objects()}; there may be fewer. */
    void store(Object[] objects) {
        if (!holdsObjects() || objects.length > elements()) {
            throw Errors.of("a message of " + objects.length + " objects does not fit " + elements()
                    + " elements of MPI." + map.element);
        }
        int done = 0;
        try {
            for (int item = 0; done < objects.length; item++) {
                for (int run = 0; run < map.starts.length && done < objects.length; run++) {
                    int length = Math.min(map.lengths[run], objects.length - done);
                    System.arraycopy(objects, done, array, offset + item * map.extent() + map.starts[run], length);
                    done += length;
                }
            }
        } catch (ArrayStoreException e) {
            throw Errors.of(
                    "a received object does not fit the " + array.getClass().getSimpleName(), e);
        }
    }
}

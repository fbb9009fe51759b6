package mpi;

import io.jmpi.Buf;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The four arguments that name data in the old API. All of its items lie inside the array.
 *
 * @param array a {@link Parcel} only from {@link #toSend} and {@link #toReceive}
 */
record Region(Object array, int offset, int count, TypeMap map) {
    static Region of(@Nullable Object array, long offset, long count, @Nullable Datatype type) {
        return checked(array, offset, count, Datatype.mapOf(type));
    }

    static Region toSend(@Nullable Object array, int offset, int count, Datatype type) {
        Region whole = wholeParcel(array, offset, count, type);
        return whole != null ? whole : of(array, offset, count, type);
    }

    /** MPJ Express lets a receive name more items than its array holds, provided that the message fits. */
    static Region toReceive(@Nullable Object array, int offset, int count, Datatype type) {
        TypeMap map = Datatype.mapOf(type);
        Region whole = wholeParcel(array, offset, count, type);
        if (whole != null) {
            return whole;
        }
        if (map.size == 0) {
            return new Region(checked(array, offset, count, map).array, 0, count, map);
        }
        if (array != null && map.dense && map.element.arrayClass.isInstance(array)) {
            int room = (Array.getLength(array) - offset) / map.size;
            return checked(array, offset, room > 0 ? Math.min(count, room) : count, map);
        }
        return checked(array, offset, count, map);
    }

    private static @Nullable Region wholeParcel(@Nullable Object array, int offset, int count, Datatype type) {
        Parcel parcel = offset == 0 && count >= 0 && MPI.PACKED.equals(type) ? Dialect.parcel(array) : null;
        return parcel == null ? null : new Region(parcel, 0, count, type.map);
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
        Parcel parcel = map.element == Element.BYTE ? Dialect.parcel(array) : null;
        if (parcel != null) {
            return checked(parcel.room(offset + count * map.extent()), offset, count, map);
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

    /** Whether it names an element of the array twice. jmpi refuses to write to such a view. */
    boolean repeats() {
        return map.repeats(count);
    }

    /** Whether a receive takes bytes of any length. Such a receive refuses a message of other primitives. */
    boolean takesAnyLength() {
        return holdsObjects() || (array instanceof Parcel && count == 0);
    }

    /** Where a receive of primitives writes: this region's own memory, unless that {@link #repeats()}. */
    Region landing() {
        if (array instanceof Parcel parcel) {
            byte[] room = parcel.room(count);
            return new Region(room, 0, room.length, map);
        }
        return repeats() ? flatBlank(elements()) : this;
    }

    /** The primitives, as plainly as they can be described. */
    Buf<Object> buf() {
        if (array instanceof Parcel parcel) {
            int bytes = parcel.bytesToSend(count);
            return Element.BYTE.view(parcel.room(bytes)).slice(0, bytes);
        }
        return map.dense || map.size == 0 ? map.element.view(array).slice(offset, elements()) : items();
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
        if (array instanceof Parcel parcel) {
            int bytes = parcel.bytesToSend(count);
            return new Region(Arrays.copyOf(parcel.room(bytes), bytes), 0, bytes, map);
        }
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

    /** A region of this many consecutive elements in a new array of the same class. */
    Region flatBlank(long elements) {
        int length = Math.toIntExact(elements);
        Object flat = Array.newInstance(array.getClass().getComponentType(), length);
        return new Region(flat, 0, length, TypeMap.of(map.element));
    }

    /** The objects, in the order in which they travel. */
    Object[] objects() {
        if (!holdsObjects()) {
            throw Errors.of("MPI.OBJECT does not match MPI." + map.element);
        }
        Object[] objects = new Object[Math.toIntExact(elements())];
        gather(objects);
        return objects;
    }

    /** The reverse of {@link #objects()}; there may be fewer. */
    void store(Object[] objects) {
        if (!holdsObjects() || objects.length > elements()) {
            throw Errors.of("a message of " + objects.length + " objects does not fit " + elements()
                    + " elements of MPI." + map.element);
        }
        try {
            scatter(objects, objects.length);
        } catch (ArrayStoreException e) {
            throw Errors.of(
                    "a received object does not fit the " + array.getClass().getSimpleName(), e);
        }
    }

    /** Copies all elements to an array, in the order in which they travel. */
    void gather(Object flat) {
        int done = 0;
        for (int item = 0; item < count; item++) {
            for (int run = 0; run < map.starts.length; run++) {
                System.arraycopy(array, offset + item * map.extent() + map.starts[run], flat, done, map.lengths[run]);
                done += map.lengths[run];
            }
        }
    }

    /** The reverse of {@link #gather}, for the first elements. Of two for one place, the later stays. */
    void scatter(Object flat, int total) {
        int done = 0;
        for (int item = 0; done < total; item++) {
            for (int run = 0; run < map.starts.length && done < total; run++) {
                int length = Math.min(map.lengths[run], total - done);
                System.arraycopy(flat, done, array, offset + item * map.extent() + map.starts[run], length);
                done += length;
            }
        }
    }
}

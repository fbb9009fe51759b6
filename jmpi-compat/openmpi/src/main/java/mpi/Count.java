package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may exceed an int. */
@SuppressWarnings("ComparableType") // programs call compareTo(Object)
public final class Count implements Comparable<Object> {
    private long count;

    /** Holds this value. */
    public Count(long count) {
        this.count = count;
    }

    /** The value. */
    public long getCount() {
        return count;
    }

    /** Changes the value. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object obj) {
        return obj instanceof Count other && other.count == count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    /** Orders by value. A count is less than any other kind of object. */
    @Override
    public int compareTo(Object obj) {
        return obj instanceof Count other ? Long.compare(count, other.count) : -1;
    }
}

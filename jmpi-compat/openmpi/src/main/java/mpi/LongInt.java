package mpi;

/** Reads and writes the elements of {@link MPI#LONG_INT}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {}

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** One pair in a buffer. */
    @SuppressWarnings("SameNameButDifferent") // programs use this name
    public final class Data extends Struct.Data {
        /** A pair in no buffer; {@link Struct#getData(byte[])} gives usable ones. */
        public Data() {}

        /** The value. */
        public long getValue() {
            return getLong(value);
        }

        /** The index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}

package mpi;

/** Reads and writes the elements of {@link MPI#INT2}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {}

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** One pair in a buffer. */
    @SuppressWarnings("SameNameButDifferent") // programs use this name
    public final class Data extends Struct.Data {
        /** A pair in no buffer; {@link Struct#getData(byte[])} gives usable ones. */
        public Data() {}

        /** The value. */
        public int getValue() {
            return getInt(value);
        }

        /** The index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(int v) {
            putInt(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}

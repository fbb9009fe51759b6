package mpi;

/** Reads and writes the elements of {@link MPI#DOUBLE_INT}. */
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index = addInt();

    DoubleInt() {}

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** One pair in a buffer. */
    @SuppressWarnings("SameNameButDifferent") // programs use this name
    public final class Data extends Struct.Data {
        /** A pair in no buffer; {@link Struct#getData(byte[])} gives usable ones. */
        public Data() {}

        /** The value. */
        public double getValue() {
            return getDouble(value);
        }

        /** The index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}

package mpi;

/** Reads and writes the elements of {@link MPI#FLOAT_INT}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {}

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** One pair in a buffer. */
    @SuppressWarnings("SameNameButDifferent") // programs use this name
    public final class Data extends Struct.Data {
        /** A pair in no buffer; {@link Struct#getData(byte[])} gives usable ones. */
        public Data() {}

        /** The value. */
        public float getValue() {
            return getFloat(value);
        }

        /** The index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}

package mpi;

/** Reads and writes the elements of {@link MPI#SHORT_INT}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** One pair in a buffer. */
    @SuppressWarnings("SameNameButDifferent") // programs use this name
    public final class Data extends Struct.Data {
        /** A pair in no buffer; {@link Struct#getData(byte[])} gives usable ones. */
        public Data() {}

        /** The value. */
        public short getValue() {
            return getShort(value);
        }

        /** The index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}

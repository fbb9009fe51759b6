package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a struct in a buffer of bytes. A subclass adds its fields, which follow each other without padding, and
 * keeps the offsets that it gets for its {@link Data}. The first use fixes the layout.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // programs rely on the inferred casts
public abstract class Struct {
    private record Member(int offset, int length, Datatype type) {}

    private final List<Member> members = new ArrayList<>();

    /** The end of the last field, and the extent once the layout is fixed. */
    private int bytes;

    private @Nullable Datatype fixed;

    /** A struct with no fields yet. */
    public Struct() {}

    /** The bytes from one struct to the next. */
    public final int getExtent() throws MPIException {
        getType();
        return bytes;
    }

    /** The datatype for sending such structs. */
    public final synchronized Datatype getType() throws MPIException {
        if (fixed == null) {
            int[] lengths = new int[members.size()];
            int[] offsets = new int[lengths.length];
            Datatype[] types = new Datatype[lengths.length];
            for (int i = 0; i < lengths.length; i++) {
                Member member = members.get(i);
                lengths[i] = member.length;
                offsets[i] = member.offset;
                types[i] = member.type;
            }
            Datatype type = Datatype.createStruct(lengths, offsets, types);
            bytes = type.getExtent();
            fixed = type;
        }
        return fixed;
    }

    /** A new instance of the subclass's {@link Data}. */
    protected abstract Data newData();

    @SuppressWarnings("unchecked") // the caller names the class that newData() makes
    private <T extends Data> T dataAt(ByteBuffer buffer, int start) {
        Data data = newData();
        data.storage = buffer;
        data.start = start;
        return (T) data;
    }

    /** The first struct of the buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** A struct of the buffer, counted from 0. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return dataAt(buffer, index * getExtent());
    }

    /** The first struct of the array. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** A struct of the array, counted from 0. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
    }

    /** Leaves a gap, so that the next field starts at this byte. */
    public final Struct setOffset(int offset) {
        checkOpen();
        if (offset < bytes) {
            throw new IllegalArgumentException("offset " + offset + " lies before the end of the fields, " + bytes);
        }
        bytes = offset;
        return this;
    }

    private void checkOpen() {
        if (fixed != null) {
            throw new AssertionError("a struct cannot change once it has been used");
        }
    }

    private int add(Datatype type, int elementBytes, int length) {
        checkOpen();
        int offset = bytes;
        bytes = Math.addExact(offset, Math.multiplyExact(elementBytes, length));
        members.add(new Member(offset, length, type));
        return offset;
    }

    private int addPrimitives(int kind, int length) {
        Datatype type = Datatype.predefined(kind);
        return add(type, type.baseSize, length);
    }

    @SuppressWarnings("ReferenceEquality") // datatypes are handles
    private boolean has(int field, int index, @Nullable Datatype type) {
        for (Member member : members) {
            if (member.offset == field && member.type == type && index >= 0 && index < member.length) {
                return true;
            }
        }
        return false;
    }

    /** Adds one byte, and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes, and returns its offset. */
    public final int addByte(int length) {
        return addPrimitives(Datatype.BYTE, length);
    }

    /** Adds one char, and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars, and returns its offset. */
    public final int addChar(int length) {
        return addPrimitives(Datatype.CHAR, length);
    }

    /** Adds one short, and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts, and returns its offset. */
    public final int addShort(int length) {
        return addPrimitives(Datatype.SHORT, length);
    }

    /** Adds one int, and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints, and returns its offset. */
    public final int addInt(int length) {
        return addPrimitives(Datatype.INT, length);
    }

    /** Adds one long, and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs, and returns its offset. */
    public final int addLong(int length) {
        return addPrimitives(Datatype.LONG, length);
    }

    /** Adds one float, and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats, and returns its offset. */
    public final int addFloat(int length) {
        return addPrimitives(Datatype.FLOAT, length);
    }

    /** Adds one double, and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles, and returns its offset. */
    public final int addDouble(int length) {
        return addPrimitives(Datatype.DOUBLE, length);
    }

    /** Adds one struct, and returns its offset. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of structs, and returns its offset. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return add(struct.getType(), struct.getExtent(), length);
    }

    /** Adds one element of any type, and returns its offset. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of any type, and returns its offset. */
    public final int addData(Datatype type, int length) throws MPIException {
        return add(type, type.getExtent() * type.baseSize, length);
    }

    /**
     * One struct in a buffer. A {@code field} is an offset that an "add" method returned, and an {@code index} picks an
     * element of an array field. With assertions enabled, both are checked against the layout.
     */
    public abstract class Data {
        private @Nullable ByteBuffer storage;
        private int start;

        /** A struct in no buffer; {@link Struct#getData(ByteBuffer)} gives usable ones. */
        public Data() {}

        private ByteBuffer storage() {
            if (storage == null) {
                throw new IllegalStateException("this Data has no buffer: get it from Struct.getData");
            }
            return storage;
        }

        private int at(int field, int index, @Nullable Datatype type, int elementBytes) {
            assert has(field, index, type) : "the struct has no element " + index + " of that type at offset " + field;
            return start + field + index * elementBytes;
        }

        private int at(int field, int index, int kind) {
            Datatype type = Datatype.predefined(kind);
            return at(field, index, type, type.baseSize);
        }

        private ByteBuffer from(int offset) {
            return offset == 0 ? storage() : MPI.slice(storage(), offset);
        }

        /** A buffer that starts at this struct. */
        public final ByteBuffer getBuffer() {
            return from(start);
        }

        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        protected final byte getByte(int field, int index) {
            return storage().get(at(field, index, Datatype.BYTE));
        }

        protected final void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        protected final void putByte(int field, int index, byte v) {
            storage().put(at(field, index, Datatype.BYTE), v);
        }

        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        protected final char getChar(int field, int index) {
            return storage().getChar(at(field, index, Datatype.CHAR));
        }

        protected final void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        protected final void putChar(int field, int index, char v) {
            storage().putChar(at(field, index, Datatype.CHAR), v);
        }

        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        protected final short getShort(int field, int index) {
            return storage().getShort(at(field, index, Datatype.SHORT));
        }

        protected final void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        protected final void putShort(int field, int index, short v) {
            storage().putShort(at(field, index, Datatype.SHORT), v);
        }

        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        protected final int getInt(int field, int index) {
            return storage().getInt(at(field, index, Datatype.INT));
        }

        protected final void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        protected final void putInt(int field, int index, int v) {
            storage().putInt(at(field, index, Datatype.INT), v);
        }

        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        protected final long getLong(int field, int index) {
            return storage().getLong(at(field, index, Datatype.LONG));
        }

        protected final void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        protected final void putLong(int field, int index, long v) {
            storage().putLong(at(field, index, Datatype.LONG), v);
        }

        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        protected final float getFloat(int field, int index) {
            return storage().getFloat(at(field, index, Datatype.FLOAT));
        }

        protected final void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        protected final void putFloat(int field, int index, float v) {
            storage().putFloat(at(field, index, Datatype.FLOAT), v);
        }

        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        protected final double getDouble(int field, int index) {
            return storage().getDouble(at(field, index, Datatype.DOUBLE));
        }

        protected final void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        protected final void putDouble(int field, int index, double v) {
            storage().putDouble(at(field, index, Datatype.DOUBLE), v);
        }

        /** A nested struct. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** One of an array of nested structs. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.dataAt(storage(), at(field, index, nested.fixed, nested.bytes));
        }

        /** A buffer that starts at a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return from(at(field, 0, type, 0));
        }

        /** A buffer that starts at an element of a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return from(at(field, index, type, type.getExtent() * type.baseSize));
        }
    }
}

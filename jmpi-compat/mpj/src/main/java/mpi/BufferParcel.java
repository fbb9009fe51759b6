package mpi;

import io.jmpi.compat.mpj.Sections;
import java.util.Arrays;

/** An {@link mpjbuf.Buffer} as the data of a call. */
record BufferParcel(mpjbuf.Buffer buffer) implements Parcel {
    @Override
    public boolean hasSections() {
        return Sections.areIn(buffer);
    }

    @Override
    public int size() {
        return buffer.getSize();
    }

    @Override
    public byte[] room(long needed) {
        byte[] bytes = buffer.getDynamicBuffer();
        if (needed > bytes.length && needed < Integer.MAX_VALUE) {
            bytes = Arrays.copyOf(bytes, Math.max((int) needed, bytes.length + bytes.length / 2));
            buffer.setDynamicBuffer(bytes);
        }
        return bytes;
    }

    @Override
    public void filled(int bytes) {
        buffer.setSize(bytes);
        buffer.commit();
    }
}

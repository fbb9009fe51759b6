package mpi;

import io.jmpi.compat.mpj.Sections;

/** The calls of a {@link Comm} that only MPJ Express has. */
abstract class CommBase {
    /** As the form with a byte array, into a buffer that grows. */
    public int Pack(Object buf, int offset, int count, Datatype type, mpjbuf.Buffer packed, int position)
            throws MPIException {
        Errors.required(packed, "packed buffer");
        if (position > 0) {
            refuseSections(packed);
        }
        Region data = Region.of(buf, offset, count, type);
        if (data.holdsObjects()) {
            byte[] frame = Serializer.write(data);
            return Pack(frame, 0, frame.length, MPI.BYTE, packed, position);
        }
        byte[] room = new BufferParcel(packed).room((long) position + Packing.size(data.count(), data.map()));
        int end = Errors.get(() -> Packing.pack(data, room, position));
        packed.setSize(end);
        return end;
    }

    /** As the form with a byte array. */
    public int Unpack(mpjbuf.Buffer packed, int position, Object buf, int offset, int count, Datatype type)
            throws MPIException {
        refuseSections(Errors.required(packed, "packed buffer"));
        return Errors.get(
                () -> Packing.unpack(packed.getDynamicBuffer(), position, Region.of(buf, offset, count, type)));
    }

    private static void refuseSections(mpjbuf.Buffer packed) {
        if (Sections.areIn(packed)) {
            throw Errors.of("the buffer holds sections, which do not mix with Pack and Unpack: use its read and write");
        }
    }
}

package mpi;

import io.jmpi.Buf;

/** Packs into and out of byte arrays. Each call returns the position after its data. */
final class Packing {
    private Packing() {}

    static int size(int count, TypeMap map) {
        if (map.element == Element.OBJECT) {
            throw Errors.of("the packed size of MPI.OBJECT depends on the objects");
        }
        long bytes = (long) count * map.size * map.element.bytes();
        if (bytes < 0 || bytes > Integer.MAX_VALUE) {
            throw Errors.of("a count of " + count + " packs to " + bytes + " bytes, which fit no array");
        }
        return (int) bytes;
    }

    static int pack(Region data, byte[] into, int position) {
        if (!data.holdsObjects()) {
            Buf<byte[]> room = room(into, position, size(data.count(), data.map()));
            return position + (int) data.buf().pack(room);
        }
        byte[] frame = Serializer.write(data);
        return position + (int) Buf.of(frame).pack(room(into, position, frame.length));
    }

    static int unpack(byte[] from, int position, Region data) {
        if (!data.holdsObjects()) {
            Buf<byte[]> room = room(from, position, size(data.count(), data.map()));
            if (!data.repeats()) {
                return position + (int) data.buf().unpack(room);
            }
            Region flat = data.flatBlank(data.elements());
            int end = unpack(from, position, flat);
            data.scatter(flat.array(), flat.count());
            return end;
        }
        room(from, position, 0);
        Serializer.read(from, position, data);
        return position + Serializer.frameLength(from, position);
    }

    private static Buf<byte[]> room(byte[] packed, int position, int bytes) {
        if (position < 0 || bytes > Errors.required(packed, "packed buffer").length - position) {
            throw Errors.of(
                    bytes + " bytes at position " + position + " lie outside a packed buffer of " + packed.length);
        }
        return Buf.of(packed).slice(position, bytes);
    }
}

package mpi;

/** Packed bytes that know their own length, and so are sent whole whatever the count. */
interface Parcel {
    /** The bytes in use. */
    int size();

    /** Whether it holds sections, whose headers only another parcel can read. */
    boolean hasSections();

    /** MPJ Express ignores the count. Past the last section, bytes of an earlier message might pass for another. */
    default int bytesToSend(int count) {
        return hasSections() ? size() : Math.max(count, size());
    }

    /** The bytes themselves, at least this many. */
    byte[] room(long needed);

    /** Takes note that a message has filled this many bytes, which are read from the start. */
    void filled(int bytes);
}

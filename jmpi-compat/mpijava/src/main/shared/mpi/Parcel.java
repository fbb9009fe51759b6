package mpi;

/** Packed bytes that know their own length, and so are sent whole whatever the count. */
interface Parcel {
    /** The bytes in use. */
    int size();

    /** The bytes themselves, at least this many. */
    byte[] room(long needed);

    /** Takes note that a message has filled this many bytes, which are read from the start. */
    void filled(int bytes);
}

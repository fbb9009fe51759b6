package mpi;

import io.jmpi.Buf;
import io.jmpi.MpiException;

/** The four ways to send. */
enum SendMode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED,
    READY;

    void send(io.jmpi.Comm comm, Region data, int dest, int tag) {
        try {
            Buf<?> message = message(data);
            int peer = Codes.dest(dest);
            switch (this) {
                case STANDARD -> comm.send(message, peer, tag);
                case SYNCHRONOUS -> comm.ssend(message, peer, tag);
                case BUFFERED -> comm.bsend(message, peer, tag);
                case READY -> comm.rsend(message, peer, tag);
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    Transfer start(io.jmpi.Comm comm, Region data, int dest, int tag) {
        try {
            Buf<?> message = message(data);
            int peer = Codes.dest(dest);
            io.jmpi.Request request = switch (this) {
                case STANDARD -> comm.nonblocking().send(message, peer, tag);
                case SYNCHRONOUS -> comm.nonblocking().ssend(message, peer, tag);
                case BUFFERED -> comm.nonblocking().bsend(message, peer, tag);
                case READY -> comm.nonblocking().rsend(message, peer, tag);
            };
            return new Transfer(request, null, null);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    private static Buf<?> message(Region data) {
        return data.holdsObjects() ? Buf.of(Serializer.write(data)) : data.buf();
    }
}

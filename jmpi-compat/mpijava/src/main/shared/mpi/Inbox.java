package mpi;

import io.jmpi.Buf;
import io.jmpi.Message;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The receives and probes of one communicator.
 *
 * <p>Only its bytes tell how many objects a probed message holds, so counting them takes it out of jmpi's matching, with
 * all that its sender sent before it. They wait here, where every receive and probe looks first. The lock makes looking
 * and posting one step, and is not held while waiting for a message to be sent.
 */
final class Inbox {
    private static final long PARK_NANOS = 50_000;

    private final io.jmpi.Comm comm;
    private final List<Held> held = new ArrayList<>();
    private final List<Pattern> probing = new ArrayList<>();

    private record Pattern(int source, int tag) {
        boolean matches(io.jmpi.Status status) {
            return (source == io.jmpi.Comm.ANY_SOURCE || source == status.source())
                    && (tag == io.jmpi.Comm.ANY_TAG || tag == status.tag());
        }
    }

    private static final class Held {
        final Message message;
        final io.jmpi.Status status;

        @Nullable
        Pending<byte[]> frame;

        Held(Message message) {
            this.message = message;
            status = message.status();
        }
    }

    Inbox(io.jmpi.Comm comm) {
        this.comm = comm;
    }

    synchronized Transfer receive(Region into, int oldSource, int oldTag) {
        int source = Codes.source(oldSource);
        int tag = Codes.receiveTag(oldTag);
        try {
            Held match = find(source, tag);
            if (match != null) {
                held.remove(match);
                if (match.frame != null) {
                    return new Transfer(match.frame, into);
                }
            }
            if (into.takesAnyLength()) {
                return new Transfer(
                        match == null
                                ? comm.nonblocking().recvObject(source, tag, Serializer.FRAMES)
                                : match.message.irecvObject(Serializer.FRAMES),
                        into);
            }
            Region landing = into.landing();
            Buf<Object> view = landing.buf();
            return new Transfer(
                    match == null ? comm.irecv(view, source, tag) : match.message.irecv(view), into, landing);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    synchronized @Nullable Status tryProbe(int oldSource, int oldTag) {
        int source = Codes.source(oldSource);
        int tag = Codes.receiveTag(oldTag);
        try {
            Held match = find(source, tag);
            io.jmpi.Status status =
                    match != null ? match.status : comm.tryProbe(source, tag).orElse(null);
            return status == null ? null : new Status(status, this);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    Status probe(int source, int tag) {
        Pattern wanted = new Pattern(Codes.source(source), Codes.receiveTag(tag));
        synchronized (this) {
            Status status = tryProbe(source, tag);
            if (status != null) {
                return status;
            }
            probing.add(wanted);
        }
        try {
            return new Status(comm.probe(wanted.source, wanted.tag), this);
        } catch (MpiException e) {
            throw Errors.of(e);
        } finally {
            synchronized (this) {
                probing.remove(wanted);
            }
        }
    }

    int countObjects(int source, int tag, long bytes) {
        while (true) {
            synchronized (this) {
                if (find(source, tag) != null || comm.tryProbe(source, tag).isEmpty()) {
                    return countHeld(find(source, tag), bytes);
                }
                // A probe that is about to block in jmpi would miss a message that moved here, so let it finish first.
                io.jmpi.Status next = comm.probe(source, io.jmpi.Comm.ANY_TAG);
                if (probing.stream().noneMatch(wanted -> wanted.matches(next))) {
                    held.add(new Held(comm.claim(source, io.jmpi.Comm.ANY_TAG)));
                    continue;
                }
            }
            LockSupport.parkNanos(PARK_NANOS);
        }
    }

    private static int countHeld(@Nullable Held match, long bytes) {
        if (match == null || match.status.bytes() != bytes) {
            throw Errors.of("the probed message has been received: ask the receive's status for its count");
        }
        Pending<byte[]> frame = match.frame;
        if (frame == null) {
            frame = match.message.irecvObject(Serializer.FRAMES);
            match.frame = frame;
        }
        Transfer.await(frame);
        return Serializer.count(frame.get(), 0);
    }

    private @Nullable Held find(int source, int tag) {
        for (int i = 0; i < held.size(); i++) {
            if (new Pattern(source, tag).matches(held.get(i).status)) {
                return held.get(i);
            }
        }
        return null;
    }
}

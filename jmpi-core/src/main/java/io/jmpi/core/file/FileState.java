package io.jmpi.core.file;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.Op;
import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** What the blocking and non-blocking faces of one rank's open file share, and the transfers that both run. */
final class FileState {
    final Context context;
    final Team team;
    final Faults faults;
    final OpenMode mode;
    final Storage storage;
    final SharedCells shared;
    final AtomicLong pointer = new AtomicLong();

    /** Two lanes, so that a collective which waits for a peer holds up no independent call. */
    final Lane independents;

    final Lane collectives;

    volatile Tiling tiling = Tiling.of(FileView.of(Datatype.BYTE), true);
    volatile Hints hints;
    volatile boolean atomic;
    volatile boolean closed;

    FileState(Team team, OpenMode mode, Storage storage, SharedCells shared, Hints hints) {
        this.team = team;
        this.mode = mode;
        this.storage = storage;
        this.shared = shared;
        this.hints = hints;
        faults = team.faults;
        context = ((Communicator) team.comm).membership().context();
        independents = new Lane(context);
        collectives = new Lane(context);
    }

    void checkOpen(String operation) {
        if (closed) {
            throw faults.error(ErrorClass.FILE, operation, "the file is closed");
        }
    }

    void checkRange(String operation, long position, long bytes) {
        if (!tiling.holds(position, bytes)) {
            String fault = position < 0
                    ? " is negative"
                    : tiling.isEmpty() ? " lies outside an empty view" : " lies beyond 2^62 bytes";
            throw faults.error(ErrorClass.ARG, operation, "position " + position + fault);
        }
    }

    Access place(Access access, long position) {
        checkRange(access.operation(), position, access.bytes());
        return access.at(position);
    }

    Status alone(Access access) {
        try {
            return access.data().status(transfer(access));
        } catch (IOException e) {
            throw faults.error(access.operation(), e);
        }
    }

    private long transfer(Access access) throws IOException {
        if (!atomic || access.bytes() == 0) {
            return DirectTransfer.run(storage, access);
        }
        shared.lock();
        try {
            return DirectTransfer.run(storage, access);
        } finally {
            shared.unlock();
        }
    }

    Status together(Access access) {
        try (Phase _ = context.gateway.asOneCall(access.operation())) {
            if (!atomic) {
                return access.data().status(new MergedTransfer(team, storage, hints, access).run());
            }
            // Rounds would interleave with other calls, so each rank takes its turn instead.
            long[] moved = {0};
            team.attempt(() -> moved[0] = transfer(access));
            team.meet(access.operation());
            return access.data().status(moved[0]);
        }
    }

    Status inRankOrder(Access access) {
        try (Phase _ = context.gateway.asOneCall(access.operation())) {
            Comm comm = team.comm;
            team.meet(access.operation());
            long[] end = {access.length()};
            comm.scan(Buf.of(end), Op.SUM);
            int last = comm.size() - 1;
            long start = comm.bcastLong(comm.rank() == last ? shared.advancePointer(end[0]) : 0, last);
            long position = start + end[0] - access.length();
            team.attempt(() -> checkRange(access.operation(), position, access.bytes()));
            team.meet(access.operation());
            return together(access.at(position));
        }
    }
}

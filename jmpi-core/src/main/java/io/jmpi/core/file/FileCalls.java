package io.jmpi.core.file;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.FileAccess;
import io.jmpi.Status;
import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.BufView;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/**
 * The reads and writes of both modes. Arguments are checked and pointers moved within the call, so non-blocking calls
 * take their places in the order in which they were made.
 */
abstract class FileCalls<R> implements FileAccess<R> {
    final FileState file;
    private final boolean blocking;
    private final Communicator comm;

    FileCalls(FileState file, boolean blocking) {
        this.file = file;
        this.blocking = blocking;
        comm = (Communicator) file.team.comm;
    }

    abstract R run(Access access, boolean collective, Supplier<Status> work);

    @Override
    public final R read(Buf<?> data) {
        return alone(atPointer(reading("read", data)));
    }

    @Override
    public final R write(Buf<?> data) {
        return alone(atPointer(writing("write", data)));
    }

    @Override
    public final R readAt(Buf<?> data, long position) {
        return alone(file.place(reading("readAt", data), position));
    }

    @Override
    public final R writeAt(Buf<?> data, long position) {
        return alone(file.place(writing("writeAt", data), position));
    }

    @Override
    public final R readAll(Buf<?> data) {
        return together(atPointer(reading("readAll", data)));
    }

    @Override
    public final R writeAll(Buf<?> data) {
        return together(atPointer(writing("writeAll", data)));
    }

    @Override
    public final R readAtAll(Buf<?> data, long position) {
        return together(file.place(reading("readAtAll", data), position));
    }

    @Override
    public final R writeAtAll(Buf<?> data, long position) {
        return together(file.place(writing("writeAtAll", data), position));
    }

    @Override
    public final R readShared(Buf<?> data) {
        return alone(atSharedPointer(reading("readShared", data)));
    }

    @Override
    public final R writeShared(Buf<?> data) {
        return alone(atSharedPointer(writing("writeShared", data)));
    }

    @Override
    public final R readOrdered(Buf<?> data) {
        return inRankOrder(reading("readOrdered", data));
    }

    @Override
    public final R writeOrdered(Buf<?> data) {
        return inRankOrder(writing("writeOrdered", data));
    }

    private R alone(Access access) {
        return run(access, false, () -> file.alone(access));
    }

    private R together(Access access) {
        return run(access, true, () -> file.together(access));
    }

    private R inRankOrder(Access access) {
        return run(access, true, () -> file.inRankOrder(access));
    }

    private Access atPointer(Access access) {
        long position;
        Access placed;
        do {
            position = file.pointer.get();
            placed = file.place(access, position);
        } while (!file.pointer.compareAndSet(position, position + access.length()));
        return placed;
    }

    private Access atSharedPointer(Access access) {
        return file.place(access, file.shared.advancePointer(access.length()));
    }

    private Access reading(String operation, Buf<?> data) {
        return checked(operation, data, false);
    }

    private Access writing(String operation, Buf<?> data) {
        return checked(operation, data, true);
    }

    private Access checked(String operation, Buf<?> data, boolean writes) {
        file.checkOpen(operation);
        if (!(writes ? file.mode.writes() : file.mode.reads())) {
            throw file.faults.error(
                    ErrorClass.ACCESS, operation, "the file was not opened with " + (writes ? "WRITE" : "READ"));
        }
        BufView<?> buffer = comm.checkedView(operation, data, !writes, blocking);
        Tiling tiling = file.tiling;
        if (buffer.bytes() % tiling.elementBytes() != 0) {
            throw file.faults.error(
                    ErrorClass.TYPE,
                    operation,
                    "a buffer of " + buffer.bytes() + " bytes holds no whole number of the view's elements of "
                            + tiling.elementBytes() + " bytes");
        }
        file.checkRange(operation, 0, buffer.bytes());
        boolean swapped = tiling.view().order() != ByteOrder.nativeOrder();
        return new Access(operation, writes, new UserData(buffer, swapped), tiling, 0);
    }
}

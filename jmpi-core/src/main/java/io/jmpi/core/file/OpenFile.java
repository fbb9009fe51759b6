package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.FileAccess;
import io.jmpi.FileView;
import io.jmpi.Group;
import io.jmpi.ParallelFile;
import io.jmpi.Phase;
import io.jmpi.Request;
import io.jmpi.Status;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The one implementation of {@link ParallelFile}. Blocking calls do their work on the calling thread. */
final class OpenFile extends FileCalls<Status> implements ParallelFile {
    private final Team team;
    private final BackgroundCalls nonblocking;

    OpenFile(FileState file) {
        super(file, true);
        team = file.team;
        nonblocking = new BackgroundCalls(file);
    }

    @Override
    Status run(Access access, boolean collective, Supplier<Status> work) {
        if (collective) {
            file.collectives.drain();
        }
        return work.get();
    }

    @Override
    public FileAccess<Request> nonblocking() {
        return nonblocking;
    }

    @Override
    public Path path() {
        return file.faults.path();
    }

    @Override
    public Set<OpenOption> options() {
        return file.mode.options();
    }

    @Override
    public Group group() {
        file.checkOpen("group");
        return team.comm.group();
    }

    @Override
    public Map<String, String> info() {
        return file.hints.toInfo();
    }

    @Override
    public void setInfo(Map<String, String> info) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.setInfo")) {
            settle("setInfo");
            file.hints = file.hints.with(info, team, "setInfo");
        }
    }

    @Override
    public long size() {
        try {
            return file.storage.size();
        } catch (IOException e) {
            throw file.faults.error("size", e);
        }
    }

    @Override
    public void setSize(long bytes) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.setSize")) {
            resize("setSize", bytes, () -> file.storage.resize(bytes));
        }
    }

    @Override
    public void preallocate(long bytes) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.preallocate")) {
            resize(
                    "preallocate",
                    bytes,
                    () -> file.storage.reserve(file.mode.reads() ? 0 : file.storage.size(), bytes));
        }
    }

    private void resize(String operation, long bytes, Team.Step change) {
        settle(operation);
        if (!file.mode.writes()) {
            throw file.faults.error(ErrorClass.ACCESS, operation, "the file was not opened with WRITE");
        }
        team.agree(operation, "the size", bytes);
        if (bytes < 0 || bytes > Tiling.MOST_BYTES) {
            throw file.faults.error(ErrorClass.ARG, operation, "size " + bytes + " is outside 0 to 2^62");
        }
        team.delegate(operation, change);
    }

    @Override
    public void sync() {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.sync")) {
            settle("sync");
            team.attempt(file.storage::sync);
            team.meet("sync");
        }
    }

    @Override
    public boolean isAtomic() {
        return file.atomic;
    }

    @Override
    public void setAtomic(boolean atomic) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.setAtomic")) {
            settle("setAtomic");
            team.agree("setAtomic", "the mode", atomic ? 1 : 0);
            file.atomic = atomic;
        }
    }

    @Override
    public FileView view() {
        return file.tiling.view();
    }

    @Override
    public void setView(FileView view) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.setView")) {
            settle("setView");
            Tiling[] tiling = {file.tiling};
            team.attempt(() -> tiling[0] = Tiling.of(view, file.mode.writes()));
            team.agree(
                    "setView",
                    "the byte order or the size of the element type",
                    tiling[0].view().order() == ByteOrder.BIG_ENDIAN ? 1 : 0,
                    tiling[0].elementBytes());
            file.tiling = tiling[0];
            file.pointer.set(0);
            team.delegate("setView", () -> file.shared.setPointer(0));
        }
    }

    @Override
    public long byteOffset(long position) {
        file.checkOpen("byteOffset");
        file.checkRange("byteOffset", position, 0);
        return file.tiling.byteOffset(position);
    }

    @Override
    public long endPosition() {
        return file.tiling.positionFrom(size());
    }

    @Override
    public long position() {
        file.checkOpen("position");
        return file.pointer.get();
    }

    @Override
    public void seek(long position) {
        file.checkOpen("seek");
        file.checkRange("seek", position, 0);
        file.pointer.set(position);
    }

    @Override
    public long sharedPosition() {
        file.checkOpen("sharedPosition");
        return file.shared.advancePointer(0);
    }

    @Override
    public void seekShared(long position) {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.seekShared")) {
            settle("seekShared");
            team.agree("seekShared", "the position", position);
            file.checkRange("seekShared", position, 0);
            team.delegate("seekShared", () -> file.shared.setPointer(position));
        }
    }

    @Override
    public Map<String, Long> counters() {
        return file.storage.counters();
    }

    private void settle(String operation) {
        file.checkOpen(operation);
        file.independents.drain();
        file.collectives.drain();
    }

    @Override
    public void free() {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.free")) {
            close();
        }
    }

    @Override
    public void close() {
        try (Phase _ = file.context.gateway.asOneCall("ParallelFile.close")) {
            if (!file.closed) {
                file.closed = true;
                new FileClosing(file).run();
            }
        }
    }

    @Override
    public String toString() {
        return "ParallelFile[" + path() + "]";
    }
}

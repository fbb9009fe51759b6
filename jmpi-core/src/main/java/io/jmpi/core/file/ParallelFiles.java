package io.jmpi.core.file;

import io.jmpi.Comm;
import io.jmpi.ParallelFile;
import io.jmpi.Phase;
import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.FileFactory;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;

/** Makes parallel files over one communicator. */
public record ParallelFiles(Communicator comm) implements FileFactory {
    private static final String OPEN = "open";

    @Override
    public ParallelFile open(Path path, Set<? extends OpenOption> options, Map<String, String> info) {
        try (Phase _ = comm.asOneCall("ParallelFile.open")) {
            OpenMode mode = new OpenMode(Set.copyOf(options));
            Comm own = comm.dependentCopy(false);
            Team team = new Team(own, new Faults(path, comm.rank()));
            Storage[] storage = new Storage[1];
            try {
                team.attempt(mode::check);
                team.agree(OPEN, "the options", mode.fingerprint());
                Hints hints = Hints.defaults(comm.membership().hosts().count()).with(info, team, OPEN);
                team.delegate(OPEN, () -> storage[0] = new Storage(path, mode.forDescriptor(true)));
                if (own.rank() != 0) {
                    team.attempt(() -> storage[0] = new Storage(path, mode.forDescriptor(false)));
                }
                team.meet(OPEN);
                return start(team, mode, storage[0], hints);
            } catch (RuntimeException e) {
                if (storage[0] != null) {
                    Faults.after(e, storage[0]::close);
                }
                own.close();
                throw e;
            }
        }
    }

    /** Truncates only now that all ranks have the file, so that an open which fails loses no data. */
    private static ParallelFile start(Team team, OpenMode mode, Storage storage, Hints hints) {
        long[] end = {0};
        if (team.comm.rank() == 0 && mode.has(StandardOpenOption.TRUNCATE_EXISTING)) {
            team.attempt(() -> storage.resize(0));
        } else if (mode.has(StandardOpenOption.APPEND)) {
            team.attempt(() -> end[0] = storage.size());
        }
        long position = team.meet(OPEN, end)[0];
        FileState file = new FileState(team, mode, storage, new SharedCells(team.comm), hints);
        file.pointer.set(position);
        team.delegate(OPEN, () -> file.shared.setPointer(position));
        file.context.home.holdings.add(storage);
        return new OpenFile(file);
    }
}

package io.jmpi.tune.trace;

import io.jmpi.trace.TraceFormat;
import io.jmpi.tune.trace.RankReader.Header;
import io.jmpi.tune.trace.RankReader.Identity;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A trace in a folder. Opening checks all of it, and later reads see no more than was there then. */
public final class TraceFiles implements Trace {
    private static final int MOST_RANKS_NAMED = 8;

    private record Extent(long offset, long bytes) {}

    private final Path folder;
    private final Map<Integer, Header> headers = new TreeMap<>();
    private final Map<Integer, Extent> extents = new HashMap<>();
    private final Map<Identity, Integer> indices = new HashMap<>();
    private final List<Rank> ranks = new ArrayList<>();
    private final List<Communicator> communicators = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private boolean crowded;

    private TraceFiles(Path folder) {
        this.folder = folder;
    }

    public static Trace open(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException(
                    folder + (Files.exists(folder) ? " is a file, but a trace is a folder" : " does not exist"));
        }
        TraceFiles trace = new TraceFiles(folder);
        try {
            trace.scan(trace.readHeaders());
        } catch (AccessDeniedException e) {
            throw new IOException("there is no permission to read " + e.getFile(), e);
        }
        return trace;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(
                            file -> TraceFormat.isFileName(file.getFileName().toString()))
                    .sorted()
                    .toList();
        }
    }

    /** Returns the number of ranks. */
    private int readHeaders() throws IOException {
        Header first = null;
        for (Path file : filesIn(folder)) {
            if (!Files.isRegularFile(file)) {
                throw new IOException(file + " is not a jmpi trace");
            }
            Header header;
            try (RecordInput in = new RecordInput(file, Long.MAX_VALUE)) {
                header = RankReader.readHeader(in);
            }
            if (header == null) {
                continue;
            } else if (!file.equals(TraceFormat.fileOf(folder, header.rank()))) {
                throw new IOException(file + " holds the trace of rank " + header.rank());
            }
            first = first == null ? header : first;
            if (header.job() != first.job() || header.ranks() != first.ranks()) {
                throw new IOException(
                        file + " and " + TraceFormat.fileOf(folder, first.rank()) + " are traces of different jobs");
            }
            headers.put(header.rank(), header);
        }
        if (first == null) {
            throw new IOException(folder + " holds no trace; record one with jmpiexec --trace");
        }
        return first.ranks();
    }

    private void scan(int size) throws IOException {
        indexOf(new Identity(0, IntStream.range(0, size).boxed().toList()));
        Map<Integer, Long> offsets = TimeBase.offsets(headers.values());
        Map<String, Long> hostsByName = headers.values().stream()
                .map(header -> Map.entry(header.host(), header.hostNumber()))
                .distinct()
                .collect(Collectors.groupingBy(Map.Entry::getKey, Collectors.counting()));
        List<String> missing = new ArrayList<>();
        List<String> stopped = new ArrayList<>();
        List<String> cutOff = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Header header = headers.get(rank);
            if (header == null) {
                ranks.add(new Rank(rank, "", 0, 0, 0, 0, Ending.MISSING));
                missing.add("rank " + rank);
                continue;
            }
            long offset = offsets.getOrDefault(rank, 0L);
            RankReader pass = pass(rank, new Extent(offset, Long.MAX_VALUE), _ -> {}, _ -> {});
            extents.put(rank, new Extent(offset, pass.validBytes));
            crowded |= pass.crowded;
            // Containers and network namespaces may share a name and yet be hosts of their own.
            boolean ambiguous = hostsByName.getOrDefault(header.host(), 0L) > 1;
            String host = ambiguous ? header.host() + "/" + header.hostNumber() : header.host();
            ranks.add(new Rank(rank, host, offset, pass.end, pass.threads, pass.events, pass.ending));
            if (pass.ending == Ending.STOPPED) {
                stopped.add("rank " + rank);
            } else if (pass.ending == Ending.CUT_OFF) {
                cutOff.add("rank " + rank + lastCall(pass));
            }
        }
        warn("There is no trace of ", missing, ".");
        warn("The trace is cut off for ", cutOff, ": the job failed, or still runs.");
        warn("Recording stopped early for ", stopped, ": a file reached its size limit, or could not grow.");
    }

    private static String lastCall(RankReader pass) {
        return pass.inCall.values().stream()
                .findFirst()
                .map(event -> " (in " + event.span().name() + ")")
                .orElse("");
    }

    private void warn(String before, List<String> affected, String after) {
        if (!affected.isEmpty()) {
            int named = Math.min(affected.size(), MOST_RANKS_NAMED);
            String more = named == affected.size() ? "" : " and " + (affected.size() - named) + " more";
            warnings.add(before + String.join(", ", affected.subList(0, named)) + more + after);
        }
    }

    /** After {@link #scan} it only reads, so threads may share the trace. */
    private int indexOf(Identity identity) {
        Integer index = indices.get(identity);
        if (index == null) {
            index = communicators.size();
            indices.put(identity, index);
            communicators.add(new Communicator(identity.members()));
        }
        return index;
    }

    private RankReader pass(int rank, Extent extent, Consumer<? super Event> sink, Consumer<Stretch> phases)
            throws IOException {
        Path file = TraceFormat.fileOf(folder, rank);
        try (RecordInput in = new RecordInput(file, extent.bytes())) {
            Header header = RankReader.readHeader(in);
            if (header == null || !header.equals(headers.get(rank))) {
                throw new IOException(file + " has been replaced while it was read");
            }
            RankReader reader = new RankReader(in, header, extent.offset(), this::indexOf, sink, phases);
            reader.readRecords();
            return reader;
        }
    }

    @Override
    public List<Rank> ranks() {
        return Collections.unmodifiableList(ranks);
    }

    @Override
    public List<Communicator> communicators() {
        return Collections.unmodifiableList(communicators);
    }

    @Override
    public boolean crowded() {
        return crowded;
    }

    @Override
    public List<String> warnings() {
        return Collections.unmodifiableList(warnings);
    }

    @Override
    public void read(int rank, Consumer<? super Event> sink) throws IOException {
        read(rank, sink, _ -> {});
    }

    @Override
    public void read(int rank, Consumer<? super Event> sink, Consumer<Stretch> phases) throws IOException {
        Extent extent = extents.get(rank);
        if (extent != null) {
            pass(rank, extent, sink, phases);
        }
    }
}

package io.jmpi.launch;

import io.jmpi.launch.host.OutputSink;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads each stream of each rank, under its label, to the launcher's streams or to a file. */
final class JobOutput implements OutputSink.Streams, AutoCloseable {
    /** What {@code %r} and {@code %h} stand for. */
    private record Writer(String rank, String host) {}

    private final JobSpec spec;
    private final LineMerger out;
    private final LineMerger err;
    private final List<OutputSink> sinks = new ArrayList<>();
    private final Map<String, LineMerger> mergersByFile = new HashMap<>();
    private final List<OutputStream> files = new ArrayList<>();

    JobOutput(JobSpec spec) {
        this.spec = spec;
        // One lock for both, because they often lead to the same pipe or terminal.
        Object lock = new Object();
        this.out = new LineMerger(spec.output().out(), lock);
        this.err = new LineMerger(spec.output().err(), lock);
    }

    /** Creates every file now, so that a wrong name stops the job before any rank has run. */
    void open() throws IOException {
        Output output = spec.output();
        for (int rank = 0; rank < spec.size(); rank++) {
            Writer writer =
                    new Writer(Integer.toString(rank), spec.ranks().get(rank).host());
            sinks.add(newSink(writer, out, output.outLabel(), output.outFile()));
            sinks.add(newSink(writer, err, output.errLabel(), output.errFile()));
        }
    }

    /** The streams of a spawned world, which have no files. In a label, its rank 0 is {@code NUMBER.0}. */
    OutputSink.Streams ofSpawned(JobSpec world, int number) throws IOException {
        List<OutputSink> spawned = new ArrayList<>();
        for (int rank = 0; rank < world.size(); rank++) {
            Writer writer =
                    new Writer(number + "." + rank, world.ranks().get(rank).host());
            spawned.add(newSink(writer, out, spec.output().outLabel(), null));
            spawned.add(newSink(writer, err, spec.output().errLabel(), null));
        }
        return spawned::get;
    }

    @Override
    public OutputSink sink(int stream) {
        return sinks.get(stream);
    }

    /** Makes way for a message of the launcher's own. */
    void finishErrorLine() {
        err.finishLine();
    }

    @Override
    public void close() throws IOException {
        for (OutputStream file : files) {
            file.close();
        }
    }

    private OutputSink newSink(Writer writer, LineMerger stream, String label, @Nullable String file)
            throws IOException {
        List<LineMerger> mergers = new ArrayList<>();
        if (file != null) {
            mergers.add(mergerOf(new File(expand(file, writer)).getAbsoluteFile()));
        }
        if (file == null || spec.output().echo()) {
            mergers.add(stream);
        }
        byte[] labelBytes = expand(label, writer).getBytes(StandardCharsets.UTF_8);
        return new OutputSink() {
            @Override
            public void write(byte[] bytes, int length) throws IOException, InterruptedException {
                for (LineMerger merger : mergers) {
                    merger.write(this, labelBytes, bytes, length);
                }
            }

            @Override
            public void ended() {
                for (LineMerger merger : mergers) {
                    merger.ended(this);
                }
            }
        };
    }

    private LineMerger mergerOf(File file) throws IOException {
        LineMerger merger = mergersByFile.get(file.getCanonicalPath());
        if (merger == null) {
            File folder = file.getParentFile();
            if (folder != null && !folder.mkdirs() && !folder.isDirectory()) {
                throw new IOException("cannot make the folder " + folder);
            }
            files.add(new FileOutputStream(file));
            merger = new LineMerger(files.getLast(), new Object());
            mergersByFile.put(file.getCanonicalPath(), merger);
        }
        return merger;
    }

    private static String expand(String pattern, Writer writer) {
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < pattern.length()) {
            String value = null;
            if (pattern.startsWith("%r", at)) {
                value = writer.rank();
            } else if (pattern.startsWith("%h", at)) {
                String host = writer.host();
                value = host.equals(RankSpec.THIS_HOST) ? HostPlans.ownName() : host;
            } else if (pattern.startsWith("%%", at)) {
                value = "%";
            }
            text.append(value == null ? pattern.substring(at, at + 1) : value);
            at += value == null ? 1 : 2;
        }
        return text.toString();
    }

    /** Writes whole lines of the launcher's own, between those of the ranks. */
    void report(String lines) {
        byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
        try {
            newSink(new Writer("", ""), err, "", null).write(bytes, bytes.length);
        } catch (IOException e) {
            // There is nowhere else to say it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

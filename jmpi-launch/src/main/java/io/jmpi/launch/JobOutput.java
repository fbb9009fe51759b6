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
            sinks.add(newSink(rank, out, output.outLabel(), output.outFile()));
            sinks.add(newSink(rank, err, output.errLabel(), output.errFile()));
        }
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

    private OutputSink newSink(int rank, LineMerger stream, String label, @Nullable String file) throws IOException {
        List<LineMerger> mergers = new ArrayList<>();
        if (file != null) {
            mergers.add(mergerOf(new File(expand(file, rank)).getAbsoluteFile()));
        }
        if (file == null || spec.output().echo()) {
            mergers.add(stream);
        }
        byte[] labelBytes = expand(label, rank).getBytes(StandardCharsets.UTF_8);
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

    private String expand(String pattern, int rank) {
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < pattern.length()) {
            String value = null;
            if (pattern.startsWith("%r", at)) {
                value = Integer.toString(rank);
            } else if (pattern.startsWith("%h", at)) {
                String host = spec.ranks().get(rank).host();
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
            newSink(0, err, "", null).write(bytes, bytes.length);
        } catch (IOException e) {
            // There is nowhere else to say it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

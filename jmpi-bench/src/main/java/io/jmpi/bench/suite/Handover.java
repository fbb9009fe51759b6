package io.jmpi.bench.suite;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import io.jmpi.bench.result.Measurement;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * Carries results from rank 0 to the launching process as marked lines of standard output, which reaches it from any
 * host. This stream takes the job's output, gives the marked lines to a listener, and prints the others.
 */
public final class Handover extends OutputStream {
    private static final String DESCRIBED = "@jmpi-bench described ";
    private static final String MEASURED = "@jmpi-bench measured ";
    private static final Gson GSON = new Gson();

    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final PrintStream table;
    private final Listener listener;

    public Handover(PrintStream table, Listener listener) {
        this.table = table;
        this.listener = listener;
    }

    /** Rank 0's end. */
    static Listener writingTo(PrintStream out) {
        return new Listener() {
            @Override
            public void described(Map<String, String> system, Map<String, String> settings) {
                out.println(DESCRIBED + encoded(List.of(system, settings)));
            }

            @Override
            public void measured(Measurement measurement) {
                out.println(MEASURED + encoded(measurement));
            }
        };
    }

    /** A last line with no end is never passed on: it may be half a result. */
    @Override
    public synchronized void write(int oneByte) {
        if ((byte) oneByte == '\n') {
            String line = pending.toString(StandardCharsets.UTF_8);
            pending.reset();
            line(line);
        } else {
            pending.write(oneByte);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            write(bytes[offset + i]);
        }
    }

    /** Takes one line of the job's output, without its end. */
    public synchronized void line(String line) {
        if (line.startsWith(MEASURED)) {
            listener.measured(GSON.fromJson(decoded(line, MEASURED), Measurement.class));
        } else if (line.startsWith(DESCRIBED)) {
            List<Map<String, String>> maps =
                    GSON.fromJson(decoded(line, DESCRIBED), new TypeToken<List<Map<String, String>>>() {});
            listener.described(maps.get(0), maps.get(1));
        } else {
            table.println(line);
        }
    }

    /** As Base64 of JSON, since the two ends may differ in their encodings. */
    private static String encoded(Object value) {
        return Base64.getEncoder().encodeToString(GSON.toJson(value).getBytes(StandardCharsets.UTF_8));
    }

    private static String decoded(String line, String mark) {
        return new String(
                Base64.getDecoder().decode(line.substring(mark.length()).strip()), StandardCharsets.UTF_8);
    }
}

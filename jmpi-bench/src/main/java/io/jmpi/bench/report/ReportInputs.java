package io.jmpi.bench.report;

import io.jmpi.bench.result.Run;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.text.HeapShortage;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Reads a file in either of the formats that a report takes. */
public final class ReportInputs {
    private ReportInputs() {}

    /**
     * The exception's message names the file and the cause.
     *
     * @param osuRanks the process count of OSU's tests that do not print theirs, or 0 if it is unknown
     */
    public static List<Run> read(Path file, int osuRanks, Consumer<String> warnings) throws IOException {
        try {
            return parse(file, TextFiles.read(file, RunFiles.LARGEST_MIB), osuRanks, warnings);
        } catch (OutOfMemoryError e) {
            throw HeapShortage.reading(file, e);
        }
    }

    private static List<Run> parse(Path file, String text, int osuRanks, Consumer<String> warnings) throws IOException {
        if (text.stripLeading().startsWith("{")
                || file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return List.of(RunFiles.parseJson(file, text));
        }
        if (text.startsWith("format,run,")) {
            throw new IOException(file + " is the CSV of a run; give its JSON file");
        }
        return new OsuReader(file, osuRanks, warnings).read(text);
    }
}

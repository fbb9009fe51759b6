package io.jmpi.bench.result;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.jmpi.text.HeapShortage;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Reads and writes results. A file appears whole or not at all. */
public final class RunFiles {
    public static final int FORMAT = 1;
    public static final int LARGEST_MIB = 64;

    private static final Gson GSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private RunFiles() {}

    public static void writeJson(Run run, Path file) throws IOException {
        JsonObject json = new JsonObject();
        json.addProperty("format", FORMAT);
        json.asMap().putAll(GSON.toJsonTree(run).getAsJsonObject().asMap());
        TextFiles.write(file, GSON.toJson(json) + "\n");
    }

    /** Every row repeats what describes the run, so that files can be joined. */
    public static void writeCsv(Run run, Path file) throws IOException {
        StringBuilder text = new StringBuilder();
        try (CSVPrinter csv = new CSVPrinter(text, CSVFormat.RFC4180)) {
            csv.printRecord((Object[])
                    "format run benchmark variant memory ranks bytes samples median_us spread_us p99_us value unit passed system settings"
                            .split(" ", -1));
            for (Measurement row : run.measurements()) {
                csv.printRecord(
                        FORMAT,
                        asText(run.name()),
                        asText(row.benchmark()),
                        asText(row.variant()),
                        row.memory(),
                        row.ranks(),
                        row.bytes(),
                        row.samples(),
                        row.medianMicros(),
                        row.spreadMicros(),
                        row.p99Micros(),
                        row.value(),
                        row.unit(),
                        row.passed(),
                        run.system(),
                        run.settings());
            }
        }
        TextFiles.write(file, text);
    }

    /** Keeps a spreadsheet from taking the cell for a formula. */
    private static String asText(String cell) {
        return cell.matches("(?s)\\s*[=+@-].*") ? "'" + cell : cell;
    }

    /** The exception's message names the file and the cause. */
    public static Run readJson(Path file) throws IOException {
        return parseJson(file, TextFiles.read(file, LARGEST_MIB));
    }

    /** The same for the text of a file that has been read. */
    public static Run parseJson(Path file, String text) throws IOException {
        TextFiles.refuseStrays(file, text);
        try {
            JsonElement json = JsonParser.parseString(text);
            JsonElement format = json.isJsonObject() ? json.getAsJsonObject().get("format") : null;
            if (format == null || !format.toString().matches(FORMAT + "(\\.0+)?")) {
                throw new IOException(file
                        + (format == null
                                ? " holds no results of jmpi bench"
                                : " has format " + format + ", and this jmpi reads format " + FORMAT));
            }
            return GSON.fromJson(json, Run.class);
        } catch (RuntimeException e) {
            if (HeapShortage.caused(e)) {
                throw HeapShortage.reading(file, e);
            }
            // Gson wraps a constructor's complaint, and adds a link to its own.
            String cause = String.valueOf(
                            Objects.requireNonNullElse(e.getCause(), e).getMessage())
                    .replaceFirst("^Use JsonReader.* to accept ", "");
            throw new IOException(
                    file + " is damaged: " + cause.lines().findFirst().orElse(""), e);
        }
    }
}

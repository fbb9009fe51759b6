package io.jmpi.bench.result;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Reads and writes results. A file appears whole or not at all. */
public final class RunFiles {
    public static final int FORMAT = 1;

    private static final long LARGEST_BYTES = 64 << 20;
    private static final Gson GSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private RunFiles() {}

    public static void writeJson(Run run, Path file) throws IOException {
        JsonObject json = new JsonObject();
        json.addProperty("format", FORMAT);
        json.asMap().putAll(GSON.toJsonTree(run).getAsJsonObject().asMap());
        writeText(GSON.toJson(json) + "\n", file);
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
        writeText(text.toString(), file);
    }

    /** Keeps a spreadsheet from taking the cell for a formula. */
    private static String asText(String cell) {
        return cell.matches("(?s)\\s*[=+@-].*") ? "'" + cell : cell;
    }

    public static void writeText(String text, Path file) throws IOException {
        Path draft = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".new");
        try {
            Files.writeString(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The text without its byte order mark, which may also be that of UTF-16. */
    public static String readText(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_BYTES) {
            throw new IOException(file + (Files.isRegularFile(file) ? " is larger than 64 MiB" : ": no such file"));
        }
        byte[] bytes = Files.readAllBytes(file);
        boolean wide = bytes.length >= 2 && (bytes[0] & 0xfe) == 0xfe && (bytes[1] & 0xfe) == 0xfe;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The exception's message names the file and the cause. */
    public static Run readJson(Path file) throws IOException {
        String text = readText(file);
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
            // Gson wraps a constructor's complaint, and adds a link to its own.
            String cause = String.valueOf(
                            Objects.requireNonNullElse(e.getCause(), e).getMessage())
                    .replaceFirst("^Use JsonReader.* to accept ", "");
            throw new IOException(
                    file + " is damaged: " + cause.lines().findFirst().orElse(""), e);
        }
    }
}

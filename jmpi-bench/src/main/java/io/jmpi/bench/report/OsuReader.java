package io.jmpi.bench.report;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import io.jmpi.bench.result.Measurement;
import io.jmpi.bench.result.Run;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what the OSU micro-benchmarks print, with whatever a launcher or a job script printed in between. */
final class OsuReader {
    private static final int LONGEST_LINE = 2000;
    private static final int MOST_REPEATS = 32;
    private static final Pattern COLOUR_CODE = Pattern.compile("\\e\\[[\\d;]*[mK]");
    private static final Pattern RANK_LABEL = Pattern.compile("^(\\d+:\\s|\\[[\\d,]+](<stdout>:)?)");
    private static final Pattern TITLE = Pattern.compile("#\\s*OSU\\s(.*)\\sTest\\b(.*)", CASE_INSENSITIVE);
    private static final Pattern PAIRS = Pattern.compile("\\[\\s*pairs:\\s*([1-9]\\d{0,6})\\s*]", CASE_INSENSITIVE);
    private static final Pattern LAUNCH =
            Pattern.compile("\\b(?:mpirun|mpiexec|srun|aprun)\\b.*?\\s(?:-n|--?np|--ntasks)[\\s=]*([1-9]\\d{0,6})\\b");
    private static final Pattern NUMBERS = Pattern.compile("\\d[\\d.,]*(\\s+[-\\d].*)?");
    private static final Pattern CELL = Pattern.compile("\\d+(\\.\\d+)?(e[-+]?\\d+)?|pass", CASE_INSENSITIVE);

    private final Path file;
    private final int givenRanks;
    private final Consumer<String> warnings;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, Integer> occurrences = new HashMap<>();
    private final List<List<Measurement>> repeats = new ArrayList<>();
    private @Nullable OsuTable table;
    private int announcedRanks;
    private int ranks;
    private boolean awaitsRows;
    private boolean complete = true;

    /** {@code givenRanks} holds for tests whose process count the text does not tell, and is 0 if unknown. */
    OsuReader(Path file, int givenRanks, Consumer<String> warnings) {
        this.file = file;
        this.givenRanks = givenRanks;
        this.warnings = warnings;
    }

    /** One run, and a further one for each time that the text repeats a test. */
    List<Run> read(String text) throws IOException {
        List<String> lines = COLOUR_CODE.matcher(text).replaceAll("").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replace('\u00a0', ' ').strip();
            try {
                if (line.length() <= LONGEST_LINE) {
                    readLine(RANK_LABEL.matcher(line).replaceFirst("").strip());
                }
            } catch (IllegalArgumentException e) {
                throw new IOException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        if (repeats.isEmpty()) {
            throw new IOException(file + " holds neither results of jmpi bench nor a table of a known OSU test");
        }
        String name = String.valueOf(file.getFileName()).replaceFirst("(?i)(?<=.)\\.(txt|out|log)$", "");
        Map<String, String> system = Map.of("source", "OSU micro-benchmarks");
        return repeats.stream()
                .map(rows -> new Run(name, "", complete && !awaitsRows, system, settings, rows))
                .toList();
    }

    /** Other lines are passed over, so a stray byte, such as a no-break space, must not make a row or a title one of them. */
    private void refuseStray(String line) {
        String spaced = line.replace(TextFiles.STRAY, ' ').strip();
        if ((table != null && NUMBERS.matcher(spaced).matches())
                || (TITLE.matcher(spaced).matches() && !TITLE.matcher(line).matches())) {
            throw new IllegalArgumentException(TextFiles.NOT_UTF_8);
        }
    }

    private void readLine(String line) {
        if (TextFiles.hasStray(line)) {
            refuseStray(line);
        }
        Matcher title = TITLE.matcher(line);
        Matcher launch = LAUNCH.matcher(line);
        Matcher pairs = PAIRS.matcher(line);
        if (title.matches()) {
            start(title.group(1).strip(), title.group(2).strip());
        } else if (launch.find()) {
            announcedRanks = Integer.parseInt(launch.group(1));
        } else if (pairs.find()) {
            ranks = 2 * Integer.parseInt(pairs.group(1));
        } else if (table != null && line.startsWith("#")) {
            table.readComment(line);
        } else if (table != null && NUMBERS.matcher(line).matches()) {
            readRow(table, line);
        }
    }

    private void start(String title, String version) {
        complete &= !awaitsRows;
        table = OsuTable.titled(title);
        awaitsRows = table != null;
        if (table == null) {
            warnings.accept(file + ": left out \"OSU " + title + " Test\", which jmpi bench has no counterpart of");
        } else {
            ranks = table.isPair() ? 2 : announcedRanks > 0 ? announcedRanks : givenRanks;
        }
        if (!version.isEmpty()) {
            settings.put("version", version);
        }
        announcedRanks = 0;
    }

    private void readRow(OsuTable current, String line) {
        List<String> cells = List.of(line.split("\\s+", -1));
        boolean isTime = line.contains(".") && current.benchmark().equals("barrier");
        if (cells.size() == 1 && !isTime) {
            return; // such as a job's number
        }
        if (current.columnCount() == 0) {
            throw new IllegalArgumentException(
                    "figures come before a heading that names them, such as \"# Size Latency (us)\"");
        }
        if (cells.getLast().equalsIgnoreCase("fail")) {
            throw new IllegalArgumentException("OSU's validation failed here, so its figures mean nothing");
        }
        if (cells.size() != current.columnCount() || !cells.stream().allMatch(CELL.asMatchPredicate())) {
            throw new IllegalArgumentException("expected " + current.columnCount()
                    + " columns of numbers such as 1024 or 1.25, but found \"" + String.join(" ", cells) + "\"");
        }
        if (ranks == 0) {
            throw new IllegalArgumentException(
                    "OSU does not print how many processes ran " + current.benchmark() + "; give --osu-processes N");
        }
        if (current.averagesRanks()) {
            settings.put("collectives", "the mean over ranks; OSU's -f gives the slowest rank, as jmpi bench does");
        }
        current.measurements(cells, ranks).forEach(this::add);
        awaitsRows = false;
    }

    private void add(Measurement row) {
        int repeat = occurrences.merge(row.benchmark() + " " + row.ranks() + " " + row.bytes(), 1, Integer::sum);
        if (repeat > MOST_REPEATS) {
            throw new IllegalArgumentException("a file may hold one test at most " + MOST_REPEATS + " times");
        }
        if (repeat > repeats.size()) {
            repeats.add(new ArrayList<>());
        }
        repeats.get(repeat - 1).add(row);
    }
}

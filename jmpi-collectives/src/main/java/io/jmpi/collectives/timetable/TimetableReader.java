package io.jmpi.collectives.timetable;

import com.google.gson.stream.MalformedJsonException;
import io.jmpi.collectives.timetable.Timetable.Move;
import io.jmpi.collectives.timetable.Timetable.Pattern;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads one schedule file, and infers from the steps what the file leaves out. */
final class TimetableReader {
    private static final int LARGEST_MIB = 128;
    private static final int MOST_CPUS = 1 << 20;

    private final Path file;
    private final JsonInput json;
    private final SortedSet<Integer> origins = new TreeSet<>();
    private final SortedSet<Integer> targets = new TreeSet<>();

    /** The line of each move, in the order of the file. */
    private final List<Integer> lines = new ArrayList<>();

    private boolean forwards;

    TimetableReader(Path file) throws IOException {
        this.file = file;
        json = new JsonInput(file, LARGEST_MIB);
    }

    Timetable read() throws IOException {
        try {
            return timetable();
        } catch (MalformedJsonException | EOFException e) {
            throw json.malformed(e);
        }
    }

    private Timetable timetable() throws IOException {
        boolean hasFormat = false;
        Pattern pattern = null;
        int cpus = 0;
        int cpusPerRouter = 0;
        SortedSet<Integer> senders = origins;
        SortedSet<Integer> receivers = targets;
        String topology = "";
        List<List<Integer>> links = List.of();
        List<List<Move>> steps = null;
        json.beginObject();
        Set<String> names = new HashSet<>();
        for (String name = json.nextName(names); name != null; name = json.nextName(names)) {
            switch (name) {
                case "format" -> {
                    checkFormat();
                    hasFormat = true;
                }
                case "pattern" -> pattern = pattern();
                case "cpus" -> cpus = count(name);
                case "cpusPerRouter" -> cpusPerRouter = count(name);
                case "senders" -> senders = cpuSet(name);
                case "receivers" -> receivers = cpuSet(name);
                case "topology" -> topology = json.string();
                case "links" -> links = links();
                case "steps" -> steps = steps();
                default -> json.skipValue();
            }
        }
        json.end();
        if (!hasFormat || steps == null) {
            throw new IOException(file + " is not a schedule: it has no \"" + (hasFormat ? "steps" : "format") + "\"");
        }
        Timetable timetable = new Timetable(
                file,
                inferred(pattern),
                cpus,
                cpusPerRouter,
                List.copyOf(senders),
                List.copyOf(receivers),
                topology,
                links,
                steps);
        Deliveries.check(timetable, lines);
        return timetable;
    }

    private @Nullable Pattern inferred(@Nullable Pattern stated) {
        return stated == null && forwards ? Pattern.BROADCAST : stated;
    }

    private void checkFormat() throws IOException {
        int format = json.natural();
        if (format != 1) {
            throw json.error("the format is " + format + ", but this version of jmpi reads format 1");
        }
    }

    private Pattern pattern() throws IOException {
        String word = json.string();
        return switch (word.strip().toLowerCase(Locale.ROOT)) {
            case "scatter" -> Pattern.SCATTER;
            case "broadcast" -> Pattern.BROADCAST;
            default -> throw json.error("the pattern is \"" + word + "\", but must be scatter or broadcast");
        };
    }

    private int count(String name) throws IOException {
        int count = json.natural();
        if (count < 1 || count > MOST_CPUS) {
            throw json.error("\"" + name + "\" is " + count + ", but must be from 1 to " + MOST_CPUS);
        }
        return count;
    }

    private int cpu() throws IOException {
        int cpu = json.natural();
        if (cpu >= MOST_CPUS) {
            throw json.error("CPU " + cpu + " is out of range: a schedule has at most " + MOST_CPUS);
        }
        return cpu;
    }

    private SortedSet<Integer> cpuSet(String name) throws IOException {
        SortedSet<Integer> cpus = new TreeSet<>();
        json.beginArray();
        while (json.hasElement()) {
            int cpu = cpu();
            if (!cpus.add(cpu)) {
                throw json.error("CPU " + cpu + " is among the " + name + " twice");
            }
        }
        return cpus;
    }

    private List<Integer> routers() throws IOException {
        List<Integer> routers = new ArrayList<>();
        json.beginArray();
        while (json.hasElement()) {
            routers.add(json.natural());
        }
        return List.copyOf(routers);
    }

    private List<List<Integer>> links() throws IOException {
        List<List<Integer>> links = new ArrayList<>();
        json.beginArray();
        while (json.hasElement()) {
            links.add(routers());
            if (links.getLast().size() != 2) {
                throw json.error("a link must be a pair of routers");
            }
        }
        return List.copyOf(links);
    }

    private List<List<Move>> steps() throws IOException {
        List<List<Move>> steps = new ArrayList<>();
        json.beginArray();
        while (json.hasElement()) {
            List<Move> step = new ArrayList<>();
            json.beginArray();
            while (json.hasElement()) {
                lines.add(json.line());
                step.add(move());
            }
            steps.add(List.copyOf(step));
        }
        return List.copyOf(steps);
    }

    private Move move() throws IOException {
        int origin = -1;
        int from = -1;
        int to = -1;
        List<Integer> path = List.of();
        json.beginObject();
        Set<String> names = new HashSet<>();
        for (String name = json.nextName(names); name != null; name = json.nextName(names)) {
            switch (name) {
                case "origin" -> origin = cpu();
                case "from" -> from = cpu();
                case "to" -> to = cpu();
                case "path" -> path = routers();
                default -> json.skipValue();
            }
        }
        if (origin < 0 || from < 0 || to < 0) {
            throw json.error("a transfer has no \"" + (origin < 0 ? "origin" : from < 0 ? "from" : "to") + "\"");
        }
        origins.add(origin);
        targets.add(to);
        forwards |= from != origin;
        return new Move(origin, from, to, path);
    }
}

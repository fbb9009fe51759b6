package io.jmpi.tune.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.jmpi.text.HeapShortage;
import io.jmpi.tune.ensemble.Space;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The trials of one search, as lines of JSON that are only ever appended. A line names the subject, one the space, and
 * each further one a trial. The file's lock keeps other searches out of the folder, and goes with the process.
 */
public final class Journal implements Closeable {
    public static final String FILE = "journal.jsonl";

    private static final int FORMAT = 1;
    private static final int LARGEST_MIB = 1024;
    private static final String START_ANEW = " Choose another folder with --output, or remove this one.";

    private final Path folder;
    private final FileChannel file;
    private final List<Trial> trials = new ArrayList<>();
    private @Nullable String subject;
    private @Nullable String space;

    private Journal(Path folder, FileChannel file) {
        this.folder = folder;
        this.file = file;
    }

    /** Makes the folder, or takes up the search in it. A search with no finished trial is replaced. */
    public static Journal open(Path folder, String subject) throws IOException {
        Journal journal;
        try {
            Files.createDirectories(folder);
            journal = new Journal(folder, FileChannel.open(folder.resolve(FILE), CREATE, READ, WRITE));
        } catch (FileAlreadyExistsException e) {
            throw new IOException(e.getFile() + " is not a folder", e);
        } catch (AccessDeniedException e) {
            throw new IOException("cannot write to " + folder + ": permission denied", e);
        }
        try {
            journal.lock();
            journal.read();
            journal.startOrResume(subject);
            return journal;
        } catch (IOException e) {
            journal.close();
            throw e;
        } catch (OutOfMemoryError e) {
            journal.trials.clear();
            journal.close();
            throw HeapShortage.reading(folder.resolve(FILE), e);
        }
    }

    public List<Trial> trials() {
        return Collections.unmodifiableList(trials);
    }

    public String subject() {
        return Objects.requireNonNull(subject);
    }

    /**
     * Records the space, or refuses it if the trials so far were of another. The collectives may have gained algorithms, as in a
     * later release.
     *
     * @return whether they have, so that the earlier trials may have run with other defaults
     */
    boolean bind(Space present) throws IOException {
        String description = Narrowing.describe(present);
        if (space == null) {
            JsonObject line = new JsonObject();
            line.addProperty("space", description);
            write(line);
            space = description;
            return false;
        }
        List<String> before = space.lines().toList();
        List<String> now = description.lines().toList();
        for (String line : now) {
            if (!before.contains(line) && !CollectiveParameters.isAlgorithms(line)) {
                throw anotherSpace("It did not have " + line);
            }
        }
        for (String line : before) {
            if (now.stream().noneMatch(later -> CollectiveParameters.covers(later, line))) {
                throw anotherSpace("It also had " + line);
            }
        }
        try {
            trials.forEach(trial -> Changes.applied(present, trial.changes()));
        } catch (IllegalArgumentException e) {
            throw anotherSpace("In this one, " + e.getMessage());
        }
        return !before.containsAll(now);
    }

    private IOException anotherSpace(String difference) {
        return new IOException(folder + " holds a search of another space. " + difference + "." + START_ANEW);
    }

    /** The trial is on the disk when this returns. */
    void append(Trial trial) throws IOException {
        JsonObject changes = new JsonObject();
        trial.changes().forEach(changes::addProperty);
        JsonObject line = new JsonObject();
        line.addProperty("trial", trial.number());
        line.addProperty("phase", word(trial.phase()));
        line.addProperty("technique", trial.technique());
        line.add("changes", changes);
        line.addProperty("status", word(trial.outcome().status()));
        line.addProperty("seconds", trial.outcome().seconds());
        line.addProperty("detail", trial.outcome().detail());
        line.addProperty("spent", trial.spentSeconds());
        write(line);
        trials.add(trial);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void lock() throws IOException {
        boolean locked;
        try {
            locked = file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            locked = false;
        }
        if (!locked) {
            throw new IOException("another search is running in " + folder + ". Choose another folder with --output.");
        }
    }

    /** It reads through the locked channel, since closing any other descriptor of the file would drop the lock. */
    private void read() throws IOException {
        if (file.size() > (long) LARGEST_MIB << 20) {
            throw new IOException(folder.resolve(FILE) + " is larger than " + LARGEST_MIB + " MiB." + START_ANEW);
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) file.size());
        int read = 0;
        while (bytes.hasRemaining() && read >= 0) {
            read = file.read(bytes);
        }
        int end = bytes.position();
        while (end > 0 && bytes.get(end - 1) != '\n' && bytes.get(end - 1) != '\r') {
            end--;
        }
        int number = 0;
        for (String line : new String(bytes.array(), 0, end, UTF_8).lines().toList()) {
            number++;
            readLine(line.replace("\uFEFF", ""), number);
        }
        String last = new String(bytes.array(), end, bytes.position() - end, UTF_8);
        if (isWhole(last)) {
            readLine(last, number + 1);
            file.write(ByteBuffer.wrap(new byte[] {'\n'}));
        } else {
            file.truncate(end); // what a kill tore
        }
    }

    /** Gson reports a lack of memory as bad syntax, for which a sound line would be dropped. */
    private static JsonElement parse(String line) {
        try {
            return JsonParser.parseString(line);
        } catch (JsonParseException e) {
            if (e.getCause() instanceof OutOfMemoryError shortage) {
                throw shortage;
            }
            throw e;
        }
    }

    private static boolean isWhole(String line) {
        try {
            return parse(line).isJsonObject();
        } catch (JsonParseException e) {
            return false;
        }
    }

    private void readLine(String text, int number) throws IOException {
        if (text.isBlank()) {
            return;
        }
        try {
            JsonObject line = parse(text).getAsJsonObject();
            if (subject == null) {
                int format = member(line, "format").getAsInt();
                if (format != FORMAT) {
                    throw new IOException(folder.resolve(FILE) + " has format " + format + ", but this jmpi reads "
                            + FORMAT + "." + START_ANEW);
                }
                subject = member(line, "subject").getAsString();
            } else if (space == null) {
                space = member(line, "space").getAsString();
            } else {
                trials.add(trial(line));
            }
        } catch (JsonParseException
                | IllegalStateException
                | IllegalArgumentException
                | UnsupportedOperationException e) {
            throw new IOException(
                    folder.resolve(FILE) + ":" + number + " is damaged. Delete that line, or choose another folder.",
                    e);
        }
    }

    private Trial trial(JsonObject line) {
        Map<String, String> changes = new LinkedHashMap<>();
        member(line, "changes").getAsJsonObject().asMap().forEach((k, v) -> changes.put(k, v.getAsString()));
        return new Trial(
                trials.size() + 1,
                Trial.Phase.valueOf(constant(member(line, "phase"))),
                member(line, "technique").getAsString(),
                changes,
                new Outcome(
                        Outcome.Status.valueOf(constant(member(line, "status"))),
                        member(line, "seconds").getAsDouble(),
                        member(line, "detail").getAsString()),
                member(line, "spent").getAsDouble());
    }

    private void startOrResume(String wanted) throws IOException {
        if (trials.stream().anyMatch(trial -> trial.outcome().isFinished())) {
            if (!wanted.equals(subject)) {
                throw new IOException(
                        folder + " holds the search of another command: " + subject + "\n" + START_ANEW.strip());
            }
            return;
        }
        trials.clear();
        space = null;
        subject = wanted;
        file.truncate(0);
        JsonObject line = new JsonObject();
        line.addProperty("format", FORMAT);
        line.addProperty("subject", wanted);
        write(line);
        try (FileChannel directory = FileChannel.open(folder, READ)) {
            directory.force(true);
        }
    }

    private void write(JsonObject line) throws IOException {
        ByteBuffer bytes = UTF_8.encode(line + "\n");
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
        file.force(false);
    }

    private static JsonElement member(JsonObject line, String name) {
        JsonElement member = line.get(name);
        if (member == null) {
            throw new JsonParseException("no " + name);
        }
        return member;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String constant(JsonElement word) {
        return word.getAsString().toUpperCase(Locale.ROOT).replace('-', '_');
    }
}

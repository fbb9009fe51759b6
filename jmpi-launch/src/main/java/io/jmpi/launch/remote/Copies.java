package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An agent's copies of the launcher's files. It gets each once from its parent, when its ranks or a child first need
 * it. Copies keep their whole paths below one folder, so that jars find their neighbours.
 */
final class Copies implements Branch.Parcels {
    private final Path root;
    private final Consumer<Frame> parent;

    /** Why a request has failed, or an empty text. */
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

    // Guarded by this, which is held from a request to its answer.
    private final Set<String> complete = new HashSet<>();
    private String failure = "";

    // Only the thread that receives uses these.
    private @Nullable Path current;
    private String storingFailure = "";

    Copies(Path root, Consumer<Frame> parent) {
        this.root = root;
        this.parent = parent;
    }

    Path of(String path) {
        return Path.of(root.toString(), path);
    }

    synchronized void fetch(List<String> parcels) throws IOException, InterruptedException {
        List<String> wanted =
                parcels.stream().filter(parcel -> !complete.contains(parcel)).toList();
        if (wanted.isEmpty()) {
            return;
        }
        if (failure.isEmpty()) {
            parent.accept(
                    new Frame(Kind.NEED, 0, new Fields.Writer().addList(wanted).bytes()));
            failure = answers.take();
        }
        if (!failure.isEmpty()) {
            throw new IOException(failure);
        }
        complete.addAll(wanted);
    }

    /** Never from this host's own files, which may change, or be an executable that was built for it. */
    @Override
    public void send(List<String> parcels, Link link) throws IOException, InterruptedException {
        fetch(parcels);
        for (String parcel : parcels) {
            Shipment.send(parcel, of(parcel), link);
        }
    }

    /** Takes a part of the parent's answer. */
    void store(Frame frame, String host) {
        try {
            if (frame.kind() == Kind.SENT) {
                answers.add(storingFailure.isEmpty() ? frame.text() : storingFailure);
            } else if (frame.kind() == Kind.FILE) {
                begin(of(frame.text()), frame.number() == 1);
            } else if (current != null) {
                Files.write(current, frame.bytes(), StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            current = null;
            storingFailure = "cannot store a copy on " + host + ": " + e;
        }
    }

    /** No answer will come. */
    void abandon() {
        answers.add("the connection is lost");
    }

    private void begin(Path file, boolean executable) throws IOException {
        // One parcel may lie within another, and be on its way to a child.
        current = Files.exists(file) ? null : file;
        if (current != null) {
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Files.createFile(file);
            if (executable) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
            }
        }
    }
}

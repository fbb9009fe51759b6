package io.jmpi.launch.remote;

import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The agent's half of staging. Copies keep their whole paths below one folder, so that jars find their neighbours. */
final class Depot {
    private final Path root;
    private final Assignment assignment;
    private final Set<Path> copied = new HashSet<>();
    private Path current;

    Depot(Path root, Assignment assignment) {
        this.root = root;
        this.assignment = assignment;
        this.current = root;
    }

    /** Where the launcher has the rank's executable; null for a Java program, or a name to look up on the PATH. */
    static @Nullable Path executableOf(RankSpec rank, String launchersFolder) {
        if (rank.program() instanceof Program.Executable(List<String> words)
                && words.getFirst().contains("/")) {
            return Path.of(Objects.requireNonNullElse(rank.folder(), launchersFolder))
                    .resolve(words.getFirst())
                    .normalize();
        }
        return null;
    }

    BitSet findMissing() throws IOException {
        BitSet missing = new BitSet();
        for (int index = 0; index < assignment.parcels().size(); index++) {
            Parcel parcel = assignment.parcels().get(index);
            if (!parcel.isOnThisHost()) {
                missing.set(index);
                copied.add(Path.of(parcel.path()));
            }
        }
        return missing;
    }

    void begin(String path, boolean executable) throws IOException {
        current = copyOf(Path.of(path));
        Files.createDirectories(Objects.requireNonNull(current.getParent()));
        Files.write(current, new byte[0]);
        if (executable) {
            Files.setPosixFilePermissions(current, PosixFilePermissions.fromString("rwx------"));
        }
    }

    void append(byte[] bytes) throws IOException {
        Files.write(current, bytes, StandardOpenOption.APPEND);
    }

    /** The plan with this host's paths. */
    HostPlan localPlan() {
        String launchers = assignment.folder();
        String usual = Files.isDirectory(Path.of(launchers)) ? launchers : homeFolder();
        Map<Integer, RankSpec> ranks = new HashMap<>();
        assignment.plan().ranks().forEach((rank, spec) -> {
            String folder = Objects.requireNonNullElse(spec.folder(), usual);
            ranks.put(rank, new RankSpec(spec.host(), spec.application(), program(spec), spec.environment(), folder));
        });
        return assignment.plan().withRanks(ranks);
    }

    private Program program(RankSpec rank) {
        if (rank.program() instanceof Program.Java java) {
            List<String> classPath = new ArrayList<>();
            for (String entry : java.classPath()) {
                Path path = Path.of(entry).normalize();
                if (entry.endsWith("/*") && holdsCopies(path)) {
                    classPath.addAll(jarsIn(path));
                } else {
                    classPath.add(located(path));
                }
            }
            return new Program.Java(java.jvmOptions(), classPath, java.mainClass(), java.arguments());
        }
        Path executable = executableOf(rank, assignment.folder());
        List<String> words = new ArrayList<>(((Program.Executable) rank.program()).words());
        if (executable != null) {
            words.set(0, located(executable));
        }
        return new Program.Executable(words);
    }

    private boolean holdsCopies(Path wildcard) {
        return copied.stream().anyMatch(path -> Objects.equals(path.getParent(), wildcard.getParent()));
    }

    private List<String> jarsIn(Path wildcard) {
        return assignment.parcels().stream()
                .map(parcel -> Path.of(parcel.path()))
                .filter(path -> Objects.equals(path.getParent(), wildcard.getParent()))
                .map(this::located)
                .toList();
    }

    private String located(Path path) {
        return (copied.contains(path) ? copyOf(path) : path).toString();
    }

    private Path copyOf(Path path) {
        return Path.of(root.toString(), path.toString());
    }

    private static String homeFolder() {
        String home = System.getenv().getOrDefault("HOME", "/");
        return Files.isDirectory(Path.of(home)) ? home : "/";
    }
}

package io.jmpi.launch.remote;

import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The agent's half of staging: which files its ranks use in place, and which as {@link Copies}. */
final class Depot {
    private final Copies copies;
    private final Assignment assignment;
    private final Set<Path> copied = new HashSet<>();

    Depot(Copies copies, Assignment assignment) {
        this.copies = copies;
        this.assignment = assignment;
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

    /** Gets the parcels that this host lacks. */
    void fill() throws IOException, InterruptedException {
        List<String> missing = new ArrayList<>();
        for (Parcel parcel : assignment.parcels()) {
            if (!parcel.isOnThisHost()) {
                missing.add(parcel.path());
                copied.add(Path.of(parcel.path()));
            }
        }
        copies.fetch(missing);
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
        return (copied.contains(path) ? copies.of(path.toString()) : path).toString();
    }

    private static String homeFolder() {
        String home = System.getenv().getOrDefault("HOME", "/");
        return Files.isDirectory(Path.of(home)) ? home : "/";
    }
}

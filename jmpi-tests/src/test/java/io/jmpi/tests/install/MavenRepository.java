package io.jmpi.tests.install;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A local repository that shares the user's downloads through links, but has jmpi's artifacts to itself. */
final class MavenRepository {
    private final Path root;
    private final List<Path> links = new ArrayList<>();

    MavenRepository(Path root) throws IOException {
        this.root = root;
        Path users =
                Path.of(System.getProperty("jmpitest.repository", System.getProperty("user.home") + "/.m2/repository"));
        linkAllBut("io", users, root);
        linkAllBut("jmpi", users.resolve("io"), root.resolve("io"));
    }

    Path file(String artifact, String ending) {
        return root.resolve("io/jmpi", artifact, Archive.VERSION, artifact + "-" + Archive.VERSION + ending);
    }

    /** Copies a module's files as {@code mvn install} does, which cannot run inside the build that is under test. */
    void addFromCheckout(String artifact, String module) throws IOException {
        Path folder = Checkout.root().resolve(module);
        Files.createDirectories(file(artifact, ".pom").getParent());
        Files.copy(folder.resolve("pom.xml"), file(artifact, ".pom"));
        if (!module.isEmpty()) {
            Path jar = file(artifact, ".jar");
            Files.copy(folder.resolve("target").resolve(jar.getFileName()), jar);
        }
    }

    /** Runs Maven in a project, and asserts success. */
    Outcome maven(Path project, String... arguments) {
        return Command.of(System.getProperty("jmpitest.maven", "mvn"), "-B", "-ntp", "-Dmaven.repo.local=" + root)
                .append(arguments)
                .directory(project)
                .timeout(Duration.ofMinutes(15))
                .run()
                .assertSuccess();
    }

    /** JUnit would warn of each link that it finds in a temporary folder. */
    void unlink() throws IOException {
        for (Path link : links) {
            Files.delete(link);
        }
    }

    private void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(from, entry -> !entry.endsWith(name))) {
            for (Path entry : entries) {
                links.add(Files.createSymbolicLink(to.resolve(entry.getFileName()), entry));
            }
        }
    }
}

package io.jmpi.tests.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new user does: builds the Maven project in {@code src/test/project} on the artifacts, and runs it. */
@Tag("process")
class NewProjectTest {
    private static final List<String> RUNTIME = List.of(
            "jmpi",
            "jmpi-api",
            "jmpi-core",
            "jmpi-collectives",
            "jmpi-fabric",
            "jmpi-native",
            "jmpi-text",
            "jmpi-trace",
            "jmpi-profile");

    @TempDir
    Path folder;

    private Path project;
    private MavenRepository repository;

    @BeforeEach
    void copyProject() throws IOException {
        repository = new MavenRepository(folder.resolve("repository"));
        project = folder.resolve("project");
        Command.of("cp", "-r", "jmpi-tests/src/test/project", project.toString())
                .run()
                .assertSuccess();
    }

    @AfterEach
    void unlinkRepository() throws IOException {
        repository.unlink();
    }

    @Test
    void testsAndRunsOnTheJarsOfThisBuild() throws IOException {
        installThisBuild();
        assertTestsPass("package");
        assertRunsShaded();
        assertRunsAsModule();
    }

    @Test
    void theManualShowsItsWholePom() throws IOException {
        String pom = Files.readString(project.resolve("pom.xml"));
        assertTrue(Files.readString(Path.of(Checkout.file("docs/install.md")))
                .contains(pom.substring(pom.indexOf("<project"))));
    }

    @Test
    void kotlinAndScalaCompileWithNoWarningAndRun() throws IOException {
        Requires.longForms();
        installThisBuild();
        project = folder.resolve("languages");
        Command.of("cp", "-r", "jmpi-tests/src/test/languages", project.toString())
                .run()
                .assertSuccess();
        repository.maven(project, "compile", "dependency:copy-dependencies");
        String classPath = "target/classes:target/dependency/*";
        assertEquals("4 orders, Point(x=4.0, y=6.0)\n", javaOnFourRanks("-cp", classPath, "OrdersKt"));
        assertEquals("4 readings, 8000.0\n", javaOnFourRanks("-cp", classPath, "readings"));
    }

    private void installThisBuild() throws IOException {
        repository.addFromCheckout("jmpi-parent", "");
        for (String artifact : RUNTIME) {
            repository.addFromCheckout(artifact, artifact.equals("jmpi-native") ? "native" : artifact);
        }
        repository.addFromCheckout("jmpi-launch", "jmpi-launch");
        repository.addFromCheckout("jmpi-junit", "jmpi-junit");
    }

    @Test
    void testsAndRunsOnWhatACloneInstalls() throws IOException {
        Requires.longForms();
        Path clone = folder.resolve("my clone");
        Command.of("git", "clone", "-q", "file://" + Checkout.root(), clone.toString())
                .run()
                .assertSuccess();
        Outcome heat = Command.of("env", "scripts/run", "-n", "4", "examples/Heat.java")
                .directory(clone)
                .timeout(Duration.ofMinutes(10))
                .run()
                .assertSuccess();
        assertTrue(heat.stdout().contains("mean temperature"), heat::toString);

        repository.maven(clone, "-DskipTests", "install");
        for (String artifact : RUNTIME) {
            assertTrue(Files.exists(repository.file(artifact, "-sources.jar")), artifact);
        }
        for (String artifact :
                List.of("jmpi-api", "jmpi-junit", "jmpi-compat-mpijava", "jmpi-compat-mpj", "jmpi-compat-openmpi")) {
            assertTrue(Files.exists(repository.file(artifact, "-javadoc.jar")), artifact);
        }
        assertTrue(Files.exists(repository.file("jmpi-archive", ".tar.gz")));

        assertTestsPass("package");
        assertRunsShaded();
        assertRunsAsModule();
        assertTestsPass("test");
    }

    private void assertTestsPass(String phase) {
        Outcome outcome = repository.maven(project, phase);
        assertTrue(outcome.stdout().contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"), outcome::toString);
        assertFalse((outcome.stdout() + outcome.stderr()).contains("called by io.jmpi"), outcome::toString);
    }

    /** With plain {@code java}, the ranks get nothing from the launcher's own jars. */
    private void assertRunsShaded() throws IOException {
        assertEquals("6 in null\n", onFourRanks("target/shaded.jar"));
        assertEquals("6 in null\n", javaOnFourRanks("-cp", "target/shaded.jar", "com.example.Sum"));
        assertEquals("6 in shaded\n", javaOnFourRanks("-p", "target/shaded.jar", "-m", "shaded/com.example.Sum"));
        assertTraces("-cp", "target/shaded.jar", "com.example.Sum");
    }

    private void assertRunsAsModule() throws IOException {
        Files.writeString(project.resolve("src/main/java/module-info.java"), "module sum { requires io.jmpi; }");
        String jars = RUNTIME.stream()
                        .map(artifact -> repository.file(artifact, ".jar").toString())
                        .collect(Collectors.joining(":"))
                + Stream.of("jna-jpms", "commons-io", "gson")
                        .map(jar -> ":" + Checkout.file("jmpi-cli/target/lib/" + jar + ".jar"))
                        .collect(Collectors.joining());
        String javac = Checkout.java() + "c";
        Command.of(javac, "-p", jars, "-d", "sum", "src/main/java/module-info.java")
                .append("src/main/java/com/example/Sum.java")
                .directory(project)
                .run()
                .assertSuccess();
        assertEquals(
                "6 in io.jmpi\n",
                javaOnFourRanks("-p", "sum:" + jars, "--add-modules=ALL-MODULE-PATH", "-m", "sum/com.example.Sum"));
        assertTraces("-p", "sum:" + jars, "-m", "sum/com.example.Sum");
    }

    /** Only a traced rank looks for the tracer's service, and uses what the core exports to it. */
    private void assertTraces(String... arguments) throws IOException {
        Path trace = Files.createTempDirectory(folder, "trace");
        run(Command.jmpiexec("-n", "2", "--trace", trace.toString(), "env").append(Checkout.plainJvm(arguments)));
        assertEquals(List.of(), TraceFiles.open(trace).warnings());
    }

    private String javaOnFourRanks(String... arguments) {
        return run(Command.jmpiexec("-n", "4", "env").append(Checkout.plainJvm(arguments)));
    }

    private String onFourRanks(String jar) {
        return run(Command.jmpiexec("-n", "4", jar));
    }

    private String run(Command job) {
        return job.directory(project).run().assertSuccess().stdout();
    }
}

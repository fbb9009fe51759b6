package io.jmpi.tests.planning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.collectives.timetable.Timetable;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tune.schedule.ScheduleChecker;
import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.topology.Topologies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi schedule}: its files, its refusals, and its page as headless Chromium shows it. */
@Tag("process")
class ScheduleCommandTest {
    /** A problem whose bound the search does not reach soon. */
    private static final String HARD = "--topology random:96,5,5 --ports all";

    /** Drives the page from a frame, since its policy lets no script into the page itself. */
    private static final String DRIVER = """
            <!DOCTYPE html><meta charset="utf-8"><pre></pre><iframe src="schedule.html"></iframe>
            <script>
            onload = () => {
              const page = frames[0].document;
              const count = selector => page.querySelectorAll(selector).length;
              const say = text => document.querySelector('pre').append(text + '\\n');
              const status = event => say(event + ': ' + page.querySelector('#status').textContent);
              say(page.querySelector('h1').textContent);
              say(`routers ${count('#routers g')}, paths ${count('#paths g')}, foreign ${count('b, [src], [href]')}`);
              page.querySelector('#next').click();
              status('next');
              page.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'End', bubbles: true}));
              status('end');
            };
            </script>
            """;

    private final Path folder;
    private final Path file;

    ScheduleCommandTest(@TempDir Path folder) {
        this.folder = folder;
        file = folder.resolve("schedule.json");
    }

    private Command schedule(String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "schedule")
                .directory(folder);
    }

    private static void assertHas(String part, String text) {
        assertTrue(text.contains(part), text);
    }

    private void assertRefused(String cause, String arguments) {
        Outcome outcome = schedule(arguments).run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertHas(cause, outcome.stderr());
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertFalse(Files.exists(file));
    }

    @Test
    void detoursReachTheBoundOnTheOctagon() throws IOException {
        Outcome outcome = schedule("--topology Octagon --cpus-per-router 2 --ports 1 --pattern scatter"
                        + " --senders 4-7,0-3,2 --receivers 0-7 --iterations 500")
                .run()
                .assertSuccess();
        assertHas("7  binds", outcome.stdout());
        assertHas("7 steps: optimal", outcome.stdout());
        assertHas("\"lowerBound\": 7,", Files.readString(file));
        List<Integer> cpus = List.of(0, 1, 2, 3, 4, 5, 6, 7);
        assertEquals(cpus, Timetable.read(file).senders());
        ScheduleProblem problem = new ScheduleProblem(
                Topologies.of("octagon", 2, List.of()), ScheduleProblem.Pattern.SCATTER, false, cpus, cpus);
        assertEquals(Optional.empty(), ScheduleChecker.fault(problem, steps(file)));
    }

    @Test
    void anInterruptedSearchWritesAScheduleThatItsSeedAndIterationsRepeat() throws IOException {
        Outcome outcome;
        try (Running running = schedule(HARD + " --seed 3 --time-limit 10m")
                .prefix("sh", "-c", "exec \"$@\" 2>&1", "sh")
                .start()) {
            running.awaitOutput("best:");
            running.process().destroy();
            outcome = running.await();
        }
        assertHas("interrupted", outcome.stdout());
        String repeat = outcome.stdout().replaceFirst("(?s).*repeat with: ([^\n]*).*", "$1");
        schedule(HARD + " --out again.json " + repeat).run().assertSuccess();
        assertEquals(-1, Files.mismatch(file, folder.resolve("again.json")));
    }

    @Test
    void theTimeLimitEndsTheSearchWithASchedule() throws IOException {
        assertHas(
                "the time ran out",
                schedule(HARD + " --time-limit 1ms").run().assertSuccess().stdout());
        assertEquals(96 * 95, steps(file).stream().mapToInt(List::size).sum());
    }

    @Test
    void badInputIsRefusedBeforeTheSearch() throws IOException {
        Path links = Files.writeString(folder.resolve("links.txt"), "0 1\n");
        assertRefused("disconnected", "--topology ring:8 --failed-links 0-1,4-5");
        assertRefused("CPU 8 is out of range", "--topology ring:8 --receivers 0-8");
        assertRefused("folder is missing", HARD + " --html missing/page.html");
        assertRefused("would overwrite the topology", "--topology links.txt --out ./links.txt");
        assertEquals("0 1\n", Files.readString(links));
    }

    @Test
    void thePageStepsThroughTheScheduleAndShowsNamesAsTyped() throws IOException {
        List<String> browser = new ArrayList<>(List.of(
                Requires.program("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--allow-file-access-from-files",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom"));
        if ("root".equals(System.getProperty("user.name"))) {
            browser.add("--no-sandbox"); // Chromium does not start as root otherwise
        }
        browser.add(
                Files.writeString(folder.resolve("driver.html"), DRIVER).toUri().toString());
        Files.writeString(folder.resolve("<b>%s<!--<script>"), "0 1\n1 2\n2 3\n");
        schedule("--topology <b>%s<!--<script> --senders 0 --html").run().assertSuccess();
        String shown = Command.of(browser)
                .timeout(Duration.ofSeconds(90))
                .run()
                .assertSuccess()
                .stdout();
        assertHas("One-port scatter on &lt;b&gt;%s&lt;!--&lt;script&gt;\n", shown);
        assertHas("routers 4, paths 1, foreign 0", shown);
        assertHas("next: Step 2 of 3: 1 transfer", shown);
        assertHas("end: Step 3 of 3: 1 transfer", shown);
        assertHas("3 messages delivered", shown);
    }

    private static List<List<Transfer>> steps(Path file) throws IOException {
        return Timetable.read(file).steps().stream()
                .map(step -> step.stream()
                        .map(move -> new Transfer(move.origin(), move.from(), move.to(), move.path()))
                        .toList())
                .toList();
    }
}

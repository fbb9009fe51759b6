package io.jmpi.tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi report}, and its page as headless Chromium shows it. */
@Tag("process")
class ReportTest {
    private static final Path SAMPLE =
            Path.of(Checkout.file("jmpi-tests/src/test/resources/report/made-up-figures-format-1.json"));

    /** Drives the report from a frame, since its policy lets no script into the page itself. */
    private static final String DRIVER = """
            <!DOCTYPE html><meta charset="utf-8"><pre></pre>
            <iframe src="jmpi-report.html" width="1200" height="900"></iframe>
            <script>
            onload = () => {
              const page = frames[0].document;
              const say = (kind, text) => document.querySelector('pre').append(kind + '=' + text + '\\n');
              const list = (kind, selector) => page.querySelectorAll(selector).forEach(node => say(kind, node.textContent));
              for (const id of ['sizes', 'scaling', 'overlap', 'comparison']) list(id + ' axis', `#${id} svg text`);
              list('run', '#runs .head');
              list('fact', '#runs dd');
              list('legend', '.legend button');
              list('row', 'tr');
              say('links', page.querySelectorAll('[src], [href]:not([href^="#"])').length);
              say('policy', page.querySelector('meta[http-equiv]').content.split(';')[0]);
              const chart = page.querySelector('.chart');
              frames[0].echarts.getInstanceByDom(chart).dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0});
              list('tooltip', '.chart > div:last-child > div > div');
              const select = page.querySelector('#scaling select');
              select.selectedIndex = 1;
              select.dispatchEvent(new Event('change'));
              say('redrawn', select.closest('.card').querySelectorAll('svg').length);
            };
            </script>
            """;

    private final Path folder;

    ReportTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private Outcome report(String... arguments) {
        return Command.of(arguments)
                .prefix(Checkout.file("bin/jmpi"), "report")
                .directory(folder)
                .run();
    }

    private Outcome browse(Path page) {
        List<String> words = new ArrayList<>(List.of(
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
                "--enable-logging=stderr",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom"));
        if ("root".equals(System.getProperty("user.name"))) {
            words.add("--no-sandbox"); // Chromium does not start as root otherwise
        }
        words.add(page.toUri().toString());
        return Command.of(words).timeout(Duration.ofSeconds(90)).run().assertSuccess();
    }

    @Test
    void thePageIsLabelledAsksForNothingAndShowsTextAsTyped() throws IOException {
        String sample = Files.readString(SAMPLE);
        String awkward = "</script><!-- {a|b} %s &amp;";
        Files.writeString(folder.resolve("a.json"), sample.replace("made up", "<b>x"));
        Files.writeString(
                folder.resolve("b.json"),
                sample.replace("made up", awkward).replace("\"complete\": true", "\"complete\": false"));
        report("a.json", "b.json", Checkout.file("jmpi-bench/src/test/resources/report/made-up-figures-osu.txt"))
                .assertSuccess();

        Outcome browser = browse(Files.writeString(folder.resolve("driver.html"), DRIVER));
        // The console gets every script error, and every request that the policy stops.
        assertFalse(browser.stderr().contains(":CONSOLE"), browser.stderr());
        List<String> seen = Pattern.compile("</?pre>")
                .split(browser.stdout(), -1)[1]
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
                .lines()
                .toList();
        for (String expected : List.of(
                "policy=default-src 'none'",
                "links=0",
                "run=<b>x",
                "run=" + awkward + "incomplete",
                "fact=Imaginary 9000",
                "legend=<b>x · native",
                "legend=" + awkward + " (incomplete) · array",
                "legend=made-up-figures-osu",
                "tooltip=<b>x · array: 0.5 µs",
                "sizes axis=Message size (bytes)",
                "sizes axis=Time (µs)",
                "sizes axis=Bandwidth (MB/s)",
                "sizes axis=1 MiB",
                "scaling axis=Processes",
                "scaling axis=16",
                "overlap axis=Overlap (%)",
                "comparison axis=Speed over the first run’s (×)",
                "row=guidelines · gather <= allgather · array41 KiB1.6 (ratio)fail",
                "row=guidelines · allreduce <= reduce + bcast · array41 KiB0.8 (ratio)pass",
                // OSU's times are 1/2 and 2 times those for arrays, and 2/3 and 8/3 times those for native memory.
                "row=latency1× (n = 8)0.866× (n = 4)",
                "row=bandwidth1× (n = 4)4× (n = 2)",
                "redrawn=1")) {
            assertTrue(
                    seen.contains(expected),
                    () -> expected + " is not among " + seen.stream().distinct().toList());
        }
    }

    @Test
    void badInputIsNamedAndNothingIsOverwritten() throws IOException {
        String sample = Files.readString(SAMPLE);
        Path input = Files.writeString(folder.resolve("a.json"), sample);
        Files.writeString(folder.resolve("cut.json"), sample.substring(0, 500));
        Files.writeString(folder.resolve("later.json"), sample.replace("\"format\": 1", "\"format\": 2"));

        assertRefused("./a.json is an input", "a.json", "-o", "./a.json");
        assertRefused("ends in .html", "-o", "a.json", SAMPLE.toString());
        assertRefused("cut.json is damaged", "a.json", "cut.json");
        assertRefused("later.json has format 2", "later.json");
        assertEquals(sample, Files.readString(input));
        assertFalse(Files.exists(folder.resolve("jmpi-report.html")));
    }

    private void assertRefused(String cause, String... arguments) {
        Outcome outcome = report(arguments).assertFailure();
        assertTrue(
                outcome.stderr().startsWith("jmpi report: ") && outcome.stderr().contains(cause), outcome::toString);
    }
}

package io.jmpi.tune.page;

import static io.jmpi.tune.page.MadeUpTrace.send;
import static io.jmpi.tune.page.MadeUpTrace.span;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.session.Outcome;
import io.jmpi.tune.session.Result;
import io.jmpi.tune.session.Trial;
import io.jmpi.tune.trace.Delays;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages and the timeline, on made-up data whose figures are known. */
class PagesTest {
    private static final String MARKUP = "<b class='x'>{}%s&\"";
    private static final String ESCAPED = "&lt;b class=&#39;x&#39;&gt;{}%s&amp;&quot;";

    private final Path file;

    PagesTest(@TempDir Path folder) {
        file = folder.resolve("page");
    }

    @Test
    void aTracePageShowsTrafficWaitingAndWhatIsMissing() throws IOException {
        List<Event> first = List.of(send(0, 1, 1000), send(200, 1, 1048));
        String page = page(
                new MadeUpTrace(MARKUP, List.of(first, List.of(send(0, 0, 0)), List.of()), List.of("lost " + MARKUP)));
        assertShows(page, "lost " + ESCAPED, "2 of 3 ranks on 1 host made 3 calls in 10 us", "rank 2: missing");
        assertShows(page, "rank 0 to rank 1: 2 KiB in 2 messages", "rank 1 to rank 0: 0 B in 1 message");
        assertShows(page, "rank 0 on " + ESCAPED + " waited 200 ns of 10 us", "send | 3 | 300 ns | 100.0%");
        assertShows(page, "from 1.0% (rank 1) to 2.0% (rank 0)", "1 KiB | 1 |", "2 KiB | 1 |");
    }

    @Test
    void aLargeJobsHeatMapSumsBlocksOfRanks() throws IOException {
        List<List<Event>> ring = IntStream.range(0, 1000)
                .mapToObj(rank -> List.of(send(0, (rank + 1) % 1000, 1024)))
                .toList();
        String page = page(new MadeUpTrace("node", ring, List.of()));
        assertShows(page, "ranks 0-15 to ranks 0-15: 15 KiB in 15 messages", "ranks 992-999 to ranks 0-15: 1 KiB");
    }

    @Test
    void allToAllCallsHaveAHeatMapOfTheirOwn() throws IOException {
        List<Long> blocks = List.of(8L, 300L);
        Event uneven = new Event.CollectiveCall(
                span("alltoallv", 0, 9), 0, 0, Collective.ALLTOALLV, 0, 0, 1, true, blocks, blocks);
        Event even = new Event.CollectiveCall(
                span("alltoall", 10, 19), 0, 0, Collective.ALLTOALL, 0, 50, 1, true, List.of(), List.of());
        String page = page(new MadeUpTrace("node", List.of(List.of(uneven, even), List.of(uneven, even)), List.of()));
        assertShows(page, "rank 0 to rank 1: 350 B in 2 blocks", "rank 1 to rank 0: 58 B in 2 blocks");
        assertFalse(page.contains("rank 0 to rank 0"));
    }

    @Test
    void arrowsFollowTheOrderOfPostingAndSkipCancelledReceives() throws IOException {
        Event.Message any = new Event.Message(Event.Message.ANY, Event.Message.ANY, 64);
        Event.Message arrived = new Event.Message(0, 7, 8);
        List<Event> receiver = List.of(
                new Event.PointToPoint(span("irecv", 0, 10), 0, 1, null, arrived, false),
                new Event.PointToPoint(span("irecv", 10, 20), 0, 2, null, any, false),
                new Event.PointToPoint(span("irecv", 20, 30), 0, 3, null, arrived, false),
                new Event.Wait(span("wait", 30, 40), 1, null, true),
                new Event.Wait(span("wait", 1000, 3000), 3, arrived, false),
                new Event.Wait(span("wait", 4000, 4001), 2, arrived, false));
        List<Event> sender = List.of(send(1000, 1, 8), send(2000, 1, 8));
        Timeline.write(file, new MadeUpTrace(MARKUP, List.of(sender, receiver, List.of()), List.of()));
        Timelines timeline = Timelines.read(file);
        assertEquals(List.of("rank 0 on " + MARKUP, "rank 1 on " + MARKUP, "rank 2 (missing)"), timeline.processes());
        assertEquals(
                List.of("1000 to 4000", "2000 to 1000"),
                timeline.arrows().stream()
                        .map(arrow -> arrow.from().start() + " to " + arrow.to().start())
                        .toList());
        assertEquals(
                List.of("compute 1000", "send 1100", "compute 2000", "send 2100", "compute 10000"),
                timeline.slices().subList(0, 5).stream()
                        .map(slice -> slice.name() + " " + slice.end())
                        .toList());
    }

    @Test
    void anArrowEndsAfterItStartsThoughTheClocksDiffer(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("t.json");
        Event.Message arrived = new Event.Message(0, 7, 8);
        Trace oneHost = new MadeUpTrace(
                "a",
                List.of(
                        List.of(send(5000, 1, 8), send(9800, 1, 8)),
                        List.of(
                                new Event.PointToPoint(span("recv", 100, 200), 0, 0, null, arrived, false),
                                new Event.PointToPoint(span("recv", 300, 400), 0, 0, null, arrived, false))),
                List.of());
        Timeline.write(file, new Trace() {
            @Override
            public List<Rank> ranks() {
                return List.of(oneHost.ranks().getFirst(), new Rank(1, "b", 0, 6000, 1, 2, Ending.COMPLETE));
            }

            @Override
            public List<Communicator> communicators() {
                return oneHost.communicators();
            }

            @Override
            public List<String> warnings() {
                return List.of();
            }

            @Override
            public void read(int rank, Consumer<? super Event> sink) throws IOException {
                oneHost.read(rank, sink);
            }
        });
        List<Timelines.Arrow> arrows = Timelines.read(file).arrows();
        assertEquals(2, arrows.size());
        arrows.forEach(arrow -> assertTrue(arrow.from().start() < arrow.to().end(), arrow::toString));
    }

    @Test
    void aTuningPageShowsTrialsChoicesAndConfirmation() throws IOException {
        List<Trial> trials = List.of(
                new Trial(1, Trial.Phase.DEFAULTS, "", Map.of(), Outcome.finished(4), 4),
                searched(2, "greedy", Outcome.finished(2)),
                searched(3, "greedy", Outcome.cutShort(30)),
                searched(4, "random", Outcome.crashed(0.5, "exit 3\n" + MARKUP)),
                searched(5, "greedy", Outcome.wrongOutput(1, "")));
        List<Result.Choice> choices = List.of(
                new Result.Choice("a", MARKUP, "1", 1.5, true, true),
                new Result.Choice("b", "2", "1", Double.NaN, false, false),
                new Result.Choice("c", "2", "1", Double.POSITIVE_INFINITY, false, true));
        String page =
                page(new Result(MARKUP, 3, trials, List.of(4.0, 4.2), List.of(2.0, 2.1), 0.25, choices, true, MARKUP));
        assertShows(page, "Trial 2 (greedy) took 2 s\na = " + ESCAPED, "Trial 3 (greedy) was cut short after 30 s");
        assertShows(page, "crashed after 500 ms: exit 3", "Trial 5 (greedy) gave wrong output");
        assertShows(page, "at least 1.5 s", "not measured", "fails without it", "a gain of 250 ms");
        assertShows(
                page,
                "2 | defaults | 4.2 s",
                "winner | 2.1 s",
                "greedy | 3 | 75.0% |  | 1 |",
                "random | 1 | 25.0% |  | 0 |");
    }

    @Test
    void aSearchInWhichNothingFinishedStillHasAPage() throws IOException {
        List<Trial> trials = List.of(searched(1, "random", Outcome.crashed(1, "exit 3")));
        String page = page(new Result("x", 1, trials, List.of(), List.of(), 0, List.of(), false, "Kept."));
        assertShows(page, "No trial finished.", "No change from the defaults", "exit 3");
    }

    private static Trial searched(int number, String technique, Outcome outcome) {
        return new Trial(number, Trial.Phase.SEARCH, technique, Map.of("a", MARKUP), outcome, 10.0 * number);
    }

    private String page(Trace trace) throws IOException {
        TracePage.write(file, MARKUP, trace, Summary.of(trace), Delays.of(trace));
        return text();
    }

    private String page(Result result) throws IOException {
        TuningPage.write(file, result);
        return text();
    }

    /** The page's text, with a stroke after each cell of a table. */
    private String text() throws IOException {
        String html = Files.readString(file);
        assertTrue(html.contains("default-src 'none'") && html.contains("script-src 'none'"));
        for (String unwanted : List.of("<b class", "<script", "NaN", "Infinity")) {
            assertFalse(html.contains(unwanted), unwanted);
        }
        return html.replace("</td>", " | ").replaceAll("<[^>]*>", "");
    }

    private static void assertShows(String page, String... parts) {
        for (String part : parts) {
            assertTrue(page.contains(part), () -> part + " is not in " + page);
        }
    }
}

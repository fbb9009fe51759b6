package io.jmpi.tune.session;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The session's decisions and its journal, on objectives whose truth is known. */
class TuningSessionTest {
    private static final Space SPACE = new Space(List.of(
            Parameter.choice("big", List.of("off", "on"), "off"),
            Parameter.choice("small", List.of("off", "on"), "off"),
            Parameter.linear("idle", 0, 3, 1, 0)));
    private static final List<Configuration> SEEDS =
            List.of(new Configuration(Map.of("big", "on", "small", "on", "idle", "2")));

    private final Path folder;

    TuningSessionTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private static double truth(Configuration configuration) {
        return 10
                - (configuration.get("big").equals("on") ? 4 : 0)
                - (configuration.get("small").equals("on") ? 1 : 0);
    }

    private static Result search(Path folder, Space space, Objective objective, int trials)
            throws IOException, InterruptedException {
        try (Journal journal = Journal.open(folder, "subject")) {
            TuningProblem problem = new TuningProblem(space, space.equals(SPACE) ? SEEDS : List.of(), objective);
            return Session.run(problem, journal, new Budget(1e6, trials), 1, System.nanoTime(), _ -> {});
        }
    }

    @Test
    void withoutNoiseGainsAreExactAndIdleChoicesGo() throws Exception {
        Objective exact = new Objective() {
            @Override
            public Outcome measure(Configuration configuration, double limitSeconds) {
                double rounding = configuration.get("idle").equals("2") ? 0 : 1e-12;
                return Outcome.finished(truth(configuration) + rounding);
            }

            @Override
            public boolean isNoisy() {
                return false;
            }
        };
        Result result = search(folder, SPACE, exact, 20);
        assertEquals(Map.of("big", "on", "small", "on"), result.changes());
        assertArrayEquals(
                new double[] {4, 1, 0},
                result.choices().stream()
                        .mapToDouble(Result.Choice::gainSeconds)
                        .toArray(),
                1e-9);
        assertEquals(
                1,
                result.trials().stream()
                        .filter(trial -> trial.changes().isEmpty())
                        .count());
    }

    @Test
    void withoutNoiseATrifleIsNoGain() throws Exception {
        for (double gainOfBig : new double[] {0, 4}) {
            Objective exact = new Objective() {
                @Override
                public Outcome measure(Configuration tried, double limitSeconds) {
                    double big = tried.get("big").equals("on") ? gainOfBig : 0;
                    return Outcome.finished(10 - big - (tried.get("small").equals("on") ? 0.0006 : 0));
                }

                @Override
                public boolean isNoisy() {
                    return false;
                }
            };
            Result result = search(folder.resolve("gain" + gainOfBig), SPACE, exact, 20);
            assertEquals(gainOfBig == 0 ? Map.of() : Map.of("big", "on"), result.changes());
        }
    }

    @Test
    void aLongPreparationIsNotTakenForTheCostOfEachReplay() throws Exception {
        Space wide = new Space(IntStream.range(0, 20)
                .mapToObj(i -> Parameter.linear("p" + i, 0, 3, 1, 0))
                .toList());
        Objective exact = new Objective() {
            @Override
            public Outcome measure(Configuration tried, double limitSeconds) {
                return Outcome.finished(10
                        - 0.1
                                * IntStream.range(0, 20)
                                        .map(i -> Integer.parseInt(tried.get("p" + i)))
                                        .sum());
            }

            @Override
            public boolean isNoisy() {
                return false;
            }
        };
        long begun = System.nanoTime() - TimeUnit.SECONDS.toNanos(700);
        try (Journal journal = Journal.open(folder, "subject")) {
            Result result = Session.run(
                    new TuningProblem(wide, List.of(), exact), journal, new Budget(1000, 100), 1, begun, _ -> {});
            assertTrue(result.trials().size() > 50, () -> result.trials().size() + " trials");
        }
    }

    @Test
    void aSmallBudgetGoesToSmallStepsUntilOneStandsOut() throws Exception {
        Space wide = new Space(IntStream.range(0, 20)
                .mapToObj(i -> Parameter.linear("p" + i, 0, 3, 1, 0))
                .toList());
        AtomicInteger runs = new AtomicInteger();
        Objective noise = (_, _) -> Outcome.finished(
                switch (runs.incrementAndGet()) {
                    case 1 -> 10.5;
                    case 3 -> 9.9;
                    default -> 10;
                });
        List<Trial> trials = search(folder, wide, noise, 12).trials().stream()
                .filter(trial -> trial.phase() == Trial.Phase.SEARCH)
                .toList();
        assertEquals(10, trials.size());
        assertTrue(trials.getFirst().changes().size() <= 2);
        assertTrue(trials.stream().allMatch(trial -> trial.changes().size() <= 4));

        Space narrow = new Space(List.of(SPACE.parameter("big"), SPACE.parameter("idle")));
        Objective clear = (tried, _) -> Outcome.finished(tried.get("big").equals("on") ? 6 : 10);
        assertEquals(
                "on",
                search(folder.resolve("clear"), narrow, clear, 12).changes().get("big"));
    }

    @Test
    void aGainIsConfirmedInAlternatingRuns() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        Result result =
                search(folder, SPACE, (tried, _) -> Outcome.finished(truth(tried) + random.nextDouble(0.1)), 40);
        assertEquals(Map.of("big", "on", "small", "on"), result.changes());
        assertTrue(result.trials().size() <= 40);
        List<Trial> confirming = result.trials().stream()
                .filter(trial -> trial.phase() == Trial.Phase.CONFIRM)
                .toList();
        assertTrue(confirming.size() >= 10);
        for (int i = 0; i < confirming.size(); i++) {
            assertEquals(
                    i % 2 == 0 ? Map.of() : result.changes(), confirming.get(i).changes());
        }
    }

    @Test
    void pureNoiseSeldomPassesForAGain() throws Exception {
        int believed = 0;
        for (int seed = 0; seed < 10; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Objective noise = (_, _) -> Outcome.finished(10 + random.nextDouble(3));
            Result result = search(folder.resolve("seed" + seed), SPACE, noise, 30);
            assertEquals(result.improved(), !result.changes().isEmpty());
            assertEquals(result.improved(), !result.verdict().endsWith("The defaults are kept."));
            believed += result.improved() ? 1 : 0;
        }
        assertTrue(believed <= 1, believed + " of 10");
    }

    @Test
    void aSearchThatDiesAfterEveryTrialEndsLikeAnUnbrokenOne() throws Exception {
        Result whole = search(folder.resolve("whole"), SPACE, (tried, _) -> Outcome.finished(truth(tried)), 24);
        Path broken = folder.resolve("broken");
        for (int i = 1; i < whole.trials().size(); i++) {
            AtomicInteger runs = new AtomicInteger();
            Objective dying = (tried, _) -> {
                if (runs.getAndIncrement() > 0) {
                    throw new InterruptedException();
                }
                return Outcome.finished(truth(tried));
            };
            assertThrows(InterruptedException.class, () -> search(broken, SPACE, dying, 24));
            Files.writeString(broken.resolve(Journal.FILE), "{\"trial\":9,\"pha", StandardOpenOption.APPEND);
        }
        Result resumed = search(broken, SPACE, (tried, _) -> Outcome.finished(truth(tried)), 24);
        assertEquals(
                whole.trials().stream().map(Trial::changes).toList(),
                resumed.trials().stream().map(Trial::changes).toList());
        assertEquals(whole.verdict(), resumed.verdict());
    }

    @Test
    void aJournalKeepsItsTrialsWhateverEndsItsLines() throws Exception {
        int trials = search(folder, SPACE, (tried, _) -> Outcome.finished(truth(tried)), 12)
                .trials()
                .size();
        Path file = folder.resolve(Journal.FILE);
        String written = Files.readString(file);
        for (String end : List.of("\r", "\r\n")) {
            Files.writeString(file, written.replace("\n", end));
            try (Journal journal = Journal.open(folder, "subject")) {
                assertEquals(trials, journal.trials().size());
            }
        }
    }

    @Test
    void aWinnerThatFailsLaterIsNotKept() throws Exception {
        AtomicInteger fastRuns = new AtomicInteger();
        Space space = new Space(List.of(SPACE.parameter("big")));
        Objective flaky = (tried, _) -> tried.get("big").equals("off")
                ? Outcome.finished(10)
                : fastRuns.incrementAndGet() < 4 ? Outcome.finished(5) : Outcome.wrongOutput(5, "no");
        Result result = search(folder, space, flaky, 30);
        assertFalse(result.improved());
        assertTrue(result.verdict().contains("the best configuration gave wrong output"), result.verdict());
    }

    @Test
    void foreignAndDamagedJournalsAreRefusedAndLeftAlone() throws Exception {
        Objective steady = (_, _) -> Outcome.finished(1);
        search(folder, SPACE, steady, 3);
        Path file = folder.resolve(Journal.FILE);
        String text = Files.readString(file);
        Space other = new Space(List.of(SPACE.parameter("big")));
        assertRefused("another space. It also had small", other, text);
        assertRefused("has format 2", SPACE, text.replace("\"format\":1", "\"format\":2"));
        assertRefused(":3 is damaged", SPACE, text.replace("\"finished\"", "[]"));
        assertRefused("another command: other", SPACE, text.replace(":\"subject\"", ":\"other\""));
    }

    @Test
    void aSearchGoesOnWithAlgorithmsThatAreNew() throws Exception {
        Parameter few = Parameter.choice("jmpi.collective.bcast", List.of("auto", "chain"), "auto");
        Parameter more = Parameter.choice(few.name(), List.of("auto", "shared", "chain"), "auto");
        Parameter another = Parameter.choice("jmpi.collective.gatherv", List.of("auto", "shared"), "auto");
        Objective time = (configuration, _) ->
                Outcome.finished(configuration.get(few.name()).equals("shared") ? 1 : 2);
        Result first = search(folder, new Space(List.of(few)), time, 30);
        assertFalse(first.improved() || first.verdict().contains("fewer algorithms"), first::verdict);
        Result second = search(folder, new Space(List.of(more, another)), time, 90);
        assertTrue(second.improved() && second.verdict().contains("fewer algorithms"), second::verdict);
        String text = Files.readString(folder.resolve(Journal.FILE));
        assertRefused("another space. In this one,", new Space(List.of(few)), text);
        assertRefused("It did not have big", new Space(List.of(more, another, SPACE.parameter("big"))), text);
    }

    private void assertRefused(String cause, Space space, String journal) throws IOException {
        Path file = Files.writeString(folder.resolve(Journal.FILE), journal);
        IOException refusal =
                assertThrows(IOException.class, () -> search(folder, space, (_, _) -> Outcome.finished(1), 3));
        assertTrue(String.valueOf(refusal.getMessage()).contains(cause), refusal.getMessage());
        assertEquals(journal, Files.readString(file));
    }
}

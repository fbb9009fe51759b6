package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Assembly.Stall;
import io.jmpi.cli.doctor.Coordinator.Place;
import io.jmpi.cli.doctor.Examiner.Answer;
import io.jmpi.cli.doctor.Examiner.Order;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Settings;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One rank of the doctor under a launcher. In each pass the examiners post their answers, all meet, rank 0 posts the next orders or
 * prints the report, and all meet again.
 */
final class AllocationDoctor {
    private static final byte[] NOTHING = {};

    private final Bootstrap launcher;
    private final Assembly assembly;
    private final Budget budget;
    private final PrintStream out;
    private final long started = System.nanoTime();

    /** Only rank 0 has one. */
    private @Nullable Coordinator coordinator;

    /** What rank 0 tells all ranks at first. */
    record Roster(BitSet examiners, String firstHost, String port) {}

    AllocationDoctor(Bootstrap launcher, Settings settings, Budget budget, PrintStream out) {
        this.launcher = launcher;
        this.budget = budget;
        this.out = out;
        assembly = new Assembly(launcher, settings, budget.delay());
    }

    /**
     * Returns the rank's exit code, once it has left the job or aborted it. Rank 0 has the report's.
     *
     * @param speaksForHost whether this rank says that its host is there, if others are missing at the start
     * @param probe used only if this rank examines its host, and then closed
     */
    int examine(Place place, boolean speaksForHost, Probe probe) throws InterruptedException {
        int code;
        try (assembly;
                probe) {
            code = convene(place, speaksForHost, probe);
        } catch (Stall _) {
            out.flush();
            Thread.sleep(budget.delay().dividedBy(2)); // an abort may lose the output that is on its way
            launcher.abort(AllocationReport.JOBS_FAIL);
            return AllocationReport.JOBS_FAIL;
        }
        launcher.finish();
        if (code != AllocationReport.SOUND) {
            // The other ranks leave first: a launcher may kill them for this code, and then return theirs.
            Thread.sleep(budget.delay());
        }
        return code;
    }

    private int convene(Place place, boolean speaksForHost, Probe probe) throws Stall, InterruptedException {
        try {
            Runnable showPresence = () -> {
                if (speaksForHost) {
                    out.println("jmpi doctor: " + place.name() + " is ready, and waits for the others.");
                }
            };
            assembly.post("place", place);
            assembly.arrive(budget.total(), showPresence);
            if (launcher.rank() == 0) {
                postRoster(place);
            }
            assembly.arrive(budget.total(), showPresence);
        } catch (Stall e) {
            String hosts = launcher.statusLine() != null
                    ? "jmpiexec names below: it starts no other host until it has reached all"
                    : "have not said that they are ready, or if all have, run one rank on each";
            out.println("jmpi doctor: not all " + Figures.count(launcher.size(), "rank") + " have started within "
                    + budget.total().toSeconds() + " s. Look at the hosts that " + hosts + ". Can you log in there, and"
                    + " does `java -version` run? If they are only slow, give more --time.");
            throw e;
        }
        Roster roster = assembly.read(0, "roster", Roster.class);
        try {
            return runPasses(roster, probe);
        } catch (Stall e) {
            if (coordinator != null) {
                reportStall(coordinator, e.present);
            } else {
                out.println("jmpi doctor: " + roster.firstHost() + ", which writes the report, has stopped answering."
                        + " Run again without it.");
            }
            throw e;
        }
    }

    private void postRoster(Place own) {
        List<Place> places = new ArrayList<>();
        for (int rank = 0; rank < launcher.size(); rank++) {
            places.add(assembly.read(rank, "place", Place.class));
        }
        coordinator = new Coordinator(places, budget, new Random());
        BitSet examiners = new BitSet();
        coordinator.examiners().forEach(examiners::set);
        assembly.post("roster", new Roster(examiners, own.name(), assembly.openPort(examiners.cardinality() > 1)));
    }

    private int runPasses(Roster roster, Probe probe) throws Stall, InterruptedException {
        int rank = launcher.rank();
        Examiner examiner = roster.examiners().get(rank) ? new Examiner(probe, budget, rank) : null;
        int code = AllocationReport.SOUND;
        for (int pass = 0; pass < Budget.PASSES; pass++) {
            Deadline end = Deadline.in(budget.of(pass).plus(budget.lateness()));
            byte[] answer = examiner == null ? NOTHING : assembly.post("answer" + pass, work(pass, examiner, roster));
            assembly.meet(end, roster.port(), answer);
            end = Deadline.in(budget.total().dividedBy(4).plus(budget.lateness()));
            if (coordinator != null) {
                String name = "answer" + pass;
                take(coordinator, other -> launcher.get(other, name));
                if (pass + 1 < Budget.PASSES) {
                    postOrders(coordinator, pass + 1);
                } else {
                    code = report(coordinator);
                }
            }
            assembly.meet(end, roster.port(), NOTHING);
        }
        return code;
    }

    private Answer work(int pass, Examiner examiner, Roster roster) throws InterruptedException {
        if (pass > 0) {
            Order order = assembly.read(0, orderName(pass, launcher.rank()), Order.class);
            return examiner.follow(pass, order, partner -> assembly.read(partner, "port", String.class));
        }
        Examiner.Inspection inspection = examiner.inspect(roster.examiners().cardinality() == 1);
        assembly.post("port", inspection.port());
        return inspection.answer();
    }

    private void postOrders(Coordinator planner, int pass) {
        List<Integer> examiners = planner.examiners();
        List<Order> orders = planner.plan(pass);
        for (int host = 0; host < orders.size(); host++) {
            assembly.post(orderName(pass, examiners.get(host)), orders.get(host));
        }
    }

    private static String orderName(int pass, int rank) {
        return "order" + pass + "for" + rank;
    }

    private static void take(Coordinator collector, IntFunction<byte[]> answers) {
        collector.take(collector.examiners().stream()
                .map(rank -> answerOf(answers.apply(rank)))
                .toList());
    }

    private static Answer answerOf(byte[] bytes) {
        try {
            return bytes.length == 0 ? new Answer(Facts.NONE, null, List.of()) : Encoding.decode(bytes, Answer.class);
        } catch (UncheckedIOException e) {
            return new Answer(Facts.failure("The answer cannot be read; " + e.getMessage()), null, List.of());
        }
    }

    private void reportStall(Coordinator collector, Map<Integer, byte[]> present) {
        take(collector, rank -> present.getOrDefault(rank, NOTHING));
        BitSet answered = new BitSet();
        present.keySet().forEach(answered::set);
        collector.takeRollCall(answered);
        report(collector);
    }

    private int report(Coordinator collector) {
        AllocationReport report =
                new AllocationReport(collector.survey(), Duration.ofNanos(System.nanoTime() - started));
        out.print(report.text());
        out.flush();
        return report.exitCode();
    }
}

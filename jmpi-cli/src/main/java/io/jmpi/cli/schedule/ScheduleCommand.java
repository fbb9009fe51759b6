package io.jmpi.cli.schedule;

import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.TopologyOptions;
import io.jmpi.text.HeapShortage;
import io.jmpi.tune.bound.LowerBounds;
import io.jmpi.tune.schedule.Plan;
import io.jmpi.tune.schedule.ScheduleFile;
import io.jmpi.tune.schedule.SchedulePage;
import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.search.Search;
import io.jmpi.tune.topology.Connectivity;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code jmpi schedule} command. */
@Command(
        name = "schedule",
        sortOptions = false,
        sortSynopsis = false,
        description = "Find a short contention-free schedule for a scatter or a broadcast on a network.")
public final class ScheduleCommand implements Callable<Integer> {
    private static final int MAX_PAIRS = 1 << 20;
    /** The search holds the distance between each two routers. This admits fattree:4096. */
    private static final int MAX_ROUTERS = 10_240;
    /** The search leaves this much of the time limit for checking and writing its result. */
    private static final Duration WRITING_PER_PAIR = Duration.ofNanos(8000);

    @Mixin
    private TopologyOptions network = new TopologyOptions();

    @Option(
            names = "--ports",
            paramLabel = "1|all",
            description = "Messages per CPU and step: one, or one per channel of its router. Default: 1.")
    private String ports = "1";

    @Option(
            names = "--pattern",
            paramLabel = "scatter|broadcast",
            description = "A sender has a message for each receiver, or one for all. Default: scatter.")
    private String pattern = "scatter";

    @Option(names = "--senders", paramLabel = "CPUS", description = "Such as 0-3,8. Default: all.")
    private String senders = "all";

    @Option(names = "--receivers", paramLabel = "CPUS", description = "Default: all.")
    private String receivers = "all";

    @Mixin
    private SearchOptions search = new SearchOptions();

    @Option(
            names = {"-o", "--output", "--out"},
            paramLabel = "FILE",
            description = "The schedule to write, as JSON. Default: schedule.json.")
    private Path out = Path.of("schedule.json");

    @Option(
            names = "--html",
            paramLabel = "PAGE",
            arity = "0..1",
            fallbackValue = "",
            description = "Also write a page that draws the network and steps through the schedule."
                    + " Default PAGE: the schedule's name with .html.")
    private @Nullable String html;

    @Override
    public Integer call() {
        try {
            schedule();
            return 0;
        } catch (Refusal e) {
            return fail(e.exitCode(), e.getMessage());
        } catch (IllegalArgumentException e) {
            return fail(2, e.getMessage());
        } catch (IOException e) {
            return fail(1, e.getMessage() + (e instanceof AccessDeniedException ? ": permission denied" : ""));
        } catch (OutOfMemoryError e) {
            return fail(1, HeapShortage.message("schedule so many senders and receivers"));
        }
    }

    private void schedule() throws Refusal, IOException {
        long start = System.nanoTime();
        Duration limit = search.timeLimit();
        ScheduleProblem problem = problem();
        Path page = page();
        Path fileTarget = writable("--output", out);
        Path pageTarget = page == null ? null : writable("--html", page);
        if (fileTarget.equals(pageTarget)) {
            throw Refusal.usage("--output and --html name the same file, " + out);
        }
        LowerBounds bounds = LowerBounds.of(problem);
        describe(problem, bounds);
        Duration left =
                limit.minusNanos(System.nanoTime() - start).minus(WRITING_PER_PAIR.multipliedBy(pairs(problem)));
        try (SearchWatch watch = new SearchWatch()) {
            Search.Result result =
                    Search.run(problem, bounds.steps(), search.settings(left), watch::show, watch::cancelled);
            Plan plan = new Plan(
                    problem, result.steps(), bounds.steps(), bounds.binding().name());
            ScheduleFile.write(fileTarget, plan);
            System.out.println(verdict(plan, result));
            System.out.println("repeat with: --seed " + search.seed() + " --iterations " + result.iterations());
            System.out.println("wrote " + out);
            if (pageTarget != null) {
                SchedulePage.write(pageTarget, plan);
                System.out.println("wrote " + page);
            }
        }
    }

    private ScheduleProblem problem() throws Refusal, IOException {
        boolean allPorts = switch (ports.strip().toLowerCase(Locale.ROOT)) {
            case "1", "one" -> false;
            case "all" -> true;
            default -> throw Refusal.usage("--ports takes 1 or all, not \"" + ports + "\"");
        };
        ScheduleProblem.Pattern kind = switch (pattern.strip().toLowerCase(Locale.ROOT)) {
            case "scatter" -> ScheduleProblem.Pattern.SCATTER;
            case "broadcast" -> ScheduleProblem.Pattern.BROADCAST;
            default -> throw Refusal.usage("--pattern takes scatter or broadcast, not \"" + pattern + "\"");
        };
        Topology topology = network.possiblyDisconnected();
        if (topology.routers() > MAX_ROUTERS) {
            throw Refusal.usage(topology.name() + " has " + topology.routers() + " routers; the search takes at most "
                    + MAX_ROUTERS);
        }
        List<Integer> from = CpuList.parse("--senders", senders, topology.cpus());
        List<Integer> to = CpuList.parse("--receivers", receivers, topology.cpus());
        Connectivity.require(topology, from, to);
        ScheduleProblem problem = new ScheduleProblem(topology, kind, allPorts, from, to);
        if (pairs(problem) > MAX_PAIRS) {
            throw Refusal.usage(from.size() + " senders times " + to.size() + " receivers is more than the limit of "
                    + MAX_PAIRS + "; choose fewer with --senders or --receivers");
        }
        return problem;
    }

    private static long pairs(ScheduleProblem problem) {
        return (long) problem.senders().size() * problem.receivers().size();
    }

    private @Nullable Path page() {
        if (html == null) {
            return null;
        }
        return Path.of(html.isEmpty() ? out.toString().replaceFirst("(?i)\\.json$", "") + ".html" : html);
    }

    /** The file behind any symbolic link, since writing replaces what it is given. */
    private Path writable(String option, Path file) throws Refusal, IOException {
        if (network.isReadFrom(file)) {
            throw Refusal.usage(option + " would overwrite the topology, " + file);
        }
        boolean exists = Files.exists(file);
        if (exists && !(Files.isRegularFile(file) && Files.isWritable(file))) {
            throw Refusal.usage(option + " takes an ordinary file that may be written, not \"" + file + "\"");
        }
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        Path folder = target.getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Refusal.usage("cannot write " + file + ": its folder is missing or read-only");
        }
        return folder.toRealPath().resolve(target.getFileName());
    }

    private static void describe(ScheduleProblem problem, LowerBounds bounds) {
        Topology topology = problem.topology();
        System.out.println(topology.name() + ": " + counted(topology.routers(), "router") + ", "
                + counted(topology.channels().size(), "channel") + ", " + counted(topology.cpus(), "CPU"));
        System.out.println((problem.allPorts() ? "all-port " : "one-port ")
                + problem.pattern().name().toLowerCase(Locale.ROOT) + " from "
                + counted(problem.senders().size(), "sender") + " to "
                + counted(problem.receivers().size(), "receiver"));
        System.out.println("lower bounds:");
        for (LowerBounds.Bound bound : bounds.all()) {
            System.out.printf(
                    Locale.ROOT,
                    "  %-12s%6d%s%n",
                    bound.name(),
                    bound.steps(),
                    bound.equals(bounds.binding()) ? "  binds" : "");
        }
    }

    private static String verdict(Plan plan, Search.Result result) {
        String steps = counted(plan.steps().size(), "step");
        if (plan.steps().size() == plan.lowerBound()) {
            return steps + ": optimal";
        }
        return steps + ", " + (plan.steps().size() - plan.lowerBound()) + " above the lower bound: "
                + switch (result.ending()) {
                    case BOUND -> "optimal";
                    case ITERATIONS -> "the iterations ran out";
                    case TIME -> "the time ran out";
                    case CANCELLED -> "interrupted";
                };
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static int fail(int exitCode, @Nullable String message) {
        System.err.println("jmpi schedule: " + message);
        return exitCode;
    }
}

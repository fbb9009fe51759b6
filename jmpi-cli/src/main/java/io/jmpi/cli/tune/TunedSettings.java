package io.jmpi.cli.tune;

import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.session.CollectiveParameters;
import io.jmpi.tune.trace.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The settings of transports and progress that can matter to a job. */
final class TunedSettings {
    private static final String TRANSPORT = CoreSettings.TRANSPORT.name();
    private static final String AUTO = "auto";
    private static final String FABRIC = "fabric";

    private final JobShape job;
    private final Settings given;
    private final long longestMessage;
    private final List<Parameter> parameters = new ArrayList<>();

    private TunedSettings(JobShape job, Settings given, @Nullable Summary summary) {
        this.job = job;
        this.given = given;
        longestMessage = summary == null ? Long.MAX_VALUE : longestMessage(summary);
    }

    /**
     * @param summary null if there is no trace, so that nothing can be ruled out by size
     * @param fromFirstRelease see {@link ApplicationRuns#isFromFirstRelease}
     */
    static List<Parameter> of(
            JobShape job, boolean sharesHosts, Settings given, @Nullable Summary summary, boolean fromFirstRelease) {
        TunedSettings settings = new TunedSettings(job, given, summary);
        settings.addTransports(sharesHosts, fromFirstRelease);
        settings.add(choice(CoreSettings.PROGRESS.name(), "on-demand", "dedicated", "none"), null);
        return settings.parameters;
    }

    static @Nullable String defaultOf(String name) {
        return KnownSettings.all().stream()
                .filter(setting -> setting.name().equals(name))
                .map(Setting::defaultText)
                .findFirst()
                .orElse(null);
    }

    /** A collective's algorithm may join the blocks of all its ranks in one message. */
    private static long longestMessage(Summary summary) {
        return LongStream.concat(
                        summary.messageSizes().stream().mapToLong(Summary.Size::sizeClass),
                        summary.collectives().stream().mapToLong(use -> use.sizeClass() * use.commSize()))
                .max()
                .orElse(0);
    }

    private void addTransports(boolean sharesHosts, boolean fromFirstRelease) {
        FabricProvider.Report fabric = FabricProvider.required().inspect(given);
        String transport = given.get(CoreSettings.TRANSPORT);
        boolean spansHosts = job.hosts().size() > 1;
        boolean switches = sharesHosts
                && !fabric.providers().isEmpty()
                && !job.fixedSettings().contains(TRANSPORT);
        if (switches) {
            add(choice(TRANSPORT, AUTO, FABRIC), null);
        }
        if (sharesHosts && !CoreSettings.isNetwork(transport)) {
            String when = switches ? AUTO : null;
            add(sizes(CoreSettings.SHM_EAGER_LIMIT.name(), 4 << 10, 4 << 20, 4), when);
            add(sizes(CoreSettings.SHM_PIECE.name(), 2 << 10, 32 << 10, 2), when);
            if (longestMessage > 32 << 10) {
                add(choice(CoreSettings.SHM_SINGLE_COPY.name(), AUTO, "off"), when);
            }
        }
        boolean usesFabric = CoreSettings.isNetwork(transport) || (spansHosts && transport.equals(AUTO));
        if (usesFabric || switches) {
            String when = usesFabric ? null : FABRIC;
            if (!transport.equals("tcp")) {
                String plain = !fromFirstRelease && spansHosts && transport.equals(AUTO) ? "none" : "tcp";
                add(choice("jmpi.fabric.provider", otherProviders(fabric, spansHosts, plain)), when);
            }
            add(sizes("jmpi.fabric.eager-limit", 4 << 10, 4 << 20, 4), when);
            add(choice("jmpi.fabric.coalesce", "on", "off"), when);
        }
    }

    /** auto, and those that libfabric offers here beside the one that auto stands for: {@code plain}, unless there is RDMA. */
    private static String[] otherProviders(FabricProvider.Report fabric, boolean spansHosts, String plain) {
        String chosen = fabric.choiceBetweenHosts().split(" on ", -1)[0];
        String automatic = spansHosts && fabric.providers().contains(chosen) ? chosen : plain;
        List<String> names = new ArrayList<>(fabric.providers());
        names.removeIf(name -> name.equals(automatic) || (spansHosts && name.equals("shm")));
        names.addFirst(AUTO);
        return names.toArray(String[]::new);
    }

    private void add(Parameter parameter, @Nullable String onlyWithTransport) {
        if (parameter.values().size() > 1 && !job.fixedSettings().contains(parameter.name())) {
            parameters.add(onlyWithTransport == null ? parameter : parameter.onlyWhen(TRANSPORT, onlyWithTransport));
        }
    }

    private static Parameter choice(String name, String... values) {
        return Parameter.choice(name, List.of(values), Objects.requireNonNull(defaultOf(name)));
    }

    /** Sizes that hold the longest message all act alike, so one of them is enough. */
    private Parameter sizes(String name, long least, long most, int factor) {
        String defaultText = Objects.requireNonNull(defaultOf(name));
        long defaultBytes = new Settings(Map.of(), Map.of()).get(Setting.number(name, defaultText, 0, most, ""));
        List<String> values = new ArrayList<>();
        for (long size = least; size <= most; size *= factor) {
            boolean firstToHold = defaultBytes < longestMessage && size / factor < longestMessage;
            if (size < longestMessage || size == defaultBytes || firstToHold) {
                values.add(CollectiveParameters.size(size));
            }
        }
        if (!values.contains(defaultText)) {
            values.add(defaultText);
        }
        return Parameter.ordered(name, values, defaultText);
    }
}

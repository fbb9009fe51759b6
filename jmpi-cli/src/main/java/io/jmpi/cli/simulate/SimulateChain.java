package io.jmpi.cli.simulate;

import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.text.TextFiles;
import io.jmpi.tune.unit.Bus;
import io.jmpi.tune.unit.Chain;
import io.jmpi.tune.unit.Comparison;
import io.jmpi.tune.unit.Comparison.Baseline;
import io.jmpi.tune.unit.Comparison.Time;
import io.jmpi.tune.unit.GainPlot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code jmpi simulate chain} command. */
@Command(
        name = "chain",
        description = "Count the bus cycles of a chain broadcast: a circuit against a handshake for each piece.")
final class SimulateChain implements Callable<Integer> {
    private static final int MOST_NODES = 128;
    private static final int MOST_BYTES = 1 << 20;
    private static final int MOST_BUSY_CYCLES = 1_000_000;

    @Option(names = "--nodes", paramLabel = "N,...", description = "Lengths of the chain. Default: 4,8,16,32.")
    private String nodeList = "4,8,16,32";

    @Option(
            names = "--bytes",
            paramLabel = "N,...",
            description = "Message sizes. Default: the powers of 4 from 4 to 262144.")
    private String byteList = "4,16,64,256,1024,4096,16384,65536,262144";

    @Option(
            names = "--pieces",
            paramLabel = "BYTES,...",
            description = "Fixed piece sizes to compare with, besides the best. Default: 4,64.")
    private String pieceList = "4,64";

    @Option(
            names = "--busy",
            paramLabel = "NODE:CYCLES,...",
            description = "Nodes that start late. Compares the chain in order with one that has them last.")
    private @Nullable String busyList;

    @Option(names = "--svg", paramLabel = "FILE", description = "Plot the circuit's gain into this .svg file.")
    private @Nullable Path plot;

    @Override
    public Integer call() {
        try {
            List<Integer> nodes = numbers("--nodes", nodeList, 2, MOST_NODES);
            List<Integer> sizes = numbers("--bytes", byteList, 1, MOST_BYTES);
            List<Integer> pieces = numbers("--pieces", pieceList, Bus.WORD_BYTES, MOST_BYTES);
            if (pieces.stream().anyMatch(piece -> piece % Bus.WORD_BYTES != 0)) {
                throw Refusal.usage("--pieces takes multiples of " + Bus.WORD_BYTES + " bytes, not " + pieceList);
            }
            if (plot != null) {
                checkPlot(plot, nodes.size());
            }
            if (busyList != null) {
                printOrders(nodes, sizes, pieces, busyCycles(busyList, nodes.getFirst()));
                return 0;
            }
            List<Comparison> rows = printGains(nodes, sizes, pieces);
            if (plot != null) {
                TextFiles.write(plot, GainPlot.svg(rows));
                System.out.println("wrote " + plot);
            }
            return 0;
        } catch (Refusal e) {
            System.err.println("jmpi simulate chain: " + e.getMessage());
            return e.exitCode();
        } catch (IOException e) {
            System.err.println("jmpi simulate chain: cannot write " + plot + ": " + e.getMessage());
            return 1;
        }
    }

    private static List<Comparison> printGains(List<Integer> nodeCounts, List<Integer> sizes, List<Integer> pieces) {
        System.out.println("Cycles until every node has the message, and the circuit's gain");
        print("%5s %8s %8s", "nodes", "bytes", "circuit");
        pieces.forEach(piece -> print(" %16s %5s", piece + "-byte pieces", "gain"));
        print(" %16s %5s %10s%n", "best pieces", "gain", "best size");
        List<Comparison> rows = new ArrayList<>();
        for (int nodes : nodeCounts) {
            for (int bytes : sizes) {
                Comparison row = Comparison.of(Chain.inOrder(nodes, Map.of()), bytes, pieces);
                rows.add(row);
                print("%5d %8d %8d", nodes, bytes, row.circuit().cycles());
                for (Baseline baseline : row.baselines()) {
                    print(" %16d %5.2f", baseline.time().cycles(), row.gain(baseline));
                }
                print(" %10d%n", row.baselines().getLast().pieceBytes());
            }
        }
        return rows;
    }

    private static void printOrders(
            List<Integer> nodeCounts, List<Integer> sizes, List<Integer> pieces, Map<Integer, Integer> busy) {
        System.out.println("Cycles until every node has the message, and until the nodes that were free have it");
        print(
                "%5s %8s  %-20s %14s %14s %15s %15s%n",
                "nodes", "bytes", "method", "all: in order", "all: busy last", "free: in order", "free: busy last");
        for (int nodes : nodeCounts) {
            Chain chain = Chain.inOrder(nodes, busy);
            for (int bytes : sizes) {
                Comparison inOrder = Comparison.of(chain, bytes, pieces);
                Comparison busyLast = Comparison.of(chain.withBusyLast(), bytes, pieces);
                printOrder(inOrder, "circuit", inOrder.circuit(), busyLast.circuit());
                for (int index = 0; index < inOrder.baselines().size(); index++) {
                    Baseline baseline = inOrder.baselines().get(index);
                    printOrder(
                            inOrder,
                            baseline.name(),
                            baseline.time(),
                            busyLast.baselines().get(index).time());
                }
            }
        }
    }

    private static void printOrder(Comparison row, String method, Time inOrder, Time busyLast) {
        print("%5d %8d  %-20s", row.nodes(), row.bytes(), method);
        print(" %14d %14d", inOrder.cycles(), busyLast.cycles());
        print(" %15d %15d%n", inOrder.freeNodeCycles(), busyLast.freeNodeCycles());
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation's library is no dependency
    private static void print(String format, Object... values) {
        System.out.print(String.format(Locale.ROOT, format, values));
    }

    /** Ascending, without repeats. */
    private static List<Integer> numbers(String option, String list, int least, int most) throws Refusal {
        TreeSet<Integer> numbers = new TreeSet<>();
        for (String text : list.split(",", -1)) {
            numbers.add(Options.wholeNumber(option, text, least, most));
        }
        return List.copyOf(numbers);
    }

    private static Map<Integer, Integer> busyCycles(String list, int fewestNodes) throws Refusal {
        Map<Integer, Integer> cycles = new HashMap<>();
        for (String entry : list.split(",", -1)) {
            String[] parts = entry.split(":", -1);
            if (parts.length != 2) {
                throw Refusal.usage("--busy takes NODE:CYCLES, such as 1:500, not \"" + entry + "\"");
            }
            int node = Options.wholeNumber("--busy's node", parts[0], 0, fewestNodes - 1);
            if (cycles.put(node, Options.wholeNumber("--busy's time", parts[1], 0, MOST_BUSY_CYCLES)) != null) {
                throw Refusal.usage("--busy names node " + node + " twice");
            }
        }
        return cycles;
    }

    private void checkPlot(Path file, int lines) throws Refusal {
        if (busyList != null) {
            throw Refusal.usage("--svg plots chains without busy nodes; leave out --busy");
        }
        if (lines > GainPlot.MOST_LINES) {
            throw Refusal.usage("--svg plots at most " + GainPlot.MOST_LINES + " values of --nodes");
        }
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".svg") || Files.isDirectory(file)) {
            throw Refusal.usage("--svg takes a file whose name ends in .svg, not " + file);
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Refusal.usage("cannot write " + file + ": its folder is missing or read-only");
        }
    }
}

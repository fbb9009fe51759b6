package io.jmpi.cli.doctor;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What {@code /proc} and {@code /sys} below a root say of a host. On another system the answers are empty. */
record LinuxFiles(Path root) {
    static final LinuxFiles OF_THIS_HOST = new LinuxFiles(Path.of("/"));

    String hostName() {
        return text("proc/sys/kernel/hostname");
    }

    /** Tells apart two machines that have one name. */
    String bootId() {
        return text("proc/sys/kernel/random/boot_id");
    }

    String processorModel() {
        return field("proc/cpuinfo", "model name");
    }

    /** All that are online, also those that this process is kept from. */
    int processors() {
        return (int) lines("proc/cpuinfo")
                .filter(line -> line.startsWith("processor"))
                .count();
    }

    /** 0 if it is unknown. */
    long memoryBytes() {
        String kibibytes = firstWord(field("proc/meminfo", "MemTotal"));
        return kibibytes.isEmpty() ? 0 : Long.parseLong(kibibytes) << 10;
    }

    /** The soft limit of a line such as {@code Max open files}: {@link Long#MAX_VALUE} for none, and -1 if it is unknown. */
    long limit(String label) {
        String soft = firstWord(field("proc/self/limits", label));
        return soft.isEmpty() ? -1 : soft.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(soft);
    }

    /** The interfaces that are up and have hardware behind them, such as {@code ib0 (100 Gb/s, MTU 2044)}. */
    List<String> networkCards() {
        File folder = root.resolve("sys/class/net").toFile();
        List<String> cards = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(folder.list(), new String[0])) {
            String card = "sys/class/net/" + name;
            if (Files.exists(root.resolve(card + "/device"))
                    && text(card + "/operstate").equals("up")) {
                String megabits = text(card + "/speed");
                String speed = !megabits.matches("[1-9][0-9]*")
                        ? ""
                        : megabits.endsWith("000") ? megabits.replaceFirst("000$", " Gb/s, ") : megabits + " Mb/s, ";
                cards.add(name + " (" + speed + "MTU " + text(card + "/mtu") + ")");
            }
        }
        return cards.stream().sorted().toList();
    }

    private String field(String file, String label) {
        return lines(file)
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).replaceFirst("^[\\s:]+", ""))
                .findFirst()
                .orElse("");
    }

    private static String firstWord(String text) {
        return text.split(" ", 2)[0];
    }

    private Stream<String> lines(String file) {
        return text(file).lines();
    }

    private String text(String file) {
        try {
            return new String(Files.readAllBytes(root.resolve(file)), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            return "";
        }
    }
}

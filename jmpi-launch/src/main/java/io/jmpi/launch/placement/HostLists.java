package io.jmpi.launch.placement;

import io.jmpi.core.settings.Suggestions;
import java.net.Inet6Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads hosts as Hydra and Open MPI spell them, on the command line and in hostfiles. */
public final class HostLists {
    private HostLists() {}

    /** Reads {@code a,b:4,node[1-3]:2}. */
    public static List<Host> ofList(String list) throws PlacementException {
        List<Host> hosts = new ArrayList<>();
        readLine(list, hosts);
        if (hosts.isEmpty()) {
            throw new PlacementException("the list of hosts is empty");
        }
        return hosts;
    }

    /** Reads lines such as {@code a}, {@code a:4} and {@code a slots=4 max_slots=8}, with {@code #} comments. */
    public static List<Host> ofFile(String fileName, List<String> lines) throws PlacementException {
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            int comment = line.indexOf('#');
            try {
                readLine(comment < 0 ? line : line.substring(0, comment), hosts);
            } catch (PlacementException e) {
                throw new PlacementException(fileName + ", line " + (i + 1) + ": " + e.getMessage());
            }
        }
        if (hosts.isEmpty()) {
            throw new PlacementException(fileName + " names no host");
        }
        return hosts;
    }

    /** The chosen hosts of a hostfile, in the chosen order. Those chosen by name alone keep the file's slots. */
    public static List<Host> select(List<Host> chosen, List<Host> file) throws PlacementException {
        List<Host> selected = new ArrayList<>();
        for (Host choice : chosen) {
            int before = selected.size();
            for (Host entry : file) {
                if (!entry.name().equalsIgnoreCase(choice.name())) {
                    continue;
                }
                if (choice.kind() != Host.Kind.BARE) {
                    selected.add(new Host(entry.name(), choice.slots(), entry.maxSlots(), entry.kind()));
                    break;
                }
                selected.add(entry);
            }
            if (selected.size() == before) {
                throw new PlacementException(choice.name() + " is not in the hostfile");
            }
            NodeList.checkSize(selected.size());
        }
        return selected;
    }

    private static void readLine(String line, List<Host> hosts) throws PlacementException {
        for (String entry : NodeList.split(tidy(line))) {
            readEntry(entry.split(" ", -1), hosts);
            NodeList.checkSize(hosts.size());
        }
    }

    /** Leaves one plain space between words, and none beside punctuation. */
    private static String tidy(String line) {
        StringBuilder tidy = new StringBuilder();
        boolean gap = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
                gap = !tidy.isEmpty() && "=:,".indexOf(tidy.charAt(tidy.length() - 1)) < 0;
            } else if (Character.getType(c) != Character.FORMAT) {
                tidy.append(gap && "=:,".indexOf(c) < 0 ? " " : "").append(c);
                gap = false;
            }
        }
        return tidy.toString();
    }

    private static void readEntry(String[] words, List<Host> hosts) throws PlacementException {
        int colon = colonBeforeCount(words[0]);
        String name = colon < 0 ? words[0] : words[0].substring(0, colon);
        List<String> names = name.startsWith("[") && name.endsWith("]")
                ? List.of(Host.checkName(name.substring(1, name.length() - 1)))
                : NodeList.expand(name);
        int slots = colon < 0 ? -1 : Host.count("the count of " + name, words[0].substring(colon + 1), 0);
        int maxSlots = Host.UNLIMITED;
        Host.Kind kind = colon < 0 ? Host.Kind.BARE : Host.Kind.WRAPPING;
        for (int i = 1; i < words.length; i++) {
            int equals = words[i].indexOf('=');
            if (equals < 0) {
                throw new PlacementException("after " + name + " comes " + Host.quoted(words[i])
                        + ". Write one host on each line, as " + name + ", " + name + ":4 or " + name + " slots=4");
            }
            String key = words[i].substring(0, equals).toLowerCase(Locale.ROOT).replace('-', '_');
            String value = words[i].substring(equals + 1);
            switch (key) {
                case "slots", "cpu", "count" -> {
                    if (slots >= 0) {
                        throw new PlacementException("the slots of " + name + " are given twice");
                    }
                    slots = Host.count(key, value, 0);
                }
                case "max_slots", "slots_max", "maxslots" -> maxSlots = Host.count(key, value, 0);
                default ->
                    throw new PlacementException("a host takes slots and max_slots, but not " + Host.quoted(key) + "."
                            + Suggestions.didYouMean(key, List.of("slots", "max_slots")));
            }
            kind = Host.Kind.STRICT;
        }
        if (slots < 0) {
            slots = maxSlots == Host.UNLIMITED ? 1 : maxSlots;
        }
        if (slots > maxSlots) {
            throw new PlacementException(name + " has slots=" + slots + ", which is above its max_slots=" + maxSlots);
        }
        for (String each : names) {
            hosts.add(new Host(each, slots, slots == 0 ? 0 : maxSlots, kind));
        }
    }

    /** An IPv6 address has colons of its own, so it takes a count only when it stands in brackets. */
    private static int colonBeforeCount(String word) throws PlacementException {
        int colon = word.lastIndexOf(':');
        if (word.startsWith("[")) {
            return colon > word.indexOf(']') ? colon : -1;
        }
        if (word.indexOf(':') == colon) {
            return colon;
        }
        try {
            Inet6Address.ofLiteral(word.substring(word.indexOf('@') + 1));
            return -1;
        } catch (IllegalArgumentException e) {
            throw new PlacementException(Host.quoted(word) + " is neither HOST:COUNT nor an IPv6 address");
        }
    }
}

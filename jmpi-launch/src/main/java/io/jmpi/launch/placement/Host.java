package io.jmpi.launch.placement;

/**
 * One entry of a list of hosts. A host may have several.
 *
 * @param slots how many ranks it takes before the next entry's turn
 * @param maxSlots how many ranks the host may ever take
 * @param kind where the slots were stated, which decides what happens once they are full
 */
public record Host(String name, int slots, int maxSlots, Kind kind) {
    static final int UNLIMITED = Integer.MAX_VALUE;
    static final int MAX_SLOTS = 1_000_000;
    static final int MAX_ENTRIES = 65_536;
    private static final int MAX_NAME_LENGTH = 255;

    public enum Kind {
        /** A name alone: one rank at each turn. */
        BARE,
        /** Hydra's {@code a:4}: the list starts over. */
        WRAPPING,
        /** Open MPI's {@code slots=4}, or an allocation: more ranks must be asked for. */
        STRICT
    }

    public static Host withSlots(String name, int slots) {
        return new Host(name, slots, UNLIMITED, Kind.WRAPPING);
    }

    /** Lets through only what ssh, srun and a shell all take for a plain word, and never for an option. */
    public static String checkName(String name) throws PlacementException {
        String host = name.substring(name.indexOf('@') + 1);
        boolean valid = name.length() <= MAX_NAME_LENGTH
                && !name.startsWith("-")
                && !name.startsWith("@")
                && !host.startsWith("-")
                && !host.startsWith(".")
                && host.indexOf('@') < 0
                && !isDigits(host);
        for (int i = 0; valid && i < name.length(); i++) {
            char c = name.charAt(i);
            valid = c < 128 && (Character.isLetterOrDigit(c) || "._-@:".indexOf(c) >= 0);
        }
        if (!valid || host.isEmpty()) {
            throw new PlacementException(quoted(name) + " is no host name");
        }
        return name;
    }

    static int count(String what, String text, int least) throws PlacementException {
        int count = isDigits(text) && text.length() < 10 ? Integer.parseInt(text) : -1;
        if (count < least || count > MAX_SLOTS) {
            throw new PlacementException(
                    what + " must be a whole number from " + least + " to " + MAX_SLOTS + ", not " + quoted(text));
        }
        return count;
    }

    static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Short and printable, even if a binary file was given by mistake. */
    static String quoted(String text) {
        StringBuilder shown = new StringBuilder("\"");
        for (int i = 0; i < Math.min(text.length(), 60); i++) {
            shown.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
        }
        return shown.append(text.length() > 60 ? "...\"" : "\"").toString();
    }
}

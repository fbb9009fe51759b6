package io.jmpi.fabric;

/** The value of {@code jmpi.tcp.ports}. Port 0 leaves the choice to the kernel. */
record PortRange(int first, int last) {
    private static final String ANY = "any";

    /** Throws {@link IllegalArgumentException} for anything but {@code any}, a port, or two with a dash. */
    static PortRange parse(String text) {
        if (text.equalsIgnoreCase(ANY)) {
            return new PortRange(0, 0);
        }
        String[] ends = text.split("-", 2);
        int first = Integer.parseInt(ends[0].strip());
        int last = Integer.parseInt(ends[ends.length - 1].strip());
        if (first < 1 || last < first || last > 0xFFFF) {
            throw new IllegalArgumentException();
        }
        return new PortRange(first, last);
    }

    int count() {
        return last - first + 1;
    }

    @Override
    public String toString() {
        return first == 0 ? ANY : first + "-" + last;
    }
}

package io.jmpi.launch;

import java.util.Set;

/**
 * Which of the launcher's environment variables the ranks get.
 *
 * @param all everything, except that another host keeps those that describe itself, such as {@code HOSTNAME}
 * @param names these in any case
 */
public record Forwarding(boolean all, Set<String> names) {
    public static final Forwarding ALL = new Forwarding(true, Set.of());

    public Forwarding {
        names = Set.copyOf(names);
    }

    public static Forwarding only(Set<String> names) {
        return new Forwarding(false, names);
    }
}

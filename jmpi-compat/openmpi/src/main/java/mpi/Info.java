package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values in the order in which the keys were first set. */
@SuppressWarnings("AvoidCommonTypeNames") // the name is given
public final class Info implements Freeable, Cloneable {
    private final boolean environment;

    /** Null if this is null, or the environment before its first use. */
    private @Nullable Map<String, String> entries;

    /** An empty one. */
    public Info() throws MPIException {
        this(Map.of());
        MPI.check();
    }

    Info(Map<String, String> hints) {
        environment = false;
        entries = new LinkedHashMap<>(hints);
    }

    private Info(boolean environment) {
        this.environment = environment;
    }

    static Info newNull() {
        return new Info(false);
    }

    static Info newEnv() {
        return new Info(true);
    }

    /** A copy of the entries: none for {@link MPI#INFO_NULL}. */
    synchronized Map<String, String> hints() {
        return isNull() ? Map.of() : new LinkedHashMap<>(entries());
    }

    private synchronized Map<String, String> entries() {
        if (entries == null) {
            if (!environment) {
                throw Errors.of(MPI.ERR_INFO, "the info is INFO_NULL or has been freed");
            }
            entries = StartupInfo.describe();
        }
        return entries;
    }

    private static String checked(@Nullable String key) {
        if (key == null || key.isEmpty() || key.length() >= MPI.MAX_INFO_KEY) {
            throw Errors.of(MPI.ERR_INFO_KEY, "a key has 1 to " + (MPI.MAX_INFO_KEY - 1) + " characters: " + key);
        }
        return key;
    }

    /** Adds an entry, or replaces its value. */
    public synchronized void set(String key, String value) throws MPIException {
        Guard.run(() -> {
            if (value == null || value.isEmpty() || value.length() >= MPI.MAX_INFO_VAL) {
                throw Errors.of(
                        MPI.ERR_INFO_VALUE,
                        "the value of " + key + " must have 1 to " + (MPI.MAX_INFO_VAL - 1) + " characters");
            }
            entries().put(checked(key), value);
        });
    }

    /** The value, or null if there is none. */
    public synchronized @Nullable String get(String key) throws MPIException {
        return Guard.<@Nullable String>get(() -> entries().get(checked(key)));
    }

    /** Removes an entry, which must exist. */
    public synchronized void delete(String key) throws MPIException {
        Guard.run(() -> {
            if (entries().remove(checked(key)) == null) {
                throw Errors.of(MPI.ERR_INFO_NOKEY, "the info has no key " + key);
            }
        });
    }

    /** The number of entries. */
    public synchronized int size() throws MPIException {
        return Guard.get(() -> entries().size());
    }

    /** The key of an entry, counted from 0. */
    public synchronized String getKey(int i) throws MPIException {
        return Guard.get(() -> {
            List<String> keys = List.copyOf(entries().keySet());
            if (i < 0 || i >= keys.size()) {
                throw Errors.of(MPI.ERR_ARG, "there is no key " + i + " among " + keys.size());
            }
            return keys.get(i);
        });
    }

    /** As {@link #dup}, with an unchecked exception. */
    @Override
    public Info clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** A copy. */
    public synchronized Info dup() throws MPIException {
        return Guard.get(() -> new Info(entries()));
    }

    /** Makes this info null. {@link MPI#INFO_ENV} stays usable. */
    @Override
    public synchronized void free() throws MPIException {
        Guard.run(this::entries);
        entries = null;
    }

    /** Whether it is {@link MPI#INFO_NULL} or freed. */
    public synchronized boolean isNull() {
        return entries == null && !environment;
    }
}

package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process's place in a job that has no launcher, and where that job's rank 0 listens. */
public record JoinAddress(String host, int port, int rank, int size) {
    /** Rank 0 holds a connection to each while the job starts. */
    public static final int MOST_RANKS = 4096;

    private static final int LAST_PORT = 0xFFFF;

    /** Together they name a place. */
    static final List<String> VARIABLES = List.of(
            "JMPI_RENDEZVOUS",
            "JMPI_RANK",
            "JMPI_SIZE",
            "MASTER_ADDR",
            "MASTER_PORT",
            "JOB_COMPLETION_INDEX",
            "RANK",
            "WORLD_SIZE");

    /** A value, and the setting or variable that has it. */
    private record Given(String name, String text) {
        static @Nullable Given of(Settings settings, Setting<?> setting) {
            String text = settings.given(setting);
            return text == null ? null : new Given(setting.name() + " (" + setting.variable() + ")", text);
        }

        static @Nullable Given of(Map<String, String> environment, String variable) {
            String text = environment.getOrDefault(variable, "").strip();
            return text.isEmpty() ? null : new Given(variable, text);
        }

        /** -1 if it is none. */
        int number() {
            try {
                return Integer.parseInt(text);
            } catch (NumberFormatException _) {
                return -1;
            }
        }

        int number(int least, int most) {
            if (number() < least || number() > most) {
                throw mistake(", but takes a number from " + least + " to " + most);
            }
            return number();
        }

        MpiException mistake(String rest) {
            return new MpiException(ErrorClass.ARG, name + " is \"" + text + "\"" + rest);
        }
    }

    /** Null if the process is alone. Throws if it is one of several, and something is missing. */
    public static @Nullable JoinAddress of(Settings settings, Map<String, String> environment) {
        Given address = Given.of(settings, JoinSettings.RENDEZVOUS);
        Given ownRank = Given.of(settings, JoinSettings.RANK);
        Given ownSize = Given.of(settings, JoinSettings.SIZE);
        Given index = first(ownRank, Given.of(environment, "JOB_COMPLETION_INDEX"));
        Given rank = first(index, Given.of(environment, "RANK"));
        Given size = first(ownSize, Given.of(environment, "WORLD_SIZE"));
        if (address == null && size != null && size.number() == 1 && (ownRank == null || ownRank.number() == 0)) {
            return null;
        }
        // Other programs use the names RANK and WORLD_SIZE too, so those count only if they speak of several.
        Given sign = first(first(address, ownSize), index);
        sign = first(sign, size != null && size.number() > 1 ? size : null);
        sign = first(sign, rank != null && rank.number() > 0 ? rank : null);
        if (sign == null) {
            return null;
        }
        address = first(address, masterOf(environment));
        if (address == null || rank == null || size == null) {
            throw incomplete(sign, address == null, rank == null, size == null);
        }
        int ranks = size.number(1, MOST_RANKS);
        if (ranks > 1 && settings.given(JoinSettings.KEY) == null && settings.given(JoinSettings.KEY_FILE) == null) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "a job that is joined by address needs a secret. Make one with `openssl rand -hex 32`, and give it"
                            + " to every rank in JMPI_KEY, or in a file that JMPI_KEY_FILE names");
        }
        return parse(address, rank.number(0, ranks - 1), ranks);
    }

    private static @Nullable Given first(@Nullable Given one, @Nullable Given other) {
        return one != null ? one : other;
    }

    private static @Nullable Given masterOf(Map<String, String> environment) {
        Given host = Given.of(environment, "MASTER_ADDR");
        Given port = Given.of(environment, "MASTER_PORT");
        if (host == null || port == null) {
            return null;
        }
        // Then torchrun itself listens on that port.
        int shift = "true".equalsIgnoreCase(environment.get("TORCHELASTIC_USE_AGENT_STORE")) ? 1 : 0;
        String name = host.text.contains(":") && !host.text.startsWith("[") ? "[" + host.text + "]" : host.text;
        return new Given("MASTER_ADDR:MASTER_PORT", name + ":" + (port.number(1, LAST_PORT - shift) + shift));
    }

    private static MpiException incomplete(Given sign, boolean noAddress, boolean noRank, boolean noSize) {
        List<String> missing = new ArrayList<>();
        if (noAddress) {
            missing.add("JMPI_RENDEZVOUS (the host:port of rank 0)");
        }
        if (noRank) {
            missing.add("JMPI_RANK");
        }
        if (noSize) {
            missing.add("JMPI_SIZE");
        }
        return sign.mistake(
                ", so this process is one of several. To join them, it also needs " + String.join(" and ", missing)
                        + ". To run it as a job of its own, set JMPI_SIZE=1 and no other of these");
    }

    private static JoinAddress parse(Given address, int rank, int size) {
        int colon = address.text.lastIndexOf(':');
        String host = address.text.substring(0, Math.max(colon, 0)).strip();
        int port = new Given("", address.text.substring(colon + 1).strip()).number();
        boolean bracketed = host.startsWith("[") && host.endsWith("]");
        host = bracketed ? host.substring(1, host.length() - 1) : host;
        if (host.isEmpty()
                || host.contains("/")
                || (host.contains(":") && !bracketed)
                || port < 1
                || port > LAST_PORT) {
            throw address.mistake(", but takes host:port, such as node1:29500 or [fd00::1]:29500");
        }
        return new JoinAddress(host, port, rank, size);
    }

    /** Such as {@code node1:29500}. */
    public String place() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}

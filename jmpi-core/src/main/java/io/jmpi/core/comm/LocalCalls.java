package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.MpiException;
import io.jmpi.Similarity;
import io.jmpi.spi.RuntimeComm;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What a rank can ask of a communicator, and keep on it, with no message. */
interface LocalCalls extends RuntimeComm {
    Labels labels();

    /** Throws if the communicator is closed. */
    Labels openLabels(String operation);

    @Override
    @SuppressWarnings("ReferenceEquality")
    default Similarity compare(Comm other) {
        if (other == this) {
            return Similarity.IDENTICAL;
        }
        if ((this instanceof Intercomm) != (other instanceof Intercomm)) {
            return Similarity.UNEQUAL;
        }
        Similarity worst = group().compare(other.group());
        if (this instanceof Intercomm own && other instanceof Intercomm theirs) {
            Similarity remote = own.remoteGroup().compare(theirs.remoteGroup());
            worst = remote.compareTo(worst) > 0 ? remote : worst;
        }
        return worst == Similarity.IDENTICAL ? Similarity.CONGRUENT : worst;
    }

    /** Asks the kernel where it can, since {@link InetAddress} goes on to resolve the name, which may be slow or fail. */
    @Override
    default String hostName() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.isReadable(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "the host's name is unknown: " + e.getMessage(), e);
        }
    }

    @Override
    default String name() {
        return labels().name;
    }

    @Override
    default void setName(String name) {
        labels().name = Objects.requireNonNull(name, "name");
    }

    @Override
    default Map<String, String> info() {
        return labels().info;
    }

    @Override
    default void setInfo(Map<String, String> hints) {
        openLabels("setInfo").addInfo(hints);
    }

    @Override
    @SuppressWarnings("unchecked") // T is that key's type
    default <T> Optional<T> attribute(AttributeKey<T> key) {
        return Unwrapping.KEY.equals(key)
                ? Optional.of((T) this)
                : openLabels("attribute").attribute(key);
    }

    @Override
    default <T> void setAttribute(AttributeKey<T> key, T value) {
        openLabels("setAttribute").setAttribute(this, key, value);
    }

    @Override
    default void removeAttribute(AttributeKey<?> key) {
        openLabels("removeAttribute").removeAttribute(this, key);
    }
}

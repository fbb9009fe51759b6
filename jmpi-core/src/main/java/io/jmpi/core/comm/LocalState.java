package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.Intercomm;
import io.jmpi.Similarity;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a rank keeps on a communicator, and can ask of it, with no message. */
abstract class LocalState extends BlockingCollectives {
    /** Not the communicator's own monitor, which belongs to the program. */
    private final Object lock = new Object();

    private volatile String name = "";
    private volatile Map<String, String> info = Map.of();
    private volatile @Nullable Attributes attributes;

    LocalState(Job job, Membership membership, InterCollectives.@Nullable Plan inter) {
        super(job, membership, inter);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Similarity compare(Comm other) {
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

    @Override
    public String hostName() {
        return HostName.read();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void setName(String newName) {
        name = Objects.requireNonNull(newName, "name");
    }

    @Override
    public Map<String, String> info() {
        return info;
    }

    @Override
    public void setInfo(Map<String, String> hints) {
        check.open("setInfo");
        synchronized (lock) {
            Map<String, String> merged = new TreeMap<>(info);
            merged.putAll(Map.copyOf(hints));
            info = Collections.unmodifiableMap(merged);
        }
    }

    @Override
    public <T> Optional<T> attribute(AttributeKey<T> key) {
        return attributes("attribute").get(key);
    }

    @Override
    public <T> void setAttribute(AttributeKey<T> key, T value) {
        attributes("setAttribute").set(this, key, value);
    }

    @Override
    public void removeAttribute(AttributeKey<?> key) {
        attributes("removeAttribute").remove(this, key);
    }

    private Attributes attributes(String operation) {
        check.open(operation);
        synchronized (lock) {
            Attributes present = attributes;
            if (present == null) {
                present = new Attributes();
                attributes = present;
            }
            return present;
        }
    }

    public void deleteAttributes() {
        Attributes present = attributes;
        if (present != null) {
            present.removeAll(this);
        }
    }

    final @Nullable Attributes copyAttributes() {
        Attributes present = attributes;
        return present == null ? null : present.copy(this);
    }

    /** Sets up a duplicate. */
    final void inherit(@Nullable Attributes copied, Map<String, String> hints) {
        attributes = copied;
        setInfo(hints);
    }
}

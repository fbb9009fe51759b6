package io.jmpi.codec;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bounds the time for hashing keys. Lists that share their parts can double it with each few bytes of a message. */
final class HashBudget {
    private static final long STEPS_FOR_ANY_MESSAGE = 1 << 22;
    private static final long STEPS_FOR_A_BYTE = 256;

    private final Identities identities;
    private long steps;

    HashBudget(Identities identities, long messageBytes) {
        this.identities = identities;
        steps = STEPS_FOR_ANY_MESSAGE + STEPS_FOR_A_BYTE * messageBytes;
    }

    void spendOn(@Nullable Object key) throws Refusal {
        if (identities.sharesContainers()) {
            visit(key, 0);
        }
    }

    /** It follows what the JDK's own hashes do. An ordinary class's is the program's affair. */
    private void visit(@Nullable Object part, int depth) throws Refusal {
        if (--steps < 0 || depth > 2 * StandardCodec.DEEPEST_NESTING) {
            throw new Refusal(
                    "has keys that hold themselves, or share so many parts that they cannot be hashed in good time");
        } else if (part instanceof Collection<?> collection) {
            for (Object element : collection) {
                visit(element, depth + 1);
            }
        } else if (part instanceof Map<?, ?> map) {
            visit(map.entrySet(), depth);
        } else if (part instanceof Map.Entry<?, ?> entry) {
            visit(entry.getKey(), depth + 1);
            visit(entry.getValue(), depth + 1);
        } else if (part instanceof Optional<?> optional) {
            visit(optional.orElse(null), depth + 1);
        } else if (part instanceof Record) {
            Form form = Form.builtIn(part.getClass());
            for (int i = 0; form != null && i < form.components().names.length; i++) {
                visit(form.components().get(part, i), depth + 1);
            }
        }
    }
}

package io.jmpi.core.recovery;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the simulation reads of the recovery floor's private state. It changes nothing. */
public final class RecoveryView {
    private RecoveryView() {}

    public static boolean isRevocation(long subject) {
        return subject == Subjects.REVOKED;
    }

    /** What a rank still holds though it has returned from every agreement, and has every verdict. */
    public static List<String> leftovers(Survival survival) {
        List<String> found = new ArrayList<>();
        Object agreements = read(survival, "agreements");
        if (agreements != null && !Map.of().equals(read(agreements, "open"))) {
            found.add("an open agreement");
        }
        if (agreements != null && !Map.of().equals(read(agreements, "early"))) {
            found.add("an early ballot");
        }
        if (!Boolean.FALSE.equals(read(survival, "awaitsVerdict"))) {
            found.add("a lost rank with no verdict");
        }
        return found;
    }

    private static @Nullable Object read(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getClass() + " has no field " + name, e);
        }
    }
}

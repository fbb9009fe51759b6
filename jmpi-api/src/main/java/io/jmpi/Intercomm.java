package io.jmpi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two disjoint groups, as from {@link Comm#intercomm} or {@link Comm#spawn}. {@link #rank()}, {@link #size()} and {@link
 * #group()} describe the caller's own group. Every source, destination, root and block refers to the remote one.
 *
 * <p>All ranks of both groups call a collective, and each group gets the other's data. Where there is a root, it passes
 * {@link #ROOT}, the rest of its group {@link #PROC_NULL}, and the other group the root's rank. A buffer that a rank does
 * not use is ignored. The blocks of {@code reduceScatterv} are the exception: there is one for each local rank.
 *
 * <p>Scans, in-place collectives, collectives that infer counts, and the calls that need a single group throw {@link
 * MpiException}. Use them on the result of {@link #merge}.
 */
public interface Intercomm extends Comm {
    /** As a root: the caller is the root. */
    int ROOT = -4;

    /** The number of remote ranks. */
    int remoteSize();

    /** The remote ranks as a group. */
    Group remoteGroup();

    /**
     * Collective: one communicator of both groups. A group's ranks all pass the same value, and the group that passes
     * false comes first. If both pass the same, it is the one whose rank 0 is lower in the world, and a parent before its child.
     */
    Comm merge(boolean high);

    @Override
    Intercomm dup();

    @Override
    Intercomm dup(Map<String, String> info);

    /** Collective: joins the ranks of one colour on both sides. Null where either side has none. */
    @Override
    @Nullable
    Intercomm split(int color, int key);

    /** Collective: each side passes one subset of its own group. Null outside it, or if either subset is empty. */
    @Override
    @Nullable
    Intercomm create(Group group);
}

package io.jmpi.core.comm;

import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.schedule.Hosts;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a communicator have agreed on in making it.
 *
 * @param board of its ranks on this host
 */
public record Membership(
        Context context, Hosts hosts, @Nullable BoardRunner board) {}

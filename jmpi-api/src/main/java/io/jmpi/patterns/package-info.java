/** Collectives that are built on the others, and need nothing of the runtime. Not for programs: {@link io.jmpi.Comm} has them. */
@NullMarked
package io.jmpi.patterns;

import org.jspecify.annotations.NullMarked;

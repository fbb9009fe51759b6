/**
 * The datatype engine: where a type's bytes lie, how they are packed, and whether two views share any. Not for programs:
 * it changes without notice.
 */
@NullMarked
package io.jmpi.datatype;

import org.jspecify.annotations.NullMarked;

/** Collectives among the tasks of a Spark stage. Start at {@link io.jmpi.spark.MpiSpark}. */
@NullMarked
package io.jmpi.spark;

import org.jspecify.annotations.NullMarked;

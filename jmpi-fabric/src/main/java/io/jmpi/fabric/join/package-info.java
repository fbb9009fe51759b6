/**
 * How ranks find each other with no launcher. While a job starts, rank 0, the <em>leader</em>, gathers a value from each
 * other rank, a <em>follower</em>, and sends all values to all, in rounds. It runs on the calling threads alone.
 */
package io.jmpi.fabric.join;

package io.jmpi.spark;

import io.jmpi.Comm;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/**
 * What each rank does with its partition.
 *
 * @param <T> a row
 * @param <R> a result, which Spark must be able to serialize
 */
@FunctionalInterface
public interface PartitionBody<T, R> extends Serializable {
    /** The rank is the partition's number. The communicator works until this returns. */
    List<R> run(Comm world, Iterator<T> rows) throws Exception;
}

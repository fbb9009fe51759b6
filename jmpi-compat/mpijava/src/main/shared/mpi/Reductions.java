package mpi;

import io.jmpi.Buf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The reductions of one communicator. An array may be both the data and the result. */
final class Reductions {
    private Reductions() {}

    /** The result is null except at the root. */
    static void reduce(io.jmpi.Comm comm, Region data, @Nullable Region result, Datatype type, Op op, int root) {
        if (data.holdsObjects()) {
            ObjectReductions.reduce(comm, data, result, type, op, root);
        } else if (result == null) {
            comm.reduce(op.operands(data), null, op.onPrimitives(type), root);
        } else {
            comm.reduce(op.operands(data.apartFrom(result.array())), op.operands(result), op.onPrimitives(type), root);
        }
    }

    static void allreduce(io.jmpi.Comm comm, Region data, Region result, Datatype type, Op op) {
        if (data.holdsObjects()) {
            ObjectReductions.allreduce(comm, data, result, type, op);
        } else if (data.array().equals(result.array()) && data.offset() == result.offset()) {
            comm.allreduce(op.operands(data), op.onPrimitives(type));
        } else {
            comm.allreduce(op.operands(data.apartFrom(result.array())), op.operands(result), op.onPrimitives(type));
        }
    }

    static void scan(io.jmpi.Comm comm, Region data, Region result, Datatype type, Op op) {
        if (data.holdsObjects()) {
            ObjectReductions.scan(comm, data, result, type, op);
        } else {
            comm.scan(op.operands(data.apartFrom(result.array())), op.operands(result), op.onPrimitives(type));
        }
    }

    static void reduceScatter(io.jmpi.Comm comm, Region data, Region result, int[] counts, Datatype type, Op op) {
        if (data.holdsObjects()) {
            Object[] all = comm.allreduceObject(data.objects(), op.onObjects(data, type), new Serializer());
            int from = Arrays.stream(counts, 0, comm.rank()).sum() * type.map.size;
            result.store(Arrays.copyOfRange(all, from, from + (int) result.elements()));
            return;
        }
        Buf<Object> operands = op.operands(data.apartFrom(result.array()));
        long perItem = data.count() == 0 ? 0 : operands.count() / data.count();
        long[] lengths =
                Arrays.stream(counts).mapToLong(count -> count * perItem).toArray();
        comm.reduceScatterv(operands.blocks(lengths), op.operands(result), op.onPrimitives(type));
    }
}

package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Status;
import io.jmpi.datatype.ElementType;

/** The forms of a communicator's calls that take whole arrays or single values. */
interface ArrayOverloads extends Comm {
    void sendArray(Object array, ElementType<?> type, int dest, int tag);

    Status receiveArray(Object array, ElementType<?> type, int source, int tag);

    <A> void bcastArray(A array, ElementType<A> type, int root);

    /** The result replaces the value in the box. */
    void allreduceBox(Buf<?> box, Op<?> op);

    @Override
    default void send(byte[] data, int dest, int tag) {
        sendArray(data, ElementType.BYTE, dest, tag);
    }

    @Override
    default void send(boolean[] data, int dest, int tag) {
        sendArray(data, ElementType.BOOLEAN, dest, tag);
    }

    @Override
    default void send(char[] data, int dest, int tag) {
        sendArray(data, ElementType.CHAR, dest, tag);
    }

    @Override
    default void send(short[] data, int dest, int tag) {
        sendArray(data, ElementType.SHORT, dest, tag);
    }

    @Override
    default void send(int[] data, int dest, int tag) {
        sendArray(data, ElementType.INT, dest, tag);
    }

    @Override
    default void send(long[] data, int dest, int tag) {
        sendArray(data, ElementType.LONG, dest, tag);
    }

    @Override
    default void send(float[] data, int dest, int tag) {
        sendArray(data, ElementType.FLOAT, dest, tag);
    }

    @Override
    default void send(double[] data, int dest, int tag) {
        sendArray(data, ElementType.DOUBLE, dest, tag);
    }

    @Override
    default Status recv(byte[] data, int source, int tag) {
        return receiveArray(data, ElementType.BYTE, source, tag);
    }

    @Override
    default Status recv(boolean[] data, int source, int tag) {
        return receiveArray(data, ElementType.BOOLEAN, source, tag);
    }

    @Override
    default Status recv(char[] data, int source, int tag) {
        return receiveArray(data, ElementType.CHAR, source, tag);
    }

    @Override
    default Status recv(short[] data, int source, int tag) {
        return receiveArray(data, ElementType.SHORT, source, tag);
    }

    @Override
    default Status recv(int[] data, int source, int tag) {
        return receiveArray(data, ElementType.INT, source, tag);
    }

    @Override
    default Status recv(long[] data, int source, int tag) {
        return receiveArray(data, ElementType.LONG, source, tag);
    }

    @Override
    default Status recv(float[] data, int source, int tag) {
        return receiveArray(data, ElementType.FLOAT, source, tag);
    }

    @Override
    default Status recv(double[] data, int source, int tag) {
        return receiveArray(data, ElementType.DOUBLE, source, tag);
    }

    @Override
    default void bcast(byte[] data, int root) {
        bcastArray(data, ElementType.BYTE, root);
    }

    @Override
    default void bcast(boolean[] data, int root) {
        bcastArray(data, ElementType.BOOLEAN, root);
    }

    @Override
    default void bcast(char[] data, int root) {
        bcastArray(data, ElementType.CHAR, root);
    }

    @Override
    default void bcast(short[] data, int root) {
        bcastArray(data, ElementType.SHORT, root);
    }

    @Override
    default void bcast(int[] data, int root) {
        bcastArray(data, ElementType.INT, root);
    }

    @Override
    default void bcast(long[] data, int root) {
        bcastArray(data, ElementType.LONG, root);
    }

    @Override
    default void bcast(float[] data, int root) {
        bcastArray(data, ElementType.FLOAT, root);
    }

    @Override
    default void bcast(double[] data, int root) {
        bcastArray(data, ElementType.DOUBLE, root);
    }

    @Override
    default int allreduce(int value, Op<?> op) {
        int[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    default long allreduce(long value, Op<?> op) {
        long[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    default float allreduce(float value, Op<?> op) {
        float[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    default double allreduce(double value, Op<?> op) {
        double[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    default boolean allreduce(boolean value, Op<?> op) {
        boolean[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    default int bcastInt(int value, int root) {
        int[] box = {value};
        bcast(box, root);
        return box[0];
    }

    @Override
    default long bcastLong(long value, int root) {
        long[] box = {value};
        bcast(box, root);
        return box[0];
    }

    @Override
    default double bcastDouble(double value, int root) {
        double[] box = {value};
        bcast(box, root);
        return box[0];
    }
}

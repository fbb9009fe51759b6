package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.Status;
import io.jmpi.datatype.ElementType;

/** The forms of a communicator's calls that take whole arrays or single values. */
abstract class ArrayOverloads extends ObjectCalls {
    abstract void sendArray(Object array, ElementType<?> type, int dest, int tag);

    abstract Status receiveArray(Object array, ElementType<?> type, int source, int tag);

    abstract <A> void bcastArray(A array, ElementType<A> type, int root);

    abstract void allreduceBox(Buf<?> box, Op<?> op);

    @Override
    public final void send(byte[] data, int dest, int tag) {
        sendArray(data, ElementType.BYTE, dest, tag);
    }

    @Override
    public final void send(boolean[] data, int dest, int tag) {
        sendArray(data, ElementType.BOOLEAN, dest, tag);
    }

    @Override
    public final void send(char[] data, int dest, int tag) {
        sendArray(data, ElementType.CHAR, dest, tag);
    }

    @Override
    public final void send(short[] data, int dest, int tag) {
        sendArray(data, ElementType.SHORT, dest, tag);
    }

    @Override
    public final void send(int[] data, int dest, int tag) {
        sendArray(data, ElementType.INT, dest, tag);
    }

    @Override
    public final void send(long[] data, int dest, int tag) {
        sendArray(data, ElementType.LONG, dest, tag);
    }

    @Override
    public final void send(float[] data, int dest, int tag) {
        sendArray(data, ElementType.FLOAT, dest, tag);
    }

    @Override
    public final void send(double[] data, int dest, int tag) {
        sendArray(data, ElementType.DOUBLE, dest, tag);
    }

    @Override
    public final Status recv(byte[] data, int source, int tag) {
        return receiveArray(data, ElementType.BYTE, source, tag);
    }

    @Override
    public final Status recv(boolean[] data, int source, int tag) {
        return receiveArray(data, ElementType.BOOLEAN, source, tag);
    }

    @Override
    public final Status recv(char[] data, int source, int tag) {
        return receiveArray(data, ElementType.CHAR, source, tag);
    }

    @Override
    public final Status recv(short[] data, int source, int tag) {
        return receiveArray(data, ElementType.SHORT, source, tag);
    }

    @Override
    public final Status recv(int[] data, int source, int tag) {
        return receiveArray(data, ElementType.INT, source, tag);
    }

    @Override
    public final Status recv(long[] data, int source, int tag) {
        return receiveArray(data, ElementType.LONG, source, tag);
    }

    @Override
    public final Status recv(float[] data, int source, int tag) {
        return receiveArray(data, ElementType.FLOAT, source, tag);
    }

    @Override
    public final Status recv(double[] data, int source, int tag) {
        return receiveArray(data, ElementType.DOUBLE, source, tag);
    }

    @Override
    public final void bcast(byte[] data, int root) {
        bcastArray(data, ElementType.BYTE, root);
    }

    @Override
    public final void bcast(boolean[] data, int root) {
        bcastArray(data, ElementType.BOOLEAN, root);
    }

    @Override
    public final void bcast(char[] data, int root) {
        bcastArray(data, ElementType.CHAR, root);
    }

    @Override
    public final void bcast(short[] data, int root) {
        bcastArray(data, ElementType.SHORT, root);
    }

    @Override
    public final void bcast(int[] data, int root) {
        bcastArray(data, ElementType.INT, root);
    }

    @Override
    public final void bcast(long[] data, int root) {
        bcastArray(data, ElementType.LONG, root);
    }

    @Override
    public final void bcast(float[] data, int root) {
        bcastArray(data, ElementType.FLOAT, root);
    }

    @Override
    public final void bcast(double[] data, int root) {
        bcastArray(data, ElementType.DOUBLE, root);
    }

    @Override
    public final int allreduce(int value, Op<?> op) {
        int[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    public final long allreduce(long value, Op<?> op) {
        long[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    public final float allreduce(float value, Op<?> op) {
        float[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    public final double allreduce(double value, Op<?> op) {
        double[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    public final boolean allreduce(boolean value, Op<?> op) {
        boolean[] box = {value};
        allreduceBox(Buf.of(box), op);
        return box[0];
    }

    @Override
    public final int bcastInt(int value, int root) {
        int[] box = {value};
        bcast(box, root);
        return box[0];
    }

    @Override
    public final long bcastLong(long value, int root) {
        long[] box = {value};
        bcast(box, root);
        return box[0];
    }

    @Override
    public final double bcastDouble(double value, int root) {
        double[] box = {value};
        bcast(box, root);
        return box[0];
    }
}

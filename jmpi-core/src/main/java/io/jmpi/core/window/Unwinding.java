package io.jmpi.core.window;

import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells a {@code close} whether an exception may be unwinding, in which case its peers may never come. Java does not say
 * so, but compilers emit the close of a resource, and a finally block, twice: once on the normal path, and once in an
 * exception handler. So the callers' bytecode shows which it is. Reading it is slow: ask only after a long wait.
 */
public final class Unwinding {
    private Unwinding() {}

    /** False only if every caller on this thread is seen to be on its normal path. */
    public static boolean isPossible() {
        return !StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.allMatch(Unwinding::isOnNormalPath));
    }

    private static boolean isOnNormalPath(StackFrame frame) {
        if (frame.isNativeMethod()) {
            return true;
        }
        String file = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream in = frame.getDeclaringClass().getResourceAsStream(file)) {
            if (in == null) {
                return false;
            }
            for (MethodModel method : ClassFile.of().parse(in.readAllBytes()).methods()) {
                if (method.methodName().equalsString(frame.getMethodName())
                        && method.methodType().equalsString(frame.getDescriptor())
                        && method.code().orElse(null) instanceof CodeAttribute code) {
                    return reachesCall(code, frame.getByteCodeIndex());
                }
            }
            return false;
        } catch (IOException | IllegalArgumentException unreadable) {
            return false;
        }
    }

    /** Whether a path without an exception leads to a call there. There may be none if an agent has changed the class. */
    private static boolean reachesCall(CodeAttribute code, int index) {
        Map<Integer, Instruction> unvisited = new HashMap<>();
        int next = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                unvisited.put(next, instruction);
                next += instruction.sizeInBytes();
            }
        }
        Deque<Integer> reached = new ArrayDeque<>(List.of(0));
        while (!reached.isEmpty()) {
            int at = reached.pop();
            Instruction instruction = unvisited.remove(at);
            if (at == index) {
                return instruction instanceof InvokeInstruction || instruction instanceof InvokeDynamicInstruction;
            } else if (instruction != null) {
                jumps(instruction).map(code::labelToBci).forEach(reached::push);
                if (fallsThrough(instruction)) {
                    reached.push(at + instruction.sizeInBytes());
                }
            }
        }
        return false;
    }

    private static Stream<Label> jumps(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> Stream.of(branch.target());
            case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
            default -> Stream.empty();
        };
    }

    private static Stream<Label> targets(List<SwitchCase> cases, Label otherwise) {
        return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise));
    }

    private static boolean fallsThrough(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> branch.opcode() != Opcode.GOTO && branch.opcode() != Opcode.GOTO_W;
            case ReturnInstruction _, ThrowInstruction _, TableSwitchInstruction _, LookupSwitchInstruction _ -> false;
            default -> true;
        };
    }
}

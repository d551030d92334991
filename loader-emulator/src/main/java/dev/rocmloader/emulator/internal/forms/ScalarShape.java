package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.operands.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * All that the code of a scalar operation depends on.
 *
 * @param copy a second result, which gets the same value unless {@code copiesRight}
 */
record ScalarShape(
    LaneFunction.Pure function,
    Scalar.Form target,
    Scalar.Form left,
    Scalar.Form right,
    long tested,
    ScalarMeaning.@Nullable Condition scc,
    Scalar.Form copy,
    boolean copiesRight) {}

package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Pure;
import dev.rocmloader.emulator.internal.operands.Reading;
import dev.rocmloader.emulator.internal.operands.Result.Place;
import dev.rocmloader.emulator.internal.operands.Writing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the code of a vector operation depends on. It names no registers or constants, so a few
 * dozen shapes serve a kernel, and the next kernel too.
 *
 * @param permutes whether the first source comes from other lanes
 * @param gaps whether an inactive lane may come before an active one
 */
record FormShape(
    Pure function,
    @Nullable Int3 flag,
    List<Reading> readings,
    boolean permutes,
    Writing writing,
    Place place,
    int mode,
    boolean gaps) {}

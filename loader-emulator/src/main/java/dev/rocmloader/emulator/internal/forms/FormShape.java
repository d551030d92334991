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
 * @param gaps whether it has to skip an inactive lane before an active one
 */
record FormShape(
    Pure function,
    @Nullable Int3 flag,
    List<Input> inputs,
    boolean permutes,
    Writing writing,
    Place place,
    int mode,
    boolean gaps) {
  /** One source. */
  record Input(Reading reading, boolean isVector, Influence influence) {
    static final Input NONE = new Input(Reading.Plain.UNSIGNED, false, Influence.ANY);
  }

  Input input(int position) {
    return position < inputs.size() ? inputs.get(position) : Input.NONE;
  }

  /** A source's influence holds only for plain integers, and for a flag that ignores signs. */
  Influence influence(int position) {
    Reading reading = input(position).reading;
    boolean plain =
        reading == Reading.Plain.UNSIGNED
            || reading == Reading.Plain.PAIR
            || (reading == Reading.Plain.SIGNED && flag == null);
    return plain && writing == Writing.Plain.SAME ? input(position).influence : Influence.ANY;
  }

  /** Whether a lane's result follows from that lane of the sources alone. */
  boolean isPredictable() {
    return !permutes
        && !writing.keepsBits()
        && !input(0).reading.dependsOnLane()
        && !input(1).reading.dependsOnLane();
  }
}

/**
 * How far each stream has come, and the waits for that.
 *
 * <p><b>The rule for waiting.</b> Each call that enqueues work takes the next <i>position</i> of
 * its stream's {@code Timeline}, and every wait is for a position. The waiter polls for as long as
 * {@code Spin} allows, and then parks while the device's {@code Poller} polls for it. What is
 * polled is a {@code Marker}, an event at that position; only while the position is the stream's
 * last, and the wait is young, is the stream itself asked instead. Another stream waits for the
 * same marker on the device. A position counts as reached only once the runtime has said so, and
 * never because a query failed. Memory is reused only after that.
 *
 * <p><b>The order of locks</b>, from the outermost:
 *
 * <ol>
 *   <li>{@code DeferredFrees.emptying}, then {@code Timelines.admission}.
 *   <li>The streams' {@code StreamLock}s, the youngest stream's first. A default stream is the
 *       oldest of its device. Trying a lock without waiting is allowed in any order.
 *   <li>A virtual thread's turn, which {@code StreamLock} explains. Its holder waits for no stream.
 *   <li>A graph's or an event's own lock, then the driver's.
 *   <li>The monitors of an {@code AccessLog}, an {@code InitialContents} and the {@code Pool},
 *       which are never held over a call of the runtime.
 * </ol>
 *
 * <p>No lock is held while the user's code runs, and the thread of the callbacks takes none.
 */
package dev.rocmloader.hip.internal.timeline;

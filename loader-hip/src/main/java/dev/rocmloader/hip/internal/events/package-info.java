/** Events for JDK Flight Recorder. */
package dev.rocmloader.hip.internal.events;

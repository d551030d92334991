/** Native calls and memory, through Panama or JNA. */
package dev.rocmloader.core.internal.ffi;

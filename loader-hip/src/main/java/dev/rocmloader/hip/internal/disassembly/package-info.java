/** Turns a function's machine code into text, whatever its bytes are. */
package dev.rocmloader.hip.internal.disassembly;

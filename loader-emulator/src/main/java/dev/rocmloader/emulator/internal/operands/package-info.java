/** Reading and writing operands, with their types and modifiers. */
package dev.rocmloader.emulator.internal.operands;

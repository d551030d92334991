/** From machine code to a mnemonic, operands and modifiers. */
package dev.rocmloader.emulator.internal.decode;

/** What a platform's compiler and linker must do, and what those of both share. */
package dev.rocmloader.hip.internal.toolchain;

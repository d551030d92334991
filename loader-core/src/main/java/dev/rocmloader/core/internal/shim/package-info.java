/** The native shim from Java: the namespace's libraries, and callbacks. */
package dev.rocmloader.core.internal.shim;

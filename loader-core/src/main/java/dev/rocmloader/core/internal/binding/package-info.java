/**
 * Implements interfaces whose methods are C functions. Start at {@link
 * dev.rocmloader.core.internal.binding.Binder}.
 */
package dev.rocmloader.core.internal.binding;

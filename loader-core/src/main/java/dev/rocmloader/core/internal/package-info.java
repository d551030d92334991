/** Shared between rocm-loader's modules. Not API: any release may change it. */
@NullMarked
package dev.rocmloader.core.internal;

import org.jspecify.annotations.NullMarked;

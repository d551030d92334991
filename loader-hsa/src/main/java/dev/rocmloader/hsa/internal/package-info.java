/** Shared between rocm-loader's modules. Not API: any release may change it. */
@NullMarked
package dev.rocmloader.hsa.internal;

import org.jspecify.annotations.NullMarked;

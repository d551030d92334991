/** Shared between rocm-loader's modules. Not API: any release may change it. */
package dev.rocmloader.hsa.internal;

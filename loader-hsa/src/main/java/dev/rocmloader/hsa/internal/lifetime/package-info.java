/** How far the queues have come, and freeing what they no longer use. */
package dev.rocmloader.hsa.internal.lifetime;

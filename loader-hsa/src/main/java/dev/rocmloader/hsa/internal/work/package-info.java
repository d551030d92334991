/** Memory, signals, code and queues, with their checks. Not API: any release may change it. */
package dev.rocmloader.hsa.internal.work;

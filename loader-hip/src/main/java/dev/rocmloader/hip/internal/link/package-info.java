/** What linking needs on either platform: the inputs' code, and who defines which symbol. */
package dev.rocmloader.hip.internal.link;

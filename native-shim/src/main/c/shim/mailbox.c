// Carries stream callbacks to a Java thread. The runtime's threads thus never enter the JVM: no
// upcall stub pins a class loader, and a callback during shutdown meets no dying VM.
#include <stdbool.h>
#include <stdlib.h>

#include "monitor.h"
#include "shim.h"

struct mailbox {
  mutex lock;
  condition delivered, answered;
  struct letter *first, *last;
};

struct letter {
  struct mailbox *mailbox;
  struct letter *next;
  int status;
  bool sender_waits, answered;
};

struct mailbox *rocm_loader_new_mailbox(void) {
  return calloc(1, sizeof(struct mailbox));
}

struct letter *rocm_loader_new_letter(struct mailbox *mailbox, int wait_for_answer) {
  struct letter *letter = malloc(sizeof *letter);
  if (letter) *letter = (struct letter){.mailbox = mailbox, .sender_waits = wait_for_answer};
  return letter;
}

void rocm_loader_deliver(void *stream, int status, struct letter *letter) {
  (void)stream;
  struct mailbox *mailbox = letter->mailbox;
  bool waits = letter->sender_waits;
  letter->status = status;
  acquire(&mailbox->lock);
  *(mailbox->first ? &mailbox->last->next : &mailbox->first) = letter;
  mailbox->last = letter;
  wake_all(&mailbox->delivered);
  while (waits && !letter->answered) await(&mailbox->answered, &mailbox->lock, -1);
  release(&mailbox->lock);
  if (waits) free(letter);
}

struct letter *rocm_loader_receive(struct mailbox *mailbox, int timeout_ms, int *status) {
  acquire(&mailbox->lock);
  while (!mailbox->first && await(&mailbox->delivered, &mailbox->lock, timeout_ms)) continue;
  struct letter *letter = mailbox->first;
  if (letter) {
    mailbox->first = letter->next;
    *status = letter->status;
  }
  release(&mailbox->lock);
  return letter;
}

void rocm_loader_answer(struct letter *letter) {
  if (!letter->sender_waits) {
    free(letter);
    return;
  }
  struct mailbox *mailbox = letter->mailbox;
  acquire(&mailbox->lock);
  letter->answered = true;
  wake_all(&mailbox->answered);
  release(&mailbox->lock);
}

void rocm_loader_discard(void *mailbox_or_letter) { free(mailbox_or_letter); }

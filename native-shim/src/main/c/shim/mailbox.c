// Carries stream callbacks to a Java thread. The runtime's threads thus never enter the JVM: no
// upcall stub pins a class loader, and a callback during shutdown meets no dying VM.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "shim.h"

struct mailbox {
  pthread_mutex_t lock;
  pthread_cond_t delivered, answered;
  struct letter *first, *last;
};

struct letter {
  struct mailbox *mailbox;
  struct letter *next;
  int status;
  bool sender_waits, answered;
};

struct mailbox *rocm_loader_new_mailbox(void) {
  struct mailbox *mailbox = malloc(sizeof *mailbox);
  if (mailbox) {
    *mailbox = (struct mailbox){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .delivered = PTHREAD_COND_INITIALIZER,
                                .answered = PTHREAD_COND_INITIALIZER};
  }
  return mailbox;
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
  pthread_mutex_lock(&mailbox->lock);
  *(mailbox->first ? &mailbox->last->next : &mailbox->first) = letter;
  mailbox->last = letter;
  pthread_cond_signal(&mailbox->delivered);
  while (waits && !letter->answered) pthread_cond_wait(&mailbox->answered, &mailbox->lock);
  pthread_mutex_unlock(&mailbox->lock);
  if (waits) free(letter);
}

struct letter *rocm_loader_receive(struct mailbox *mailbox, int timeout_ms, int *status) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  int64_t nanoseconds = deadline.tv_nsec + timeout_ms * INT64_C(1000000);
  deadline.tv_sec += nanoseconds / 1000000000;
  deadline.tv_nsec = (long)(nanoseconds % 1000000000);

  pthread_mutex_lock(&mailbox->lock);
  int late = 0;
  while (!mailbox->first && !late) {
    late = pthread_cond_timedwait(&mailbox->delivered, &mailbox->lock, &deadline);
  }
  struct letter *letter = mailbox->first;
  if (letter) {
    mailbox->first = letter->next;
    *status = letter->status;
  }
  pthread_mutex_unlock(&mailbox->lock);
  return letter;
}

void rocm_loader_answer(struct letter *letter) {
  if (!letter->sender_waits) {
    free(letter);
    return;
  }
  struct mailbox *mailbox = letter->mailbox;
  pthread_mutex_lock(&mailbox->lock);
  letter->answered = true;
  pthread_cond_broadcast(&mailbox->answered);
  pthread_mutex_unlock(&mailbox->lock);
}

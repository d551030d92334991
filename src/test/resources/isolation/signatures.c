// Functions that between them use every way to pass an argument or a result, and symbols that are
// not functions. Each function reads the ctype tables, so it crashes without its guard.
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>

struct pair {
  long whole;
  double part;
};

struct block {
  long words[40];
};

int variable = 11;
const int constant = 12;
__thread int per_thread = 13;

static long one(void) {
  volatile int letter = 'a';
  return isalpha(letter) != 0;
}

// Ten of each, so that both kinds of register overflow to the stack.
double weigh(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,
             double k, double l, double m, double n, double o, double p, double q, double r,
             double s, double t) {
  long wholes[] = {a, b, c, d, e, f, g, h, i, j};
  double parts[] = {k, l, m, n, o, p, q, r, s, t};
  double sum = 0;
  for (int at = 0; at < 10; at++) sum += (at + 1) * (double)wholes[at] + (at + 11) * parts[at];
  errno = EDOM;
  return sum * (double)one();
}

struct pair doubled(struct pair pair) {
  return (struct pair){pair.whole * 2 * one(), pair.part * 2};
}

struct block reversed(struct block block) {
  struct block result;
  for (int i = 0; i < 40; i++) result.words[i] = block.words[39 - i] * one();
  return result;
}

double add_up(int count, ...) {
  va_list rest;
  va_start(rest, count);
  double sum = 0;
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misread when one run has several files
  while (count--) sum += va_arg(rest, double);
  va_end(rest);
  return sum * (double)one();
}

long double halved(long double value) { return value / 2 * one(); }

#ifdef __GLIBC__
__attribute__((used)) static long (*choose(void))(void) { return one; }
long indirect(void) __attribute__((ifunc("choose")));
#endif

// number_0 to number_9999, which return their numbers: more than two blocks of guards.
#ifdef __x86_64__
#define RETURN_NUMBER "mov $\\@, %eax\n ret\n"
#else
#define RETURN_NUMBER "mov x0, \\@\n ret\n"
#endif
__asm__(
    ".pushsection .text\n .balign 4\n .macro numbered\n"
    ".globl number_\\@\n .type number_\\@, %function\n number_\\@:\n" RETURN_NUMBER
    ".endm\n .rept 10000\n numbered\n .endr\n .popsection");

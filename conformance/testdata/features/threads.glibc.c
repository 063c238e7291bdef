/* Thread-local data, and a counter that threads share. */
#include <pthread.h>

_Thread_local int own = 5, zeroed[1000];
static _Thread_local long long hidden = 7;
static int shared;

static void *work(void *number) {
  for (int i = 0; i < 20000; i++) {
    own += (long)number, zeroed[i % 1000]++, hidden += __atomic_fetch_add(&shared, 1, __ATOMIC_RELAXED) >= 0;
  }
  return (void *)(long)(own == 5 + 20000 * (long)number && zeroed[999] == 20 && hidden == 20007);
}

int main(void) {
  pthread_t threads[3];
  for (long i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, (void *)i);
  for (int i = 0; i < 3; i++) {
    void *right;
    pthread_join(threads[i], &right);
    if (!right) return 1;
  }
  return shared != 60000 || own != 5;
}

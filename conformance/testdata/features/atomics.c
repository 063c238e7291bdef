/* Every atomic operation at every width, beside bytes that must not change. */
void abort(void);

#define EXPECT(condition) if (!(condition)) abort()
#define TEST(type)                                                                       \
  {                                                                                      \
    static type cells[3] __attribute__((aligned(8))) = {1, -6, 2};                       \
    type *p = &cells[1], expected = 0;                                                   \
    EXPECT(__atomic_fetch_add(p, 2, __ATOMIC_SEQ_CST) == (type)-6);                      \
    EXPECT(__atomic_fetch_sub(p, 1, __ATOMIC_ACQUIRE) == (type)-4);                      \
    EXPECT(__atomic_fetch_and(p, 0x7e, __ATOMIC_RELEASE) == (type)-5);                   \
    EXPECT(__atomic_fetch_or(p, 1, __ATOMIC_RELAXED) == 0x7a);                           \
    EXPECT(__atomic_fetch_xor(p, 0x70, __ATOMIC_ACQ_REL) == 0x7b);                       \
    EXPECT(__atomic_fetch_nand(p, 3, __ATOMIC_SEQ_CST) == 0x0b);                         \
    EXPECT(!__atomic_compare_exchange_n(p, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
    EXPECT(expected == (type)-4);                                                        \
    EXPECT(__atomic_compare_exchange_n(p, &expected, -9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
    EXPECT(__atomic_fetch_max(p, 5, __ATOMIC_SEQ_CST) == (type)-9);                      \
    EXPECT(__atomic_exchange_n(p, 7, __ATOMIC_SEQ_CST) == ((type)-9 > 0 ? (type)-9 : 5)); \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                             \
    __atomic_store_n(p, __atomic_load_n(p, __ATOMIC_ACQUIRE) + 1, __ATOMIC_RELEASE);     \
    EXPECT(cells[0] == 1 && cells[1] == 8 && cells[2] == 2);                             \
  }

int main(void) {
  TEST(signed char) TEST(unsigned char) TEST(short) TEST(unsigned short)
  TEST(int) TEST(unsigned) TEST(long)
  return 0;
}


#define TRAP __asm__ volatile("illegal")

f32 f32_sqrt(f32) __asm__("sqrtf") __attribute__((const));
f64 f64_sqrt(f64) __asm__("sqrt") __attribute__((const));
u64 umul_to_64(u32, u32) __asm__("__umulsidi3") __attribute__((const));
u64 smul_to_64(s32, s32) __asm__("__mulsidi3") __attribute__((const));

INLINE u16 bswap16(u16 x) { return (u32)x << 8 | x >> 8; }
INLINE u32 bswap32(u32 x) {
  __asm__("ror.w #8,%0\n\tswap %0\n\tror.w #8,%0" : "+d"(x) : : "cc");
  return x;
}

INLINE u32 mulu(u16 a, u16 b) {
  u32 product;
  __asm__("mulu.w %2,%0" : "=d"(product) : "%0"(a), "dmi"(b) : "cc");
  return product;
}
INLINE u32 muls(u16 a, u16 b) {
  u32 product;
  __asm__("muls.w %2,%0" : "=d"(product) : "%0"(a), "dmi"(b) : "cc");
  return product;
}
/* Only the low word of the result is of use. */
INLINE u32 swapped(u32 x) {
  __asm__("swap %0" : "+d"(x) : : "cc");
  return x;
}
INLINE u32 mul_32_by_16(u32 a, u16 b) { return mulu(a, b) + (mulu(swapped(a), b) << 16); }
INLINE u32 mul_32_by_32(u32 a, u32 b) {
  u16 high = __builtin_constant_p(b) ? b >> 16 : swapped(b);
  return mulu(a, b) + ((mulu(swapped(a), b) + mulu(a, high)) << 16);
}

/* These give the remainder in the high word and the quotient, which must fit, in the low one.
   They are volatile so that gcc cannot move them above the test for a zero divisor. */
INLINE u32 divu(u32 a, u16 b) {
  __asm__ volatile("divu.w %1,%0" : "+d"(a) : "dmi"(b) : "cc");
  return a;
}
INLINE u32 divs(s32 a, s16 b) {
  __asm__ volatile("divs.w %1,%0" : "+d"(a) : "dmi"(b) : "cc");
  return a;
}
INLINE u32 udiv_16_by_16(u32 a, u16 b) { return (u16)divu(a, b); }
INLINE u32 urem_16_by_16(u32 a, u16 b) { return divu(a, b) >> 16; }
INLINE s32 sdiv_16_by_16(s32 a, s16 b) { return (s16)divs(a, b); }
INLINE s32 srem_16_by_16(s32 a, s16 b) { return (s32)divs(a, b) >> 16; }

/* Long division in two digits of 16 bits, unless the first would be zero. */
INLINE u32 udiv_32_by_16(u32 a, u16 b) {
  if (__builtin_expect((u16)swapped(a) < b, 1)) return (u16)divu(a, b);
  u32 first = divu(a >> 16, b);
  return first << 16 | (u16)divu((first & 0xffff0000) | (u16)a, b);
}
INLINE u32 urem_32_by_16(u32 a, u16 b) {
  if (__builtin_expect((u16)swapped(a) >= b, 0)) a = (divu(a >> 16, b) & 0xffff0000) | (u16)a;
  return divu(a, b) >> 16;
}

/* DIVS leaves the dividend alone when the quotient does not fit. */
INLINE u8 divs_overflows(s32 *a, s16 b) {
  u8 overflowed;
  __asm__ volatile("divs.w %2,%0\n\tsvs %1" : "+d"(*a), "=d"(overflowed) : "dmi"(b) : "cc");
  return overflowed;
}
INLINE s32 sdiv_32_by_16(s32 a, s16 b) { return __builtin_expect(divs_overflows(&a, b), 0) ? a / b : (s16)a; }
INLINE s32 srem_32_by_16(s32 a, s16 b) { return __builtin_expect(divs_overflows(&a, b), 0) ? a % b : a >> 16; }

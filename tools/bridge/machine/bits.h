
/* Rust's compiler_builtins has these. */
#define FROM_LIBRARY(name, arguments) \
  f32 f32_##name(arguments(f32)) __asm__(#name "f") __attribute__((const)); \
  f64 f64_##name(arguments(f64)) __asm__(#name) __attribute__((const));
#define ONE(type) type
#define TWO(type) type, type
#define THREE(type) type, type, type
FROM_LIBRARY(floor, ONE)
FROM_LIBRARY(ceil, ONE)
FROM_LIBRARY(trunc, ONE)
FROM_LIBRARY(round, ONE)
FROM_LIBRARY(rint, ONE)
FROM_LIBRARY(fmod, TWO)
FROM_LIBRARY(fma, THREE)
#define f32_fabs __builtin_fabsf
#define f64_fabs __builtin_fabs

/* The one bit of llvm.is.fpclass's mask that a number has. */
#define FLOAT_CLASS(n, INFINITY) \
  SHARED u32 f##n##_class(f##n x) { \
    u##n bits = f##n##_to_bits(x), size = bits << 1 >> 1, least_normal = INFINITY & -INFINITY; \
    if (size > INFINITY) return size & least_normal >> 1 ? 2 : 1; \
    u32 rank = (size != 0) + (size >= least_normal) + (size == INFINITY); \
    return bits != size ? 32 >> rank : 64 << rank; \
  }
FLOAT_CLASS(32, 0x7f800000u)
FLOAT_CLASS(64, 0x7ff0000000000000ull)

/* Not gcc's builtins: those call routines that would be made of these very operations. */
SHARED u32 ctpop32(u32 x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f;
  x += x >> 16;
  return (x + (x >> 8)) & 63;
}
SHARED u32 ctlz32(u32 x) {
  u32 zeros = 32;
  if (x >= 0x10000) x >>= 16, zeros = 16;
  u16 rest = x;
  if (rest >= 0x100) rest >>= 8, zeros -= 8;
  if (rest >= 0x10) rest >>= 4, zeros -= 4;
  return zeros - (u8)"\0\1\2\2\3\3\3\3\4\4\4\4\4\4\4\4"[rest];
}
SHARED u32 cttz32(u32 x) { return x ? 31 - ctlz32(x & -x) : 32; }
SHARED u32 bitreverse32(u32 x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
INLINE u32 ctpop64(u64 x) { return ctpop32(x >> 32) + ctpop32(x); }
INLINE u32 ctlz64(u64 x) { return x >> 32 ? ctlz32(x >> 32) : 32 + ctlz32(x); }
INLINE u32 cttz64(u64 x) { return (u32)x ? cttz32(x) : 32 + cttz32(x >> 32); }
INLINE u64 bswap64(u64 x) { return (u64)bswap32(x) << 32 | bswap32(x >> 32); }
INLINE u64 bitreverse64(u64 x) { return (u64)bitreverse32(x) << 32 | bitreverse32(x >> 32); }

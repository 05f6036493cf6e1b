
/* The opcode that the manual promises will stay undefined. */
#define TRAP __asm__ volatile(".word 0xfffd")

INLINE f32 f32_sqrt(f32 x) { return __builtin_sqrtf(x); }
INLINE f64 f64_sqrt(f64 x) { return __builtin_sqrt(x); }
INLINE u64 umul_to_64(u32 a, u32 b) { return (u64)a * b; }
INLINE u16 bswap16(u16 x) { return __builtin_bswap16(x); }
INLINE u32 bswap32(u32 x) { return __builtin_bswap32(x); }

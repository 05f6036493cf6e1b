
/* Integers of 128 and 256 bits, least significant limb first. */
#define EACH(n) for (int i = 0; i < n / 32; i++)
#define LAST(n) (n / 32 - 1)
#define LIMBWISE(n, name, limb) \
  SHARED u##n name##n(u##n a, u##n b) { EACH(n) a.w[i] = limb; return a; }
#define REVERSED(n, name) \
  SHARED u##n name##n(u##n a) { u##n r; EACH(n) r.w[i] = name##32(a.w[LAST(n) - i]); return r; }

/* Folds all but the top 64 bits into the lowest one kept, so that there is a single rounding. */
#define TO_FLOAT(n, type) \
  SHARED type type##_from##n(u##n x, int is_signed) { \
    int is_negative = is_signed && is_negative##n(x); \
    x = negate_if##n(x, is_negative); \
    int excess = n - 64 - (int)ctlz##n(x); \
    if (excess < 0) excess = 0; \
    type result = low##n(lshr##n(x, excess)) | ((int)cttz##n(x) < excess); \
    while (excess--) result += result; \
    return is_negative ? -result : result; \
  }

#define WIDE(n) \
  typedef struct { u32 w[n / 32]; } u##n; \
  INLINE u64 low##n(u##n x) { return (u64)x.w[1] << 32 | x.w[0]; } \
  INLINE int is_negative##n(u##n x) { return x.w[LAST(n)] >> 31; } \
  INLINE u##n from_u64_##n(u64 x) { return (u##n){{x, x >> 32}}; } \
  SHARED u##n from_s64_##n(s64 x) { \
    u##n r = from_u64_##n(x); \
    if (x < 0) for (int i = 2; i < n / 32; i++) r.w[i] = ~0u; \
    return r; \
  } \
  LIMBWISE(n, and, a.w[i] & b.w[i]) \
  LIMBWISE(n, or, a.w[i] | b.w[i]) \
  LIMBWISE(n, xor, a.w[i] ^ b.w[i]) \
  REVERSED(n, bswap) \
  REVERSED(n, bitreverse) \
  SHARED u##n add##n(u##n a, u##n b) { \
    u64 sum = 0; \
    EACH(n) a.w[i] = sum = (sum >> 32) + a.w[i] + b.w[i]; \
    return a; \
  } \
  SHARED u##n sub##n(u##n a, u##n b) { \
    u64 sum = 1ull << 32; \
    EACH(n) a.w[i] = sum = (sum >> 32) + a.w[i] + ~b.w[i]; \
    return a; \
  } \
  SHARED u##n mul##n(u##n a, u##n b) { \
    u##n r = {}; \
    EACH(n) { \
      u64 sum = 0; \
      for (int j = 0; a.w[i] && i + j < n / 32; j++) \
        r.w[i + j] = sum = (sum >> 32) + r.w[i + j] + (b.w[j] ? umul_to_64(a.w[i], b.w[j]) : 0); \
    } \
    return r; \
  } \
  SHARED int ucmp##n(u##n a, u##n b) { \
    for (int i = LAST(n); i >= 0; i--) if (a.w[i] != b.w[i]) return a.w[i] < b.w[i] ? -1 : 1; \
    return 0; \
  } \
  SHARED int scmp##n(u##n a, u##n b) { \
    int order = is_negative##n(b) - is_negative##n(a); \
    return order ? order : ucmp##n(a, b); \
  } \
  SHARED u##n shl##n(u##n x, u32 count) { \
    u##n r = {}; \
    u32 carry = 0, bits = count % 32; \
    for (u32 from = 0, to = count / 32; to < n / 32; from++, to++) \
      r.w[to] = x.w[from] << bits | carry, carry = bits ? x.w[from] >> (32 - bits) : 0; \
    return r; \
  } \
  SHARED u##n lshr##n(u##n x, u32 count) { \
    u##n r = {}; \
    u32 carry = 0, bits = count % 32; \
    for (int from = LAST(n), to = from - count / 32; to >= 0; from--, to--) \
      r.w[to] = x.w[from] >> bits | carry, carry = bits ? x.w[from] << (32 - bits) : 0; \
    return r; \
  } \
  SHARED u##n ashr##n(u##n x, u32 count) { \
    u##n sign = from_s64_##n(-is_negative##n(x)); \
    return xor##n(lshr##n(xor##n(x, sign), count), sign); \
  } \
  SHARED u32 ctpop##n(u##n x) { u32 ones = 0; EACH(n) ones += ctpop32(x.w[i]); return ones; } \
  SHARED u32 ctlz##n(u##n x) { EACH(n) if (x.w[LAST(n) - i]) return 32 * i + ctlz32(x.w[LAST(n) - i]); return n; } \
  SHARED u32 cttz##n(u##n x) { EACH(n) if (x.w[i]) return 32 * i + cttz32(x.w[i]); return n; } \
  SHARED u##n negate_if##n(u##n x, int negate) { return negate ? sub##n((u##n){}, x) : x; } \
  /* Leaves the remainder in *rest. */ \
  SHARED u##n divide##n(u##n *rest, u##n divisor) { \
    u##n quotient = {}; \
    int bit = ctlz##n(divisor) - ctlz##n(*rest); \
    if (bit > 0) divisor = shl##n(divisor, bit); \
    for (; bit >= 0; bit--, divisor = lshr##n(divisor, 1)) \
      if (ucmp##n(*rest, divisor) >= 0) *rest = sub##n(*rest, divisor), quotient.w[bit / 32] |= 1u << bit % 32; \
    return quotient; \
  } \
  SHARED u##n magnitude##n(u##n x) { return negate_if##n(x, is_negative##n(x)); } \
  SHARED u##n udiv##n(u##n a, u##n b) { return divide##n(&a, b); } \
  SHARED u##n urem##n(u##n a, u##n b) { divide##n(&a, b); return a; } \
  SHARED u##n sdiv##n(u##n a, u##n b) { \
    return negate_if##n(udiv##n(magnitude##n(a), magnitude##n(b)), is_negative##n(a) != is_negative##n(b)); \
  } \
  SHARED u##n srem##n(u##n a, u##n b) { \
    return negate_if##n(urem##n(magnitude##n(a), magnitude##n(b)), is_negative##n(a)); \
  } \
  TO_FLOAT(n, f32) \
  TO_FLOAT(n, f64) \
  SHARED u##n from_f64_##n(f64 x) { \
    u64 bits = f64_to_bits(x), mantissa = (bits << 12 >> 12) | 1ull << 52; \
    int exponent = (int)(bits >> 52 & 0x7ff) - 1075; \
    u##n size = from_u64_##n(exponent < -52 ? 0 : exponent < 0 ? mantissa >> -exponent : mantissa); \
    return negate_if##n(exponent > 0 ? shl##n(size, exponent % n) : size, bits >> 63); \
  }
WIDE(128)
WIDE(256)

INLINE u128 narrow256(u256 x) { return (u128){{x.w[0], x.w[1], x.w[2], x.w[3]}}; }
INLINE u256 widen_u128(u128 x) { return (u256){{x.w[0], x.w[1], x.w[2], x.w[3]}}; }
SHARED u256 widen_s128(u128 x) { return ashr256(shl256(widen_u128(x), 128), 128); }


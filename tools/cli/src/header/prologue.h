/* ==== Types that depend on the machine ==== */

/* Put this before a declaration to align it. */
#define TINPAN_ALIGNED(bytes) __attribute__((aligned(bytes)))

/* What the mixer puts out for one speaker. */
#if TINPAN_SAMPLE_BITS == 8
typedef int8_t tinpan_sample;
#else
typedef int16_t tinpan_sample;
#endif

/* 0xAARRGGBB. */
typedef uint32_t tinpan_color;

#if TINPAN_FLOAT
typedef float tinpan_real;
/* A constant as a tinpan_real. */
#define TINPAN_REAL(number) ((float)(number))
/* A point in a mesh's cube: x, y and z from 0 to 1, and w at 1. */
typedef struct TINPAN_ALIGNED(16) { float x, y, z, w; } tinpan_position;
/* A unit direction, with w at 0. */
typedef struct TINPAN_ALIGNED(16) { float x, y, z, w; } tinpan_normal;
/* A vertex on the screen: pixels from the top left corner, 1 / distance, and TINPAN_CLIP_*. */
typedef struct TINPAN_ALIGNED(16) { float x, y, inverse_w; uint16_t clip; } tinpan_projected;
#else
typedef int32_t tinpan_real;
/* A constant as a tinpan_real. */
#define TINPAN_REAL(number) ((int32_t)((number) * 65536.0 + ((number) < 0 ? -0.5 : 0.5)))
/* A point in a mesh's cube: x, y and z from 0 to 32767, never negative, and a 0. */
typedef struct TINPAN_ALIGNED(4) { int16_t x, y, z, zero; } tinpan_position;
/* A unit direction, in 127ths. */
typedef struct TINPAN_ALIGNED(4) { int8_t x, y, z, spare; } tinpan_normal;
/* A vertex on the screen: 16ths of a pixel from the top left corner, the distance past the near
 * plane in a unit that the projection chooses, and TINPAN_CLIP_*. */
typedef struct TINPAN_ALIGNED(4) { int16_t x, y; uint16_t depth, clip; } tinpan_projected;
#endif

/* A point or a direction. */
typedef struct { tinpan_real x, y, z; } tinpan_vector;
/* Each row gives one part of the result: its factors for x, y and z, then its offset. */
typedef struct { tinpan_real rows[3][4]; } tinpan_matrix;

/* Initialises a tinpan_effect: once, as recorded, in the centre, at priority 128. */
#define TINPAN_EFFECT_DEFAULT { TINPAN_FULL, 0, TINPAN_UNCHANGED, 128, 0 }
/* The bytes of buffer for a stream that holds so many frames of 8 or 16 bits. */
#define TINPAN_STREAM_BYTES(frames, bits) (((frames) + TINPAN_STREAM_GUARD + 3) / 4 * ((bits) / 2))

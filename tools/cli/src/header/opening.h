/* Tinpan: music, effects and graphics kernels. MIT or Apache-2.0.
 *
 * `tinpan lib` made this file together with libtinpan.a, and it fits no other build of that.
 *
 * - The caller supplies all memory. A pointer must lead to as much of it as the call describes,
 *   and an output overlaps no input unless the call allows it. Null is an error unless the call
 *   allows it.
 * - Objects with an `opaque` field are ready once their init or load call has succeeded.
 * - No call may interrupt another on the same tinpan_audio. A program that mixes in an interrupt or
 *   a thread holds that off during its other calls.
 */
#ifndef TINPAN_H
#define TINPAN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

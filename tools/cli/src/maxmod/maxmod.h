/* Maxmod's interface on the Game Boy Advance, played by Tinpan. It has the names of both devkitPro's
   and BlocksDS's versions. Link with libmm.a, and make the soundbank with `tinpan mmutil`.

   It uses timer 0, DMA 1 and 2, both Direct Sound channels, and the registers of FIQ mode. Any call
   may be made from an interrupt or an event handler. One that interrupts another takes effect as that
   one returns. A call with a number that the soundbank lacks, or with a stale handle, does nothing. */
#ifndef TINPAN_MAXMOD_H
#define TINPAN_MAXMOD_H

#include "mm_types.h"

/* The bytes of mixing_memory, and of wave_memory, for each mm_mixmode. */
typedef int mm_mixlen_enum;
#define MM_MIXLEN_8KHZ 544
#define MM_MIXLEN_10KHZ 704
#define MM_MIXLEN_13KHZ 896
#define MM_MIXLEN_16KHZ 1056
#define MM_MIXLEN_18KHZ 1216
#define MM_MIXLEN_21KHZ 1408
#define MM_MIXLEN_27KHZ 1792
#define MM_MIXLEN_31KHZ 2112

/* Games size the three arrays of channels by these. */
#define MM_SIZEOF_MODCH 40
#define MM_SIZEOF_ACTCH 28
#define MM_SIZEOF_MIXCH 24

#ifdef __cplusplus
extern "C" {
#endif

/* Starting and ending. Each is false, with nothing changed, if it has interrupted another call. */

/* Starts in MM_MIX_16KHZ, with so many channels, of which 32 can be used. False if the soundbank is
   not from `tinpan mmutil`. */
bool mmInitDefault(const void *soundbank, mm_word channels);
/* Likewise, in any mode. Both reset the volumes, tempo and pitch, and keep the handlers. */
bool mmInit(const mm_gba_system *system);
/* Stops all sound but the Game Boy channels', and gives back the hardware and the memory. */
bool mmEnd(void);
mm_word mmGetModuleCount(void);
/* The number of effects in the soundbank. */
mm_word mmGetSampleCount(void);

/* In every video frame. */

/* Turns to the next frame's sound. Call it first in the vertical blank's handler, or make it that. */
void mmVBlank(void);
/* Mixes the next frame's sound. A second call in a frame does nothing, and a frame with none is silent. */
void mmFrame(void);
/* Gives mmVBlank a function to call when it is done, or none. */
void mmSetVBlankHandler(mm_voidfunc handler);
mm_voidfunc mmGetVBlankHandler(void);
/* Gives mmFrame a function to tell of the songs' events once it has mixed, or none. */
void mmSetEventHandler(mm_callback handler);
mm_callback mmGetEventHandler(void);

/* The module. */

/* Plays the module with a MOD_ number, in place of any other. */
void mmStart(mm_word id, mm_pmode mode);
void mmPause(void);
void mmResume(void);
void mmStop(void);
/* 1 if it plays and is not paused, and otherwise 0. */
int mmActive(void);
/* How far it has been mixed: the entry of the order list, the row of that, and the tick of that. */
mm_word mmGetPosition(void);
mm_word mmGetPositionRow(void);
mm_word mmGetPositionTick(void);
/* Both jump to the start of an entry of the order list. */
void mmSetPosition(mm_word position);
void mmPosition(mm_word position);
/* Jumps to a row. That takes as long as sequencing the rows before it, up to a few video frames. */
void mmSetPositionEx(mm_word position, mm_word row);
/* From 0 to 1024. It holds for later modules too, as do the next two. */
void mmSetModuleVolume(mm_word volume);
/* From 512, which is half, to 2048. */
void mmSetModuleTempo(mm_word tempo);
/* From 512, which is an octave down, to 2048. It changes a jingle's pitch too. */
void mmSetModulePitch(mm_word pitch);
/* Plays a file from `tinpan mmutil -m` on a layer. It is word aligned, and stays where it is. */
void mmPlayMAS(uintptr_t file, mm_word mode, mm_word layer);
/* The same, given the file's address plus 8. */
void mmPlayModule(uintptr_t file_plus_8, mm_word mode, mm_word layer);

/* The jingle: a second song, which plays over the module. */

void mmJingleStart(mm_word id, mm_pmode mode);
/* The same with MM_PLAY_ONCE. */
void mmJingle(mm_word id);
void mmJinglePause(void);
void mmJingleResume(void);
void mmJingleStop(void);
/* Both give 1 if it plays and is not paused, and otherwise 0. */
int mmJingleActive(void);
int mmActiveSub(void);
/* From 0 to 1024. */
void mmSetJingleVolume(mm_word volume);

/* Effects. Up to 16 play at once, and one whose file has a loop plays until it is cancelled. */

/* Plays the effect with an SFX_ number as recorded, at full volume, in the centre. With every channel
   sounding it takes the place of a released effect, or if there is none gives MM_SFXHAND_INVALID. */
mm_sfxhand mmEffect(mm_word id);
mm_sfxhand mmEffectEx(const mm_sound_effect *effect);
mm_bool mmEffectActive(mm_sfxhand handle);
/* These three take the same numbers as mm_sound_effect. */
void mmEffectVolume(mm_sfxhand handle, mm_word volume);
void mmEffectPanning(mm_sfxhand handle, mm_byte panning);
void mmEffectRate(mm_sfxhand handle, mm_word rate);
/* Multiplies its rate by factor / 1024. */
void mmEffectScaleRate(mm_sfxhand handle, mm_word factor);
/* Stops it. Gives 1 if it was active, and otherwise 0. */
mm_word mmEffectCancel(mm_sfxhand handle);
/* Gives up the handle. It plays on until another effect needs its channel. */
void mmEffectRelease(mm_sfxhand handle);
/* Stops all of them, released or not. */
void mmEffectCancelAll(void);
/* From 0 to 1024. It scales the volumes that effects are given from now on. */
void mmSetEffectsVolume(mm_word volume);

#ifdef __cplusplus
}

/* devkitPro's version takes a void *, so C++ games cast their handler to that. */
extern "C++" {
template <typename T> inline void mmSetVBlankHandler(T *handler) {
    mmSetVBlankHandler(reinterpret_cast<mm_voidfunc>(handler));
}
}
#endif

#endif

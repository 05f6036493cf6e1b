/* The types and constants of Maxmod's interface on the Game Boy Advance, as Tinpan provides it. */
#ifndef TINPAN_MM_TYPES_H
#define TINPAN_MM_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef unsigned int mm_word;
typedef signed int mm_sword;
typedef uint16_t mm_hword;
typedef int16_t mm_shword;
typedef uint8_t mm_byte;
typedef int8_t mm_sbyte;
typedef bool mm_bool;
typedef void *mm_addr;
typedef void *mm_reg;

/* Names one playing of an effect, until that ends or is released. */
typedef uint16_t mm_sfxhand;
#define MM_SFXHAND_INVALID 0

/* Two songs can play at once: the module, and a jingle over it. */
typedef enum { MM_MAIN, MM_JINGLE } mm_layer_type;

typedef enum { MM_PLAY_LOOP, MM_PLAY_ONCE } mm_pmode;

typedef enum {
    MM_MIX_8KHZ,  /*  8123 Hz */
    MM_MIX_10KHZ, /* 10512 Hz */
    MM_MIX_13KHZ, /* 13379 Hz */
    MM_MIX_16KHZ, /* 15768 Hz */
    MM_MIX_18KHZ, /* 18157 Hz */
    MM_MIX_21KHZ, /* 21024 Hz */
    MM_MIX_27KHZ, /* 26758 Hz */
    MM_MIX_31KHZ  /* 31536 Hz */
} mm_mixmode;

typedef void (*mm_voidfunc)(void);

/* An event handler. It gets one of the messages below, and its result is not used. */
typedef mm_word (*mm_callback)(mm_word message, mm_word parameter);

/* A row has EFx (MOD, XM) or SFx (S3M, IT). The parameter is x + 16 * the layer. */
#define MMCB_SONGMESSAGE 0x2A
/* A song that was to play once is over. The parameter is its layer. */
#define MMCB_SONGFINISHED 0x2B
/* A song could not start, as the two layers would need over 32 voices. The parameter is its layer. */
#define MMCB_SONGERROR 0x2C

/* BlocksDS's version sends this on every tick. Tinpan passes over ticks that change nothing. */
#define MMCB_SONGTICK _Pragma("GCC warning \"MMCB_SONGTICK is never sent: poll mmGetPositionRow\"") 0x2D

/* Only the Nintendo DS plays these. */
typedef struct t_mmdssample mm_ds_sample;

/* For mmEffectEx. */
typedef struct t_mmsoundeffect {
    __extension__ union {
        mm_word id; /* An SFX_ number. */
        mm_ds_sample *sample;
    };
    mm_hword rate;     /* 1024 is as recorded, and 2048 an octave up. */
    mm_sfxhand handle; /* An effect for this one to replace, or 0. */
    mm_byte volume;    /* To 255. */
    mm_byte panning;   /* From 0, the left, through 128 to 255. */
} mm_sound_effect;

/* For mmInit, which keeps no pointer to it. */
typedef struct t_mmgbasystem {
    mm_mixmode mixing_mode;
    mm_word mod_channel_count; /* Not used: a module gets the voices that it needs. */
    mm_word mix_channel_count; /* Effects get those of them that no song is sounding. */
    mm_addr module_channels;   /* These three are not used. */
    mm_addr active_channels;
    mm_addr mixing_channels;
    /* Each of these two is word aligned, and has the MM_MIXLEN_ bytes of the mode. The output goes to
       the first if that is in IWRAM, and otherwise to the second. */
    mm_addr mixing_memory;
    mm_addr wave_memory;
    mm_addr soundbank;
} mm_gba_system;

#endif

/* Makes each of Maxmod's calls. It checks their results itself, and prints what the host is to hear. */
#include <maxmod.h>

#include "soundbank.h"

#define REGISTER(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define DISPSTAT REGISTER(0x004)
#define SOUND2CNT_L REGISTER(0x068)
#define SOUND2CNT_H REGISTER(0x06C)
#define SOUNDCNT_L REGISTER(0x080)
#define SOUNDCNT_H REGISTER(0x082)
#define SOUNDCNT_X REGISTER(0x084)
#define DMA1CNT_H REGISTER(0x0C6)
#define DMA3 ((volatile uint32_t *)0x040000D4)
#define TM0CNT_H REGISTER(0x102)
#define TM1CNT_L REGISTER(0x104)
#define TM1CNT_H REGISTER(0x106)
#define IE REGISTER(0x200)
#define IF REGISTER(0x202)
#define IME REGISTER(0x208)
#define BIOS_IF REGISTER(-0x00FF8008)
#define BIOS_HANDLER (*(void (*volatile *)(void))0x03007FFC)
enum { IRQ_VBLANK = 1, IRQ_TIMER1 = 16 };

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* The notes of the songs' two patterns, the jingle's, and the effect that loops. */
enum { LOW_HZ = 259, HIGH_HZ = 518, JINGLE_HZ = 389, HUM_HZ = 220 };

__asm__(".section .rodata\n"
        ".balign 4\nsoundbank: .incbin \"soundbank.bin\"\n"
        ".balign 4\njingle_file: .incbin \"jingle.mas\"\n"
        ".text");
extern const uint8_t soundbank[], jingle_file[];
extern uint32_t bss_end[];

/* The host writes an mm_mixmode here, to have only a tone played in that. */
volatile int32_t only_mode = -1;

static volatile uint32_t frame;
static void (*volatile on_timer)(void);

static void print(const char *text, const uint32_t *numbers, int count) {
    volatile char *line = (volatile char *)0x04FFF600;
    REGISTER(0xFFF780) = 0xC0DE;
    while (*text) *line++ = *text++;
    for (int index = 0; index < count; index++) {
        *line++ = ' ';
        for (int shift = 28; shift >= 0; shift -= 4) *line++ = "0123456789abcdef"[numbers[index] >> shift & 15];
    }
    *line = 0;
    REGISTER(0xFFF700) = 0x0103;
}

#define CHECK(condition) ((condition) ? (void)0 : print("wrong: " #condition, (uint32_t[]){__LINE__}, 1))

/* It has only the 160 bytes of IRQ mode's stack, below which lies the program's. */
__attribute__((target("arm"))) static void interrupt(void) {
    uint16_t causes = IF;
    IF = causes;
    BIOS_IF |= causes;
    if (causes & IRQ_VBLANK) {
        mmVBlank();
        frame++;
    }
    if (causes & IRQ_TIMER1) {
        TM1CNT_H = 0;
        on_timer();
    }
}

static void wait_for_vblank(void) {
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
}

static void play(int frames) {
    while (frames--) {
        wait_for_vblank();
        mmFrame();
    }
}

/* The host is to hear a tone with these peaks, of 128, at this pitch unless that is 0. */
#define HEAR(left, right, hertz) hear(__LINE__, left, right, hertz)
static void hear(uint32_t line, uint32_t left, uint32_t right, uint32_t hertz) {
    play(3);
    print("hear", (uint32_t[]){line, frame, left, right, hertz}, 5);
    play(5);
}

static uint32_t events[8], event_count;

static mm_word on_event(mm_word message, mm_word parameter) {
    events[event_count++ % COUNT(events)] = message << 8 | parameter;
    return 0;
}

#define CHECK_EVENTS(first, second) \
    (CHECK(event_count == 2 && events[0] == (first) && events[1] == (second)), event_count = 0)

/* Memory of exactly Maxmod's sizes, with a guard word after each part. */
enum { GUARD = 0x600DF00D, CHANNEL_BYTES = MM_SIZEOF_MODCH + MM_SIZEOF_ACTCH + MM_SIZEOF_MIXCH };
static uint32_t fast_memory[MM_MIXLEN_31KHZ / 4 + 1];
static uint32_t *guards[3];

static bool init(mm_mixmode mode, mm_word channels, bool is_fast) {
    static const int BYTES[] = {MM_MIXLEN_8KHZ,  MM_MIXLEN_10KHZ, MM_MIXLEN_13KHZ, MM_MIXLEN_16KHZ,
                                MM_MIXLEN_18KHZ, MM_MIXLEN_21KHZ, MM_MIXLEN_27KHZ, MM_MIXLEN_31KHZ};
    uint8_t *slow = (uint8_t *)0x02020000;
    mm_gba_system system;
    /* Padding is not always zeros. */
    *(volatile uint32_t *)(void *)&system = ~0u;
    __asm__ volatile("" ::: "memory");
    system.mixing_mode = mode;
    system.mod_channel_count = system.mix_channel_count = channels;
    system.module_channels = slow;
    system.active_channels = slow + channels * MM_SIZEOF_MODCH;
    system.mixing_channels = slow + channels * (MM_SIZEOF_MODCH + MM_SIZEOF_ACTCH);
    system.wave_memory = slow + 0x1000;
    system.mixing_memory = is_fast ? (void *)fast_memory : slow + 0x2000;
    system.soundbank = (mm_addr)soundbank;
    guards[0] = (void *)(slow + channels * CHANNEL_BYTES);
    guards[1] = (uint32_t *)system.wave_memory + BYTES[mode] / 4;
    guards[2] = (uint32_t *)system.mixing_memory + BYTES[mode] / 4;
    for (unsigned index = 0; index < COUNT(guards); index++) *guards[index] = GUARD;
    return mmInit(&system);
}

static void check_guards(void) {
    CHECK(*guards[0] == GUARD && *guards[1] == GUARD && *guards[2] == GUARD);
}

/* The host compares this song sample for sample. The vertical blank mixes it, while the program is
   nearly always inside another call or a copy by DMA 3. */
static void song_from_the_vertical_blank(void) {
    static uint32_t from[8], to[8];
    mm_sound_effect silent = {{SFX_HUM}, 1024, 0, 0, 128};
    uint32_t copies = 0;
    mmStart(MOD_8CH, MM_PLAY_LOOP);
    mmSetVBlankHandler(mmFrame);
    CHECK(mmGetVBlankHandler() == mmFrame);
    while (frame < 130) {
        CHECK(mmEffectCancel(mmEffectEx(&silent)));
        from[7] = ++copies;
        __asm__ volatile("" ::: "memory");
        DMA3[0] = (uintptr_t)from;
        DMA3[1] = (uintptr_t)to;
        DMA3[2] = 0x84000000 | COUNT(to);
        __asm__ volatile("nop\nnop" ::: "memory");
        CHECK(to[7] == copies);
    }
    mmSetVBlankHandler(0);
    mmStop();
}

static void module(void) {
    CHECK(!mmActive());
    mmStart(MOD_TONES, MM_PLAY_LOOP);
    CHECK(mmActive());
    /* At 125 BPM, 8 video frames are 6.7 ticks. */
    HEAR(75, 25, LOW_HZ);
    CHECK(mmGetPosition() == 0 && mmGetPositionRow() == 1 && mmGetPositionTick() == 0);
    play(2);
    CHECK(mmGetPositionTick() == 2);
    mmPause();
    HEAR(0, 0, 0);
    CHECK(!mmActive() && mmGetPositionRow() == 1);
    mmResume();
    HEAR(75, 25, LOW_HZ);
    mmSetModuleVolume(512);
    HEAR(38, 13, LOW_HZ);
    mmSetModulePitch(1536);
    HEAR(38, 13, LOW_HZ * 3 / 2);
    mmSetModulePitch(1024);

    mmSetPosition(1);
    CHECK(mmGetPosition() == 1);
    HEAR(38, 13, HIGH_HZ);
    mmPosition(0);
    HEAR(38, 13, LOW_HZ);
    mmSetPositionEx(1, 40);
    CHECK(mmGetPosition() == 1 && mmGetPositionRow() == 40);
    HEAR(38, 13, HIGH_HZ);
    CHECK(mmGetPositionRow() == 41);

    /* The volume and the tempo hold for the next module. */
    mmSetModuleTempo(2048);
    mmStart(MOD_TONES, MM_PLAY_LOOP);
    mmStart(MSL_NSONGS, MM_PLAY_LOOP);
    HEAR(38, 13, LOW_HZ);
    CHECK(mmGetPositionRow() == 2);
    mmSetModuleTempo(1024);
    mmSetModuleVolume(1024);

    /* A frame with no mmFrame is silent, and a second call in a frame does not hurry the song. */
    mmStart(MOD_TONES, MM_PLAY_LOOP);
    for (int count = 0; count < 8; count++) play(1), mmFrame();
    CHECK(mmGetPositionRow() == 1);
    wait_for_vblank(), wait_for_vblank(), wait_for_vblank();
    print("hear", (uint32_t[]){__LINE__, frame, 0, 0, 0}, 5);
    for (int count = 0; count < 5; count++) wait_for_vblank();
    HEAR(75, 25, LOW_HZ);

    /* Twenty channels, each at a 16th of full volume, and half on either side. */
    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    HEAR(62, 61, LOW_HZ);
    mmStop();
    CHECK(!mmActive());
    HEAR(0, 0, 0);
}

static mm_word start_tones_at_the_end(mm_word message, mm_word parameter) {
    if (message == MMCB_SONGFINISHED && parameter == MM_MAIN) mmStart(MOD_TONES, MM_PLAY_LOOP);
    return 0;
}

static void song_events(void) {
    mmSetEventHandler(on_event);
    CHECK(mmGetEventHandler() == on_event);
    mmStart(MOD_JINGLE, MM_PLAY_ONCE);
    play(40);
    CHECK(!mmActive());
    CHECK_EVENTS(MMCB_SONGMESSAGE << 8 | 3, MMCB_SONGFINISHED << 8 | MM_MAIN);
    mmJingle(MOD_JINGLE);
    CHECK(mmActiveSub() && !mmActive());
    play(40);
    CHECK(!mmActiveSub());
    CHECK_EVENTS(MMCB_SONGMESSAGE << 8 | 0x13, MMCB_SONGFINISHED << 8 | MM_JINGLE);

    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    mmJingle(MOD_WIDE);
    CHECK(!mmJingleActive() && event_count == 1 && events[0] == (MMCB_SONGERROR << 8 | MM_JINGLE));

    mmSetEventHandler(start_tones_at_the_end);
    mmStart(MOD_JINGLE, MM_PLAY_ONCE);
    play(40);
    HEAR(75, 25, LOW_HZ);
    mmSetEventHandler(0);
    mmStop();
}

static void jingle(void) {
    mmSetModuleVolume(0);
    mmJingleStart(MOD_JINGLE, MM_PLAY_LOOP);
    play(40);
    CHECK(mmJingleActive());
    HEAR(25, 75, JINGLE_HZ);
    mmSetJingleVolume(512);
    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    HEAR(13, 38, JINGLE_HZ);
    mmJinglePause();
    CHECK(!mmJingleActive() && mmActive());
    HEAR(0, 0, 0);
    mmJingleResume();
    mmPause();
    HEAR(13, 38, JINGLE_HZ);

    /* It does not turn the module down. */
    mmSetJingleVolume(0);
    mmSetModuleVolume(1024);
    mmStart(MOD_TONES, MM_PLAY_LOOP);
    mmJingleStart(MOD_JINGLE, MM_PLAY_LOOP);
    HEAR(75, 25, LOW_HZ);
    mmJingleStop();
    CHECK(!mmJingleActive() && mmActive());
    mmSetJingleVolume(1024);

    mmPlayMAS((uintptr_t)jingle_file, MM_PLAY_LOOP, MM_MAIN);
    HEAR(0, 100, JINGLE_HZ);
    mmStop();
    mmPlayModule((uintptr_t)jingle_file + 8, MM_PLAY_LOOP, MM_JINGLE);
    CHECK(mmJingleActive() && !mmActive());
    HEAR(0, 100, JINGLE_HZ);
    mmJingleStop();
    HEAR(0, 0, 0);
}

static void effects(void) {
    mm_sound_effect effect = {{SFX_HUM}, 2048, 0, 128, 255};
    mm_sfxhand once = mmEffect(SFX_JUMP), hum;
    CHECK(mmEffectActive(once) && mmEffect(MSL_NSAMPS) == MM_SFXHAND_INVALID);
    play(17);
    CHECK(!mmEffectActive(once) && !mmEffectCancel(once));

    /* Its file is three video frames long. */
    hum = mmEffect(SFX_HUM);
    mmEffectVolume(once, 0);
    HEAR(50, 50, HUM_HZ);
    mmEffectVolume(hum, 128);
    HEAR(25, 25, HUM_HZ);
    mmEffectPanning(hum, 64);
    HEAR(38, 13, HUM_HZ);
    mmEffectRate(hum, 1536);
    HEAR(38, 13, HUM_HZ * 3 / 2);
    mmEffectScaleRate(hum, 2048);
    HEAR(38, 13, HUM_HZ * 3);
    effect.handle = hum;
    CHECK(mmEffectEx(&effect) == hum);
    HEAR(0, 50, HUM_HZ * 2);
    CHECK(mmEffectCancel(hum) && !mmEffectActive(hum));
    HEAR(0, 0, 0);

    /* The songs' one sample is marked as an effect. */
    hum = mmEffect(SFX_SINE);
    HEAR(50, 50, 261);
    mmEffectCancel(hum);

    mmSetEffectsVolume(512);
    hum = mmEffect(SFX_HUM);
    mmEffectRelease(hum);
    CHECK(!mmEffectActive(hum) && !mmEffectCancel(hum));
    HEAR(25, 25, HUM_HZ);
    mmEffectCancelAll();
    HEAR(0, 0, 0);
    mmSetEffectsVolume(1024);
}

static volatile mm_sfxhand from_timer;
static volatile bool is_mixing, has_interrupted;

static void start_hum(void) {
    has_interrupted = is_mixing && !mmEnd();
    from_timer = mmEffect(SFX_HUM);
    mmEffectPanning(from_timer, 0);
    mmStop();
}

static void calls_that_interrupt_mixing(void) {
    on_timer = start_hum;
    CHECK(init(MM_MIX_16KHZ, 32, true));
    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    play(2);
    wait_for_vblank();
    TM1CNT_L = -12000;
    TM1CNT_H = 0xC0;
    is_mixing = true;
    mmFrame();
    is_mixing = false;
    CHECK(has_interrupted && mmEffectActive(from_timer) && !mmActive());
    HEAR(100, 0, HUM_HZ);
    check_guards();
}

static int fill_with_effects(mm_sfxhand *last, mm_hword rate) {
    mm_sound_effect quiet = {{SFX_HUM}, rate, 0, 0, 128};
    int count = 0;
    for (mm_sfxhand handle; (handle = mmEffectEx(&quiet)); count++) *last = handle;
    return count;
}

static void channels(void) {
    mm_sfxhand last = 0;
    CHECK(!mmInitDefault(events, 8));
    CHECK(init(MM_MIX_16KHZ, 4, false));
    mmStart(MOD_TONES, MM_PLAY_LOOP);
    HEAR(75, 25, LOW_HZ);
    CHECK(fill_with_effects(&last, 1024) == 3);
    mmEffectRelease(last);
    CHECK(fill_with_effects(&last, 1024) == 1);
    check_guards();

    /* Every voice, and more of them steep than the kernel has room for. */
    CHECK(init(MM_MIX_16KHZ, 40, true));
    CHECK(fill_with_effects(&last, 1024) == 16);
    mmEffectCancelAll();
    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    play(1);
    for (int count = 0; count < 12; count++) CHECK(mmEffectEx(&(mm_sound_effect){{SFX_HUM}, 5600, 0, 32, 0}));
    play(4);
    mmEffectCancelAll();
    mmStart(MOD_WIDE, MM_PLAY_LOOP);
    HEAR(62, 61, LOW_HZ);
    check_guards();
}

static void game_boy_channels(void) {
    CHECK(mmEnd() && !mmActive() && mmEffect(SFX_HUM) == MM_SFXHAND_INVALID);
    CHECK(TM0CNT_H == 0 && DMA1CNT_H == 0);
    HEAR(0, 0, 0);
    SOUNDCNT_H = 2;
    SOUNDCNT_L = 0x2277;
    SOUND2CNT_L = 0xF080;
    SOUND2CNT_H = 0x8400;
    CHECK(mmInitDefault(soundbank, 8));
    play(2);
    CHECK((SOUNDCNT_H & 3) == 2 && SOUNDCNT_L == 0x2277 && (SOUNDCNT_X & 0x82) == 0x82);
    mmEnd();
    CHECK(SOUNDCNT_H == 2 && SOUNDCNT_L == 0x2277 && (SOUNDCNT_X & 0x82) == 0x82);
}

int main(void) {
    uint32_t *top = (uint32_t *)0x03007E00, *deepest = bss_end;
    volatile uint32_t *irq_stack_end = (uint32_t *)0x03007F00;
    /* Nothing may rely on EWRAM being clear. */
    for (volatile uint32_t *word = (void *)0x02000000; word < (uint32_t *)0x02002000;) *word++ = GUARD;
    for (volatile uint32_t *word = bss_end; word < top;) *word++ = GUARD;
    BIOS_HANDLER = interrupt;
    *irq_stack_end = GUARD;
    DISPSTAT = 1 << 3;
    IE = IRQ_VBLANK | IRQ_TIMER1;
    IME = 1;

    /* Before it starts, no call does harm. */
    mmStart(0, MM_PLAY_LOOP);
    play(1);
    CHECK(only_mode < 0 ? mmInitDefault(soundbank, 12) : init(only_mode, 8, only_mode != MM_MIX_10KHZ));
    CHECK(mmGetModuleCount() == MSL_NSONGS && mmGetSampleCount() == MSL_NSAMPS);
    wait_for_vblank();
    frame = 0;
    print((const char *[]){"@start rate_hz=8123", "@start rate_hz=10512", "@start rate_hz=13379",
                           "@start rate_hz=15768", "@start rate_hz=18157", "@start rate_hz=21024",
                           "@start rate_hz=26758", "@start rate_hz=31536"}[only_mode < 0 ? 3 : only_mode], 0, 0);
    print("@frame", 0, 0);
    if (only_mode >= 0) {
        mmEffect(SFX_HUM);
        play(only_mode == MM_MIX_8KHZ ? 600 : 30);
        check_guards();
    } else {
        song_from_the_vertical_blank();
        module();
        song_events();
        jingle();
        effects();
        calls_that_interrupt_mixing();
        channels();
        game_boy_channels();
    }
    while (*deepest == GUARD) deepest++;
    CHECK(0x03007F00 - (uintptr_t)deepest < 1280 && *irq_stack_end == GUARD);
    print("@done", 0, 0);
    return 0;
}

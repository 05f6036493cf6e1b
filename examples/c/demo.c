#include "demo.h"
#include "bank.h" /* From `tinpan pack --header`. */

/* From `tinpan pack --c-array`. */
extern const uint8_t music_pack[], bank_pack[], ring_pack[];
extern const uint32_t music_pack_size, bank_pack_size, ring_pack_size;

tinpan_audio audio;
static tinpan_deck deck;
static tinpan_song music, jingle, recording;
static tinpan_sound jump;

void demo_start(uint32_t clock, uint32_t divider) {
    static tinpan_bank bank;

    check(tinpan_song_load(&music, music_pack, music_pack_size));
    check(tinpan_bank_load(&bank, bank_pack, bank_pack_size));
    check(tinpan_bank_song(&bank, SONG_CHIP, &jingle));
    check(tinpan_bank_song(&bank, SONG_RECORDING, &recording));
    check(tinpan_bank_sound(&bank, SOUND_JUMP, &jump));
    check(tinpan_audio_init(&audio, clock, divider));
    check(tinpan_add_deck(&audio, &deck));
    check(tinpan_play_song(&audio, &music));
}

void demo_step(int buffer) {
    static tinpan_effect effect = TINPAN_EFFECT_DEFAULT;
    static tinpan_handle engine, speech;
    static TINPAN_ALIGNED(4) uint8_t stream[TINPAN_STREAM_BYTES(256, 16)];
    static int16_t saw[256];
    int i;

    switch (buffer) {
    case 3:
        effect.pan = TINPAN_LEFT / 2;
        effect.looping = 1;
        check(tinpan_play(&audio, &jump, &effect, &engine));
        break;
    case 10:
        check(tinpan_set_pitch(&audio, engine, TINPAN_UNCHANGED * 3 / 2));
        check(tinpan_mute_channel(&audio, 1, 1));
        break;
    case 14:
        for (i = 0; i < 256; i++) saw[i] = (int16_t)(((i & 31) << 9) - 8192);
        check(tinpan_stop(&audio, engine));
        check(tinpan_open_stream(&audio, stream, sizeof stream, 16, 8000, 0, &speech));
        check(tinpan_feed_16(&audio, speech, saw, 256));
        break;
    case 20:
        check(tinpan_close_stream(&audio, speech));
        check(tinpan_play_jingle(&audio, &jingle));
        break;
    case 35:
        check(tinpan_seek_song(&audio, 1));
        check(tinpan_fade_song(&audio, TINPAN_FULL / 2, 50));
        break;
    case 50:
        check(tinpan_fade_out_song(&audio, 20));
        break;
    case 60:
        check(tinpan_stop_second_song(&audio));
        check(tinpan_play_song(&audio, &recording));
        break;
    }
}

void demo_event(const tinpan_event *event, void *context) {
    (void)context;
    sum(event->kind);
    sum(event->frame);
    sum(event->order);
    sum(event->value);
}

void demo_mix(void) {
    static TINPAN_ALIGNED(4) tinpan_sample out[DEMO_FRAMES * TINPAN_CHANNELS];
    int buffer, i;

    for (buffer = 0; buffer < DEMO_BUFFERS; buffer++) {
        demo_step(buffer);
        check(tinpan_render(&audio, out, DEMO_FRAMES, demo_event, 0));
        for (i = 0; i < DEMO_FRAMES * TINPAN_CHANNELS; i++) sum(out[i]);
    }
    report("sound");
}

#if TINPAN_FLOAT
#define SUBPIXELS(coordinate) ((int32_t)((coordinate) * 16))
#else
#define SUBPIXELS(coordinate) (coordinate)
#endif

static void draw_mesh(void) {
    enum { MOST = 64 };
    static const tinpan_vector place = { TINPAN_REAL(0.5), 0, TINPAN_REAL(-2) };
    static const tinpan_lens lens = { 240, 160, 0x2800, TINPAN_REAL(0.25) };
    static const tinpan_lighting lighting = {
        0xFF202020, 1, { { { TINPAN_REAL(-2), TINPAN_REAL(3), TINPAN_REAL(4) }, 0xFFFFC080 } }, 200, 3
    };
    static tinpan_mesh ring;
    static tinpan_matrix to_eye;
    static tinpan_projection projection;
    static tinpan_lights lights;
    static tinpan_projected points[MOST];
    static tinpan_color colors[MOST];
    static uint8_t levels[MOST];
    uint32_t i;

    check(tinpan_mesh_load(&ring, ring_pack, ring_pack_size));
    check(ring.vertex_count <= MOST ? TINPAN_OK : TINPAN_ERROR_RANGE);
    check(tinpan_matrix_place(&to_eye, &place, 0x2000, 0x1000, 0x0800));
    check(tinpan_projection_init(&projection, &ring, &to_eye, &lens));
    check(tinpan_project(&projection, ring.positions, points, ring.vertex_count));
    check(tinpan_lights_init(&lights, &lighting, &to_eye));
    check(tinpan_brightness(&lights, ring.normals, levels, ring.vertex_count));
    check(tinpan_shade(&lights, ring.normals, ring.colors, colors, ring.vertex_count));
    for (i = 0; i < ring.index_count; i++) {
        uint16_t vertex = ring.indices[i];
        sum(SUBPIXELS(points[vertex].x));
        sum(SUBPIXELS(points[vertex].y));
        sum(points[vertex].clip);
        sum(levels[vertex]);
        sum((int32_t)colors[vertex]);
    }
    report("mesh");
}

static void draw_planes(void) {
    static TINPAN_ALIGNED(2) uint8_t pixels[32 * 8];
    static uint16_t words[32 / 16 * 8 * 5];
    static const tinpan_planes planes = { pixels, words, 32, 8, 5, 0 };
    unsigned i;

    for (i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)(i ^ i >> 3);
    check(tinpan_c2p(&planes, 0));
    for (i = 0; i < sizeof words / 2; i++) sum(words[i]);
    report("planes");
}

void demo_draw(void) {
    draw_mesh();
    draw_planes();
    /* A pack is checked when it is loaded. */
    print(tinpan_status_text(tinpan_song_load(&jingle, bank_pack, bank_pack_size)));
}

tinpan_status check(tinpan_status status) {
    if (status < 0) {
        print(tinpan_status_text(status));
        print("@panic a call has failed");
        for (;;) {}
    }
    return status;
}

static uint32_t checksum;

void sum(int32_t number) {
    checksum += (checksum << 5) + (uint32_t)number;
}

void report(const char *name) {
    char line[32], *end = line;
    int shift;

    while (*name) *end++ = *name++;
    *end++ = ' ';
    for (shift = 28; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[checksum >> shift & 15];
    *end = 0;
    print(line);
    checksum = 0;
}

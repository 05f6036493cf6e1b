/* Plays through the STE's DMA, with either mixer, while TOS goes on running. */
#include "demo.h"

#define QUIET_FRAMES 90 /* in which the song plays alone */

/* From start.s. */
void write_to_host(const char *text);
void record_on_host(void);
void supervise(void (*work)(void));
extern volatile uint32_t vertical_blanks;

void print(const char *line) {
    write_to_host(line);
    write_to_host("\n");
}

static void play(void) {
    static tinpan_ste ste;
    tinpan_status status = tinpan_ste_start(&ste, &audio);
    uint32_t seen = vertical_blanks;
    int frame;

    if (status < 0) {
        print(tinpan_status_text(status));
        return;
    }
    for (frame = 0; frame < QUIET_FRAMES + DEMO_BUFFERS; frame++) {
        while (vertical_blanks == seen) {}
        seen = vertical_blanks;
        demo_step(frame - QUIET_FRAMES);
        check(tinpan_ste_update(&ste, &audio, 0, 0));
    }
    sum(tinpan_ste_underruns(&ste));
    check(tinpan_ste_stop(&ste));
    report("underruns");
}

int main(void) {
    demo_start(TINPAN_STE_CLOCK, TINPAN_FAST ? TINPAN_STE_25_KHZ : TINPAN_STE_12_KHZ);
    record_on_host();
    supervise(play);
    print("@done");
    return 0;
}

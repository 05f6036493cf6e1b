/* What the examples share. Each machine's folder adds main.c, start.s and link.ld. */
#include "tinpan.h"

#define DEMO_FRAMES 304 /* in a buffer */
#define DEMO_BUFFERS 66

extern tinpan_audio audio;

/* The machine's own: writes one line. */
void print(const char *line);

/* Loads the assets and starts the song. */
void demo_start(uint32_t clock, uint32_t divider);
/* Does what a game might before it mixes this buffer. */
void demo_step(int buffer);
void demo_event(const tinpan_event *event, void *context);
/* Mixes every buffer to memory, where a driver would take it from. */
void demo_mix(void);
/* Runs the vertex passes and the portable c2p. */
void demo_draw(void);

/* Stops with a message if a call has failed. */
tinpan_status check(tinpan_status status);
/* Adds a number to a checksum. */
void sum(int32_t number);
/* Prints the checksum, and starts another. */
void report(const char *name);

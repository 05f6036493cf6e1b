//! The audio benchmarks. They go through the player and the stream to the speaker.

use tinpan::Audio;
use tinpan::mixer::{Interpolation, Reference};
use tinpan::sample::Aligned;
use tinpan_cases::machine::SYMBIAN;
use tinpan_cases::{Fixture, MemoryFixture, Workload, image, measure};
use tinpan_symbian::Phone;
use tinpan_symbian::mixer::{Arm9, Speakers};
use tinpan_symbian::phone::{Speaker, Stopwatch, micros, sleep};
use tinpan_symbian::player::{BUFFER_FRAMES, Player};
use tinpan_symbian::stream::{Device, Stream};

const VOICES: usize = Workload::EFFECT_VOICES;
const _: () = assert!(SYMBIAN.period_frames == BUFFER_FRAMES);

struct Streamed<'b, S, I> {
    player: Player<'b, Audio<'static, Arm9<S, I>, VOICES>>,
    stream: Stream<'b, Speaker>,
    stopwatch: Stopwatch,
    last: [i16; 2 * BUFFER_FRAMES],
}

impl<S: Speakers, I: Interpolation> Fixture<VOICES> for Streamed<'_, S, I> {
    type Kernel = Arm9<S, I>;

    fn audio(&mut self) -> &mut Audio<'static, Self::Kernel, VOICES> {
        self.player.source()
    }

    fn time(&mut self, mut calls: impl FnMut(&mut Audio<'static, Self::Kernel, VOICES>)) -> u32 {
        self.stopwatch.time_alone(|| calls(self.player.source()))
    }

    fn period(&mut self) -> (u32, &[S]) {
        let Self { player, stream, stopwatch, last } = self;
        while stream.queued().count() != 0 && !stream.device().with(|it| it.has_notice()) {
            sleep();
        }
        let cycles = stopwatch.time_alone(|| {
            player.start(stream);
            stream.run(micros(), player);
        });
        let samples = stream.queued().last().expect("the player wrote nothing").samples();
        last[..samples.len()].copy_from_slice(samples);
        (cycles, S::frames(&mut last[..samples.len()]))
    }
}

#[inline(never)]
pub fn run<S: Speakers, I: Interpolation>(phone: Phone, workload: Workload) {
    let Phone { sound, mut stopwatch, .. } = phone;
    let mut portable = MemoryFixture {
        audio: Audio::<_, VOICES>::new(Reference::<Arm9<S, I>>::new(), SYMBIAN.rate),
        buffer: &mut [S::default(); BUFFER_FRAMES][..],
        time: |work: &mut dyn FnMut()| stopwatch.time_alone(work),
    };
    let portable = measure(&mut portable, &SYMBIAN, workload);

    let mut memory = Aligned([0; 2 * BUFFER_FRAMES]);
    let audio = Audio::new(Arm9::<S, I>::new(), SYMBIAN.rate);
    let player = Player::new(audio, &mut memory.0, BUFFER_FRAMES);
    stopwatch.background_cycles();
    let mut fixture = Streamed { player, stream: Stream::new(sound), stopwatch, last: [0; _] };
    let measurement = measure(&mut fixture, &SYMBIAN, workload);
    let background = fixture.stopwatch.background_cycles() / measurement.periods;
    image::report(&SYMBIAN, workload, &measurement, background);
    image::report_portable(&portable, &measurement);
    image::report_underruns(fixture.player.underruns());
}

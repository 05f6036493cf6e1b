//! Cortex-M. A frame is one buffer of sound, 16 ms. There are no keys, and an M0 has no screen.

use core::mem::MaybeUninit;

use native::mixer::{CortexM, Stereo};
use native::rt::{self, INTERRUPT_CYCLES, Stream, Timer};
use tinpan::{Event, Hertz, LockedAudio};
pub use tinpan_cortex_m as native;

use crate::frames::Spent;
use crate::{Frames, Machine};
pub use cpu::*;

const FRAMES: usize = RATE_HZ as usize * 16 / 1000;

#[cfg(feature = "cortex-m4")]
mod cpu {
    use core::mem::MaybeUninit;

    use tinpan::raster::Workspace;
    use tinpan_cortex_m::graphics::{self, FrameBuffer, Picture};

    pub(crate) const CLOCK_HZ: u32 = 64_000_000;
    pub(super) const RATE_HZ: u32 = 32_000;
    pub type Interpolation = tinpan::mixer::Linear;

    /// It draws 160x128 pixels.
    pub type Renderer = graphics::Renderer<'static, fn(Picture)>;

    /// A [`Renderer`] with a backdrop.
    pub type Stage = graphics::Stage<'static, fn(Picture)>;

    /// # Safety
    /// It is called once.
    pub unsafe fn stage(renderer: Renderer) -> Stage {
        static mut BACKDROP: [MaybeUninit<u32>; 160 * 128 / 4] = [MaybeUninit::uninit(); _];
        let backdrop = &raw mut BACKDROP;
        // SAFETY: the caller's promise.
        Stage::new(renderer, unsafe { &mut *backdrop })
    }

    pub fn renderer<const VERTICES: usize, const TRIANGLES: usize>(
        _: super::Screen,
        workspace: &'static mut Workspace<VERTICES, TRIANGLES>,
    ) -> Renderer {
        static mut PIXELS: [u16; 160 * 128 / 2] = [0; _];
        let (pixels, show) = (&raw mut PIXELS, tinpan_cortex_m::rt::show as fn(Picture));
        // SAFETY: this takes the only `Screen`, so it runs once.
        Renderer::new(FrameBuffer::new(unsafe { &mut *pixels }, 160, 128, show), workspace)
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __graphics {
        ($screen:expr, $vertices:expr, $triangles:expr) => {{
            type Memory = $crate::tinpan::raster::Workspace<{ $vertices }, { $triangles }>;
            static mut WORKSPACE: Memory = Memory::new();
            let (screen, workspace): ($crate::Screen, _) = ($screen, &raw mut WORKSPACE);
            // SAFETY: this takes the only `Screen`, so it runs once.
            $crate::adapter::renderer(screen, unsafe { &mut *workspace })
        }};
    }
}

#[cfg(not(feature = "cortex-m4"))]
mod cpu {
    use tinpan::chunky::{Area, Bytes, Chunky};
    use tinpan::fixed::{Fixed, Matrix, Real};
    use tinpan::{Color, Graphics, Mesh, Scene, Scenery};

    pub(crate) const CLOCK_HZ: u32 = 16_000_000;
    pub(super) const RATE_HZ: u32 = 16_000;
    pub type Interpolation = tinpan::mixer::Nearest;

    /// It draws nothing, for want of a screen.
    pub struct Renderer(Scene<Fixed>);

    pub fn renderer(_: super::Screen, _room: [usize; 2]) -> Renderer {
        Renderer(Scene::new(<Fixed as Real>::ONE))
    }

    impl Graphics for Renderer {
        type Scalar = Fixed;

        fn scene(&mut self) -> &mut Scene<Fixed> {
            &mut self.0
        }

        fn draw(&mut self, _: &Mesh<Fixed>, _: &Matrix<Fixed>, _: Color) {}

        fn present(&mut self) {}
    }

    impl crate::Present for Renderer {
        fn present_after(&mut self, on_drawn: impl FnOnce()) {
            on_drawn();
        }
    }

    /// Its backdrop has no pixels.
    pub type Stage = Renderer;

    /// # Safety
    /// Nothing is asked here; other machines need it to be called once.
    pub unsafe fn stage(renderer: Renderer) -> Stage {
        renderer
    }

    impl Scenery for Renderer {
        type Backdrop = Chunky<'static, Bytes>;
        const COLORS: usize = 256;

        fn set_colors(&mut self, _: &[Color]) {}

        fn paint_backdrop<R>(&mut self, paint: impl FnOnce(&mut Self::Backdrop) -> R) -> R {
            paint(&mut Chunky::new(&mut [], 0, 0))
        }

        fn draw_rectangle(&mut self, _: Area, _: u8) {}
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __graphics {
        ($screen:expr, $vertices:expr, $triangles:expr) => {
            $crate::adapter::renderer($screen, [$vertices, $triangles])
        };
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __audio {
    ($sound:expr, $voices:expr) => {
        $crate::Audio::<{ $voices }>::new($sound)
    };
}

/// The right to make sound.
pub struct Speakers(());

/// The right to draw.
pub struct Screen(());

pub(crate) struct Keys;

#[derive(Clone, Copy)]
pub(crate) struct NoKey;

pub(crate) const KEYS: [NoKey; 7] = [NoKey; _];

impl Keys {
    pub fn is_held(&self, _: NoKey) -> bool {
        false
    }

    pub fn just_pressed(&self, _: NoKey) -> bool {
        false
    }

    pub fn just_released(&self, _: NoKey) -> bool {
        false
    }
}

/// Music and effects. [`LockedAudio`] has the calls.
pub struct Audio<const VOICES: usize>(native::Audio<VOICES, Stereo, Interpolation>);

impl<const VOICES: usize> Audio<VOICES> {
    #[doc(hidden)]
    pub fn new(_: Speakers) -> Self {
        Self(native::audio(Hertz::new(RATE_HZ)))
    }
}

impl<const VOICES: usize> LockedAudio<'static, VOICES> for Audio<VOICES> {
    type Kernel = CortexM<Stereo, Interpolation, VOICES>;

    fn lock<R>(
        &mut self,
        calls: impl FnOnce(&mut tinpan::Audio<'static, Self::Kernel, VOICES>) -> R,
    ) -> R {
        calls(&mut self.0)
    }
}

pub(crate) struct Pacer {
    timer: &'static Timer,
    stream: &'static mut Stream<'static, Stereo, FRAMES>,
    /// When the last frame ended.
    ticks: u32,
    /// When the lap started.
    #[cfg(feature = "meter")]
    lap: u32,
}

impl Pacer {
    pub fn start<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.ticks = self.timer.ticks();
    }

    /// Filling the stream is what waits.
    pub fn wait(&mut self) {}

    pub fn end_frame<const VOICES: usize>(
        &mut self,
        audio: &mut Audio<VOICES>,
        on_event: &mut dyn FnMut(Event),
    ) -> Spent {
        let (mixing_cycles, _) =
            self.stream.fill(|half| _ = audio.0.render_with(half, |event, _| on_event(event)));
        let before = core::mem::replace(&mut self.ticks, self.timer.ticks());
        let ticks = self.ticks.wrapping_sub(before).max(1);
        Spent {
            cycles: ticks.wrapping_mul(self.timer.period_cycles()),
            sound_cycles: mixing_cycles + INTERRUPT_CYCLES,
            underruns: self.stream.underruns(),
        }
    }
}

#[cfg(feature = "meter")]
impl Pacer {
    pub fn start_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) {
        self.lap = self.timer.cycles();
    }

    pub fn end_lap<const VOICES: usize>(&mut self, _: &mut Audio<VOICES>) -> u32 {
        self.timer.cycles().wrapping_sub(self.lap)
    }
}

#[cfg(feature = "meter")]
pub(crate) fn time(work: &mut dyn FnMut()) -> u32 {
    let timer = &raw const TIMER;
    // SAFETY: `steal` started it before `main`, and nothing has written it since.
    unsafe { (*timer).assume_init_ref() }.time(work)
}

static mut TIMER: MaybeUninit<Timer> = MaybeUninit::uninit();

pub(crate) unsafe fn steal() -> Machine {
    static mut STREAM: MaybeUninit<Stream<'static, Stereo, FRAMES>> = MaybeUninit::uninit();
    let (timer, stream) = (&raw mut TIMER, &raw mut STREAM);
    // SAFETY: the caller's promise.
    let (timer, stream) = unsafe { (&mut *timer, &mut *stream) };
    let timer = &*timer.write(Timer::start(CLOCK_HZ / RATE_HZ * FRAMES as u32));
    let frames = Frames::new(Pacer {
        timer,
        stream: stream.write(Stream::new(timer)),
        ticks: 0,
        #[cfg(feature = "meter")]
        lap: 0,
    });
    Machine { sound: Speakers(()), screen: Screen(()), keys: crate::Keys(Keys), frames }
}

#[rt::entry]
fn main() -> ! {
    unsafe extern "C" {
        fn tinpan_main() -> !;
    }
    // SAFETY: `#[entry]` defines it for the start-up code, which this is.
    unsafe { tinpan_main() }
}

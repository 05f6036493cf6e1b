//! The loop over a frame's sorted faces, which `batch.s` runs for either surface.

use core::cell::Cell;

use tinpan::raster::{Batch, Face, Paints, Palette, Surface};

/// A surface whose flat faces the asm can fill by itself.
///
/// # Safety
/// [`FLAT`](Self::FLAT) stays within the [`pixels`](Self::pixels), which do not move during a batch.
pub(crate) unsafe trait Filler: Surface {
    /// A routine with the registers of `tinpan_st_fill_quad`.
    const FLAT: unsafe extern "C" fn();
    /// Whether the pixels are a picture for `tinpan_st_shade_quad`.
    const SHADES: bool;

    /// Where the next face may be filled without the surface being told, if anywhere.
    fn pixels(&mut self) -> Option<*mut u8>;
}

#[repr(C)]
pub(super) struct BatchJob<'a> {
    pub faces: *const Face,
    pub buckets: *mut u16,
    pub face_count: u16,
    pub bucket_count: u16,
    /// The first ramp's index, the step to the next, and their levels.
    pub ramps: [u16; 3],
    /// A face with this slot or a higher one goes to `other`.
    pub slots: Cell<u16>,
    pub inks: *const Cell<u8>,
    pub pixels: Cell<*mut u8>,
    pub flat: unsafe extern "C" fn(),
    /// Fills a face that the asm cannot, or whose ink has to be worked out.
    pub other: unsafe extern "C" fn(&BatchJob, &Face),
    paints: Paints<'a>,
    surface: *mut (),
}

#[expect(improper_ctypes, reason = "the asm is told where the fields are")]
unsafe extern "C" {
    fn tinpan_st_fill_batch(job: &BatchJob);
}

impl BatchJob<'_> {
    #[inline(always)]
    fn follow(&self, surface: &mut impl Filler) {
        let pixels = surface.pixels();
        self.slots.set(if pixels.is_some() { Palette::KEPT_SLOTS as u16 } else { 0 });
        self.pixels.set(pixels.unwrap_or_default());
    }
}

/// [`Batch::fill`].
pub(crate) fn fill<D: Filler>(surface: &mut D, batch: Batch) {
    unsafe extern "C" fn other<D: Filler>(job: &BatchJob, face: &Face) {
        // SAFETY: `fill` has lent it, and the asm waits for this call.
        let surface = unsafe { &mut *job.surface.cast::<D>() };
        face.fill(&job.paints, surface);
        job.follow(surface);
    }
    let Some(inks) = batch.palette().kept_inks() else { return batch.fill(surface) };
    let (faces, buckets, paints) = batch.into_parts();
    let ([first, levels], [second, _]) = (paints.ramp(0), paints.ramp(1));
    let mut job = BatchJob {
        ramps: [first, second.wrapping_sub(first), if D::SHADES { levels } else { 0 }]
            .map(u16::from),
        faces: faces.as_ptr(),
        buckets: buckets.as_mut_ptr(),
        face_count: faces.len() as u16,
        bucket_count: buckets.len() as u16,
        slots: Cell::new(0),
        inks: inks.as_ptr(),
        pixels: Cell::default(),
        flat: D::FLAT,
        other: other::<D>,
        paints,
        surface: core::ptr::null_mut(),
    };
    job.follow(surface);
    job.surface = core::ptr::from_mut(surface).cast();
    // SAFETY: no count is above its slice's, and the asm checks links and slots.
    unsafe { tinpan_st_fill_batch(&job) }
}

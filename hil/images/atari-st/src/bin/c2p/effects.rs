//! The effects that merge their pixels into the conversion.

use tinpan_atari_st::effects::{Texture, Warp, tunnel};
use tinpan_atari_st::planes::Planes;
use tinpan_atari_st::{Stopwatch, VBlank};
use tinpan_cases::graphics::Timed;
use tinpan_cases::planes::{EFFECT_FRAMES, PlanesJob, shift, texel, turn};
use tinpan_hil_atari_st::allocate;
use tinpan_hil_atari_st::planes::{add_shown, report, unwaited};

#[inline(never)]
pub fn time(mut planes: Planes, job: PlanesJob, vblank: &mut VBlank, stopwatch: &mut Stopwatch) {
    let (texture, mut timed) = (Texture::new(allocate(), texel), Timed::default());
    let tunnel = (job == PlanesJob::Tunnel).then(|| Warp::new(allocate(), tunnel));
    for frame in 0..EFFECT_FRAMES {
        timed.cycles += unwaited(vblank, stopwatch, &mut || {
            match &tunnel {
                Some(tunnel) => planes.warp(&texture, tunnel, shift(frame)),
                None => planes.rotozoom(&texture, &turn(frame)),
            }
            planes.present();
        });
        timed.items += 1;
        add_shown(&mut planes, &mut timed.hash);
    }
    report(&timed);
}

//! Whether the demo played and showed what it should.

use anyhow::{Context, Result, ensure};
use tinpan::Song;
use tinpan_build::Target;

use tinpan_emulators::media;
use tinpan_emulators::runners::Picture;

/// The demo's first effect comes later than this.
const SONG_ALONE_SECONDS: f64 = 2.0;

/// The sound must start as `tinpan render` predicts.
pub(super) fn check_sound(target: &Target, song: &Song, played: &[i16]) -> Result<()> {
    let rendered = target.sound.render(song, Some(SONG_ALONE_SECONDS))?;
    ensure!(played.len() >= rendered.len(), "sound: only {} samples were played", played.len());
    let played = &played[..rendered.len()];
    if target.name.starts_with("atari") {
        let reach = target.sound.frames_in(0.04) * target.sound.channels;
        let likeness = media::likeness(played, &rendered, reach);
        ensure!(likeness > 0.9, "sound: its correlation with the song is {likeness:.2}");
    } else if target.name == "dreamcast" {
        media::check_notes(played, &rendered).context("sound")?;
    } else if let Some(at) = played.iter().zip(&rendered).position(|(a, b)| a != b) {
        anyhow::bail!("sound: sample {at} differs from the song's");
    }
    Ok(())
}

/// The middle of the screen must hold a lit mesh, and the rest the sunset.
pub(super) fn check_picture(picture: &Picture) -> Result<()> {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let (mut mesh, mut sun) = (Vec::new(), 0);
    for (at, &[red, green, blue]) in picture.rgb.as_chunks().0.iter().enumerate() {
        let is_in_middle = (at / width).abs_diff(height / 2) < height / 3;
        // Nothing else there has more green than red.
        if is_in_middle && green > red {
            mesh.push(green);
        }
        sun += usize::from(is_in_middle && red > 200 && green > 120 && blue < 130);
    }
    let hundredth = width * height / 100;
    ensure!(mesh.len() > 2 * hundredth, "picture: the mesh has {} pixels", mesh.len());
    ensure!(sun > hundredth / 2, "picture: the sun has {sun} pixels");
    mesh.sort_unstable();
    mesh.dedup();
    ensure!(mesh.len() >= 3, "picture: the mesh is not lit");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_needs_the_sun_and_a_mesh_in_several_shades() {
        let check = |pixel: fn(u8) -> [u8; 3]| {
            let rgb = (0..100 * 100).flat_map(|at| pixel((at % 100) as u8)).collect();
            check_picture(&Picture { width: 100, height: 100, rgb }).map_err(|it| it.to_string())
        };
        assert_eq!(check(|x| if x < 50 { [0, 100 + x, 200] } else { [240, 200, 90] }), Ok(()));
        assert!(check(|_| [240, 200, 90]).unwrap_err().contains("mesh has 0"));
        assert!(check(|x| [0, 100 + x, 200]).unwrap_err().contains("sun has 0"));
        let unlit = check(|x| if x < 50 { [0, 100, 200] } else { [240, 200, 90] });
        assert!(unlit.unwrap_err().contains("not lit"));
    }
}

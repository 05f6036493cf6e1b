//! Reading PNG files, quantising them, and cutting sheets.

use std::path::Path;

use png::{BitDepth, ColorType};
use tinpan_assets::job::{Job, Prepared};
use tinpan_assets::picture::{
    Fit, ImageOptions, Picture, PreparedImage, Quantising, Screen, Sheet,
};

const GBA: ImageOptions = ImageOptions::new(Screen { size: [240, 160], colors: 256, bits: 5 });
const ATARI: ImageOptions = ImageOptions::new(Screen { size: [160, 100], colors: 16, bits: 4 });

fn png(size: [u32; 2], kind: (ColorType, BitDepth), clear: &[u8], data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 255, 255, 255][..]);
    }
    if !clear.is_empty() {
        encoder.set_trns(clear);
    }
    let mut writer = encoder.write_header().unwrap();
    match data {
        [] => writer.write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap(),
        _ => writer.write_image_data(data).unwrap(),
    }
    drop(writer);
    file
}

fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u32; 4]) -> Picture {
    let pixels = (0..width * height).map(|it| pixel(it % width, it / width).map(|it| it as u8));
    Picture { width, height, pixels: pixels.collect() }
}

/// The colour of each stored pixel, or none where it is transparent.
fn colors(image: &PreparedImage) -> Vec<Option<[u8; 3]>> {
    let color = |&pixel: &u8| Some(image.colors[usize::from(pixel.checked_sub(1)?)].channels());
    image.pixels.iter().map(color).collect()
}

#[test]
fn every_way_of_saving_a_picture_gives_the_same_image() {
    use {BitDepth::*, ColorType::*};
    let ways: [(_, &[u8], &[u8]); 7] = [
        ((Indexed, One), &[0], &[0x80]),
        ((Indexed, Eight), &[127, 128], &[1, 0]),
        ((Grayscale, Two), &[0, 1], &[0xD0]),
        ((Grayscale, Sixteen), &[1, 2], &[255, 255, 1, 2]),
        ((GrayscaleAlpha, Eight), &[], &[255, 255, 70, 0]),
        ((Rgb, Eight), &[0, 1, 0, 2, 0, 3], &[255, 255, 255, 1, 2, 3]),
        ((Rgba, Sixteen), &[], &[255, 255, 255, 255, 255, 255, 255, 255, 5, 5, 5, 5, 5, 5, 0, 0]),
    ];
    for (kind, clear, data) in ways {
        let result =
            Job::Image(GBA).run(&png([2, 1], kind, clear, data), Path::new("a.png")).unwrap();
        assert_eq!(Prepared::from_bytes(&result.to_bytes()).as_ref(), Some(&result));
        let image = PreparedImage::from_bytes(&result.bytes).unwrap();
        assert_eq!(colors(&image), [Some([255; 3]), None, None, None], "{kind:?}");
    }
}

#[test]
fn what_is_no_usable_picture_is_refused_by_its_cause() {
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    let good = png([4, 4], grey, &[], &[7; 16]);
    for (file, cause) in [
        (good[..45].to_vec(), "cut short"),
        (b"GIF89a".to_vec(), "this is a GIF: save it as a PNG"),
        (Vec::new(), "no signature"),
        (png([9000, 2], grey, &[], &[]), "9000x2, and the limit is 8192"),
        (png([8000, 8000], grey, &[], &[]), "cannot hold 8000x8000"),
    ] {
        let message = Picture::decode(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let wide = picture(1100, 8, |_, _| [0; 4]);
    for (options, cause) in [
        (GBA, "1100x8 is over the limit of 1024"),
        (ImageOptions { sheet: Sheet::Frame([16, 8]), ..GBA }, "not divide into frames of 16x8"),
        (ImageOptions { sheet: Sheet::Frame([10, 9]), ..GBA }, "not divide"),
        (ImageOptions { sheet: Sheet::Grid([0, 1]), ..GBA }, "not divide"),
        (ImageOptions { sheet: Sheet::Frame([1, 1]), ..GBA }, "8800 frames"),
        (
            ImageOptions { sheet: Sheet::Grid([2, 1]), fit: Some(Fit::Screen), ..GBA },
            "not for a sheet",
        ),
        (
            ImageOptions { sheet: Sheet::Grid([100, 1]), size: Some([999; 2]), ..GBA },
            "over the limit",
        ),
    ] {
        let message = wide.prepare(&options).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_sheet_is_cut_along_its_rows_with_or_without_spacing() {
    let wanted: Vec<_> =
        (0..6).flat_map(|it| [Some([17 * it; 3]), Some([17 * it; 3]), None, None]).collect();
    for (size, spacing, sheet) in [
        ([9, 2], 0, Sheet::Grid([3, 2])),
        ([11, 3], 1, Sheet::Frame([3, 1])),
        ([11, 3], 1, Sheet::Grid([3, 2])),
        ([12, 4], 1, Sheet::Frame([3, 1])),
    ] {
        let sheet_picture = picture(size[0], size[1], |x, y| {
            let level = 17 * (y / (1 + spacing) * 3 + x / (3 + spacing));
            if x % (3 + spacing) == 2 { [255, 0, 255, 255] } else { [level, level, level, 255] }
        });
        let options = ImageOptions { sheet, spacing, transparent: Some(0xFF00FF), ..ATARI };
        let image = sheet_picture.prepare(&options).unwrap();
        assert_eq!((image.size, image.frames, colors(&image)), ([3, 1], 6, wanted.clone()));
    }
}

#[test]
fn a_palette_that_fits_is_kept_and_a_larger_one_leaves_room() {
    let exact = ImageOptions::new(Screen { size: [320, 240], colors: 256, bits: 8 });
    let own = picture(60, 17, |x, y| [x / 4 * 16, y * 15, 3, 255]);
    let wanted: Vec<_> = own.pixels.iter().map(|&[color @ .., _]| Some(color)).collect();
    assert_eq!(colors(&own.prepare(&exact).unwrap()), wanted);
    assert_eq!(
        picture(16, 1, |x, _| [17 * x, 0, 0, 255]).prepare(&ATARI).unwrap().colors.len(),
        16
    );
    let rich = picture(64, 64, |x, y| [4 * x, 4 * y, 2 * (x + y), 255]);
    let count = |options| rich.prepare(&options).unwrap().colors.len();
    assert!((140..=152).contains(&count(GBA)));
    assert_eq!((count(ATARI), count(ImageOptions { colors: Some(4), ..GBA })), (15, 4));
}

#[test]
fn quantising_comes_near_each_pixel_and_dithering_near_each_mean() {
    let slope = picture(256, 16, |x, _| [x, x, x, 255]);
    let errors = |dither| -> Vec<i32> {
        let indexed = slope.quantised(Quantising { colors: 8, bits: 8, dither });
        let level = |&index: &u8| i32::from(indexed.colors[usize::from(index) - 1][0]);
        indexed
            .indices
            .iter()
            .zip(&slope.pixels)
            .map(|(it, own)| level(it) - i32::from(own[0]))
            .collect()
    };
    let worst_mean = |errors: Vec<i32>| {
        let column =
            |x: usize| errors.chunks(256).flat_map(|row| &row[x..x + 4]).sum::<i32>().abs();
        (24..228).map(column).max().unwrap() / 64
    };
    assert!(errors(false).iter().all(|error| error.abs() <= 17));
    assert!(worst_mean(errors(false)) > 10 && worst_mean(errors(true)) < 5);
}

#[test]
fn resampling_keeps_proportions_and_takes_no_colour_from_clear_pixels() {
    let edge = Picture { width: 2, height: 1, pixels: vec![[200, 0, 0, 255], [0, 255, 0, 0]] };
    assert_eq!(edge.resized(1, 1).pixels, [[200, 0, 0, 128]]);
    let banded = picture(400, 100, |x, _| [255 * u32::from(!(120..280).contains(&x)), 0, 0, 255]);
    let fitted = |fit| banded.prepare(&ImageOptions { fit: Some(fit), ..ATARI }).unwrap();
    assert_eq!((fitted(Fit::Screen).size, fitted(Fit::Screen).colors.len()), ([160, 100], 1));
    assert_eq!(fitted(Fit::Inside).size, [160, 40]);
}

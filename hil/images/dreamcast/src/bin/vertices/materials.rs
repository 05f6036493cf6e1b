//! Each list, each kind of texture and each kind of sprite, read back from the screen.

use core::mem::MaybeUninit;

use tinpan::chunky::{Area, Canvas};
use tinpan::fixed::Fixed;
use tinpan::mesh::{Bounds, Group, Shape, Strips, Wrap};
use tinpan::twiddled::{Alpha, Header, Layout, PADDING};
use tinpan::vertex::{FloatNormal, FloatPosition};
use tinpan::{Backdrop, Scenery};
use tinpan_dreamcast::prelude::*;
use tinpan_dreamcast::{BackdropMemory, PowerVr, Stage};

use crate::picture::{is_like, pixel};

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const CLEAR: Color = Color(0);

/// Stores a texture whose first half of texels has one colour, and its second half another. In a
/// square, those are its left and right. With a palette, they are its last two colours.
fn halves(header: Header, colors: [Color; 2]) -> &'static [u8] {
    static mut MEMORY: [u8; 0x50_0000] = [0; _];
    static mut USED: usize = 0;
    let (count, palette) = (usize::from(header.colors), 4 * usize::from(header.colors));
    let texels_start = PADDING + palette.next_multiple_of(PADDING);
    // SAFETY: each call takes bytes of its own.
    let bytes = unsafe {
        let start = core::ptr::replace(&raw mut USED, USED + texels_start + header.texel_bytes());
        &mut (&raw mut MEMORY).as_mut_unchecked()[start..USED]
    };
    bytes[..PADDING].copy_from_slice(&header.to_bytes());
    let half = usize::from(header.size[0]) * usize::from(header.size[1]) / 2;
    for (side, color) in colors.into_iter().enumerate() {
        let index = count.saturating_sub(2) + side;
        if count > 0 {
            bytes[PADDING + 4 * index..][..4].copy_from_slice(&color.0.to_le_bytes());
        }
        let pair = match header.bits() {
            4 => [index as u8 * 0x11; 2],
            8 => [index as u8; 2],
            _ => header.alpha.texel(color).to_le_bytes(),
        };
        let first = texels_start + (header.texels() - (2 - side) * half) * header.bits() / 8;
        // Only the bottom right of a large texture is looked at, and the rest is left black.
        let all = bytes[first..][..half * header.bits() / 8].as_chunks_mut().0;
        let skipped = all.len().saturating_sub(1 << 16);
        all[skipped..].fill(pair);
    }
    bytes
}

/// Draws a square of 96 pixels round (`x`, `y`), whose u goes from 0 to `across`.
fn square(stage: &mut Stage, [x, y]: [usize; 2], group: Group, across: f32, color: Color) {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    // A group before it, which has no area, shows that each finds its own vertices.
    let vertex = |index: usize| corners[index.saturating_sub(3)];
    let mesh = Mesh {
        positions: &core::array::from_fn::<_, 7, _>(vertex)
            .map(|[u, v]| FloatPosition::new(u, 1.0 - v, 0.5)),
        normals: &[FloatNormal::new(0.0, 0.0, 1.0); 7],
        colors: &[color; 7],
        uvs: &core::array::from_fn::<_, 7, _>(vertex).map(|[u, v]| [u * across, v]),
        strips: Strips { indices: &[0, 1, 2, 3, 4, 5, 6], lengths: &[3, 4], in_order: true },
        groups: &[
            Group { strips: 1, indices: 3, ..Group::default() },
            Group { strips: 1, indices: 4, ..group },
        ],
        bounds: Bounds { center: Vector::ZERO, half_edge: Fixed::ratio(1, 4), radius: Fixed::ONE },
        shape: Shape::EMPTY,
        animation: None,
    };
    stage.draw(&mesh, &Matrix::translation(world(x, y)), Color::WHITE);
}

/// The point with z at 0 that the first camera sees at a pixel.
fn world(x: usize, y: usize) -> Vector<f32> {
    const PIXELS_IN_A_UNIT: f32 = 193.137;
    Vector::new(x as f32 - 320.0, 240.0 - y as f32, 0.0) * (1.0 / PIXELS_IN_A_UNIT)
}

fn textured(texture: &'static [u8]) -> Group {
    Group { texture: Some(texture), ..Group::default() }
}

/// Draws until the frame is on the screen, and compares some of its pixels.
#[track_caller]
fn expect(stage: &mut Stage, draw: &dyn Fn(&mut Stage), wanted: &[([usize; 2], Color)]) {
    for _ in 0..2 {
        draw(stage);
        stage.present();
    }
    for &([x, y], color) in wanted {
        let seen = pixel(x, y);
        assert!(is_like(seen, Alpha::Opaque.texel(color)), "({x}, {y}) shows {seen:04x}");
    }
}

#[inline(never)]
pub fn check(graphics: PowerVr) {
    static mut BACKDROP: BackdropMemory = [MaybeUninit::uninit(); _];
    // SAFETY: this runs once.
    let stage =
        &mut Stage::new(graphics, unsafe { (&raw mut BACKDROP).as_mut_unchecked() }).expect("room");
    (stage.scene().lighting.ambient, stage.scene().background) = (Color::WHITE, BLUE);
    textures(stage);
    sprites(stage);
    assert_eq!(stage.shortage(), None);
    eviction(stage);
}

fn textures(stage: &mut Stage) {
    let header = |colors, alpha| Header { size: [16; 2], colors, alpha, layout: Layout::Mipmapped };
    let (half_red, purple) = (Color(0x80FF_0000), Color::rgb(128, 0, 127));
    // The palette has no room for the last two of 200 colours.
    let kinds = [
        (header(0, Alpha::Opaque), RED, RED),
        (header(0, Alpha::Mask), CLEAR, BLUE),
        (header(0, Alpha::Blend), half_red, purple),
        (header(16, Alpha::Mask), CLEAR, BLUE),
        (header(20, Alpha::Blend), half_red, purple),
        (header(200, Alpha::Opaque), RED, RED),
        (header(200, Alpha::Opaque), Color::WHITE, Color::WHITE),
        (header(200, Alpha::Opaque), Color::BLACK, Color::BLACK),
        (header(200, Alpha::Mask), CLEAR, BLUE),
        (header(200, Alpha::Opaque), RED, RED),
    ];
    let groups = kinds.map(|(header, right, _)| textured(halves(header, [GREEN, right])));
    let middle = |index: usize| [80 + 120 * (index % 5), 100 + 120 * (index / 5)];
    let draw = |stage: &mut Stage| {
        for (index, group) in groups.into_iter().enumerate() {
            square(stage, middle(index), group, 1.0, Color::WHITE);
        }
        for (index, wrap) in [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].into_iter().enumerate() {
            let group = Group { wrap: [wrap, Wrap::Repeat], ..groups[0] };
            square(stage, middle(10 + index), group, 2.0, Color::WHITE);
        }
        let glass = Group { is_translucent: true, ..Group::default() };
        square(stage, middle(13), glass, 1.0, half_red);
        square(stage, middle(14), Group { is_translucent: true, ..groups[0] }, 1.0, half_red);
    };
    let at = |index: usize, right: isize| {
        [middle(index)[0].wrapping_add_signed(right), middle(index)[1]]
    };
    let plain: [_; 20] = core::array::from_fn(|it| match it % 2 {
        0 => (at(it / 2, -24), GREEN),
        _ => (at(it / 2, 24), kinds[it / 2].2),
    });
    expect(stage, &draw, &plain);
    let wrapped = [(10, GREEN, RED), (11, RED, RED), (12, RED, GREEN)];
    let wrapped = wrapped.map(|(index, a, b)| [(at(index, 12), a), (at(index, 36), b)]);
    expect(stage, &draw, wrapped.as_flattened());
    expect(stage, &draw, &[(at(13, 0), purple), (at(14, 24), purple)]);
}

fn sprites(stage: &mut Stage) {
    static mut IMAGE: MaybeUninit<Image> = MaybeUninit::uninit();
    // Two tiles side by side, of which one has holes.
    let header = Header { size: [512, 8], colors: 2, alpha: Alpha::Mask, layout: Layout::Tiled };
    let image = Image::native([512, 8], 1, 1, halves(header, [GREEN, CLEAR]));
    // SAFETY: this runs once.
    let image: &'static Image = unsafe { (&raw mut IMAGE).as_mut_unchecked().write(image) };
    let draw = |stage: &mut Stage| {
        stage.draw_box((0, 4), [640, 2], RED);
        stage.draw_sprite(image, (-10, 0));
        stage.draw_box((20, 0), [4, 20], Color::WHITE);
        stage.draw_sprite(image.frame(0).flipped_x(true).color(RED), (0, 30));
        square(stage, [100, 200], Group::default(), 1.0, RED);
        stage.draw_sprite(image.frame(0).behind(), (0, 190));
        stage.draw_sprite(image, (0, 210));
        stage.draw_billboard(image, world(320, 400), 4.0 / 193.137);
        stage.draw_sprite(tinpan::image::FONT.frame(u16::from(b'|' - b' ')).zoom(4), (400, 300));
    };
    let wanted = [
        ([245, 4], GREEN),
        ([246, 4], RED),
        ([246, 7], BLUE),
        ([100, 7], GREEN),
        ([100, 8], BLUE),
        ([21, 4], Color::WHITE),
        ([255, 33], BLUE),
        ([256, 33], RED),
        ([100, 193], RED),
        ([200, 193], GREEN),
        ([100, 213], GREEN),
        ([195, 398], GREEN),
        ([189, 398], BLUE),
        ([250, 394], BLUE),
        ([330, 398], BLUE),
        ([409, 306], Color::WHITE),
        ([401, 306], BLUE),
    ];
    expect(stage, &draw, &wanted);

    stage.set_colors(&[RED]);
    stage.set_backdrop(image);
    stage.paint_backdrop(|it| it.fill_area(Area::new(300, 470, 40, 10), it.ink(1)));
    let wanted = [([9, 9], GREEN), ([630, 9], BLUE), ([300, 470], RED), ([299, 470], GREEN)];
    expect(stage, &|_| {}, &wanted);
}

/// Three textures of 1 MB, of which video memory holds two.
fn eviction(stage: &mut Stage) {
    let header =
        Header { size: [1024, 512], colors: 0, alpha: Alpha::Opaque, layout: Layout::Whole };
    let colors = [RED, Color::WHITE, Color::rgb(255, 255, 0)];
    let groups = colors.map(|color| textured(halves(header, [color; 2])));
    let draw = |stage: &mut Stage, which: &[usize]| {
        for &it in which {
            square(stage, [100 + 200 * it, 200], groups[it], 1.0, Color::WHITE);
        }
    };
    let corner = |it: usize| ([140 + 200 * it, 240], colors[it]);
    for [a, b] in [[0, 1], [1, 2], [0, 2]] {
        expect(stage, &|stage| draw(stage, &[a, b]), &[corner(a), corner(b)]);
    }
    assert_eq!(stage.shortage(), None);
}

//! Pictures among meshes: their order, and the palette that they share.

use tinpan::chunky::{Bytes, Chunky};
use tinpan::fixed::{Fixed, Matrix, Real, Vector};
use tinpan::raster::{Offscreen, Renderer, Workspace};
use tinpan::sample::Aligned;
use tinpan::vertex::Short;
use tinpan::{At, Color, Fog, Graphics, Image, Mesh, Sprites};

const SIDE: usize = 64;
const BLUE: Color = Color::rgb(0, 0, 255);
const GREEN: Color = Color::rgb(0, 255, 0);
const RED: Color = Color::rgb(255, 0, 0);

static KNOT: Mesh<Short> = tinpan_macros::mesh!(tinpan, Short, 288, 576, "../../assets/knot.obj");
static CARD: Image = Image::indexed([4, 2], &[BLUE], &Aligned([1; 8]));

type Screen<'m, const COLORS: usize> = Renderer<'m, Offscreen<Chunky<'m, Bytes>, COLORS>, Short>;

/// The colours of the second of two frames, row by row.
fn picture<const COLORS: usize>(draw: impl Fn(&mut Screen<COLORS>)) -> Vec<Color> {
    let canvas = Chunky::new(vec![0; SIDE * SIDE / 2].leak(), SIDE as u16, SIDE as u16);
    let workspace = Box::leak(Box::new(Workspace::<0, 900>::new()));
    let mut graphics = Renderer::new(Offscreen::new(canvas), workspace);
    for _ in 0..2 {
        draw(&mut graphics);
        graphics.present();
    }
    assert_eq!(graphics.shortage(), None);
    let Offscreen { canvas, palette } = graphics.surface();
    (0..SIDE * SIDE)
        .map(|it| palette[usize::from(canvas.pixel(it % SIDE, it / SIDE).unwrap())])
        .collect()
}

fn at(x: f64, y: f64, z: f64) -> Vector<Fixed> {
    [x, y, z].map(Fixed::new).into()
}

/// Which of red, green and blue each pixel has most of, if it is not black.
fn hues(picture: &[Color]) -> Vec<Option<usize>> {
    let hue = |levels: [u8; 3]| (0..3).filter(|&it| levels[it] > 0).max_by_key(|&it| levels[it]);
    picture.iter().map(|color| hue(color.channels())).collect()
}

#[test]
fn a_billboard_has_the_place_and_size_that_the_camera_gives_it() {
    // The eye is 4 away, and the screen's 64 pixels span 45 degrees: 19.3 pixels for a unit.
    let found = picture::<256>(|it| it.draw_billboard(&CARD, at(0.5, -1.0, -1.0), Fixed::new(0.5)));
    for (place, color) in found.into_iter().enumerate() {
        let is_inside = (32..51).contains(&(place % SIDE)) && (41..51).contains(&(place / SIDE));
        assert_eq!(color == BLUE, is_inside, "at {}, {}", place % SIDE, place / SIDE);
    }
    let unseen = picture::<256>(|graphics| {
        graphics.scene().fog = Some(Fog { start: Fixed::ONE, end: Fixed::whole(9) });
        for z in [-7.0, 2.95, 3.0, 30000.0] {
            graphics.draw_billboard(&CARD, at(0.0, 0.0, z), Fixed::ONE);
        }
        graphics.draw_billboard(&CARD, at(30000.0, 0.0, 2.8), Fixed::MAX);
        graphics.draw_billboard(&CARD, at(0.0, 0.0, 0.0), Fixed::MIN);
    });
    assert!(!unseen.contains(&BLUE));
}

#[test]
fn billboards_and_meshes_are_stacked_by_layer_and_distance_in_any_order_of_calls() {
    let thing = |graphics: &mut Screen<256>, number: usize| match number {
        0 => {
            graphics.scene().layer = -1;
            graphics.draw_billboard(
                CARD.frame(0).color(GREEN),
                at(0.0, -0.2, 2.0),
                Fixed::new(0.3),
            );
            graphics.scene().layer = 0;
        }
        1 => graphics.draw(&KNOT, &Matrix::translation(at(0.5, 0.0, -4.0)), RED),
        2 => graphics.draw_billboard(&CARD, at(0.0, -0.3, -2.5), Fixed::new(0.8)),
        3 => {
            graphics.draw_billboard(CARD.frame(0).color(RED), at(0.4, -0.1, -2.4), Fixed::new(0.3))
        }
        4 => graphics.draw(&KNOT, &Matrix::translation(at(-0.5, 0.0, -1.0)), GREEN),
        _ => graphics.draw_billboard(&CARD, at(-0.3, -0.3, 0.5), Fixed::new(0.2)),
    };
    let mut wanted = vec![None; SIDE * SIDE];
    for number in 0..6 {
        let own = hues(&picture(|graphics| thing(graphics, number)));
        assert!(
            number == 0
                || wanted.iter().zip(&own).any(|(a, b)| a.is_some() && b.is_some() && a != b)
        );
        wanted.iter_mut().zip(own).for_each(|(wanted, own)| *wanted = own.or(*wanted));
    }
    for order in [[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0], [3, 5, 0, 4, 2, 1]] {
        let found = picture(|graphics| order.into_iter().for_each(|it| thing(graphics, it)));
        assert!(hues(&found) == wanted, "{order:?}");
    }
}

#[test]
fn a_billboard_inside_a_mesh_leaves_every_face_drawn() {
    let knot = |graphics: &mut Screen<256>| graphics.draw(&KNOT, &Matrix::IDENTITY, RED);
    let alone = hues(&picture(knot));
    let both = hues(&picture(|graphics| {
        knot(graphics);
        for step in 0..20 {
            graphics.draw_billboard(
                &CARD,
                at(0.0, -0.2, f64::from(step - 15) / 50.0),
                Fixed::new(0.4),
            );
        }
    }));
    let rows = |hues: &[Option<usize>]| [hues[..24 * SIDE].to_vec(), hues[40 * SIDE..].to_vec()];
    assert!(rows(&both) == rows(&alone) && both.contains(&Some(2)));
}

#[test]
fn a_mesh_between_sprites_keeps_its_hue_and_they_keep_their_colours() {
    fn check<const COLORS: usize>() {
        let knot = |graphics: &mut Screen<COLORS>| graphics.draw(&KNOT, &Matrix::IDENTITY, RED);
        let alone = hues(&picture(knot));
        let found = picture(|graphics| {
            graphics.draw_box(At::TOP_LEFT, [32, 64], GREEN);
            graphics.draw_sprite(CARD.frame(0).zoom(32).behind(), (0, 0));
            knot(graphics);
        });
        for (place, (color, hue)) in found.iter().zip(hues(&found)).enumerate() {
            match (place % SIDE < 32, alone[place]) {
                (true, _) => assert_eq!(*color, GREEN),
                (false, None) => assert_eq!(*color, BLUE),
                (false, red) => assert_eq!(hue, red),
            }
        }
    }
    check::<16>();
    check::<256>();
}

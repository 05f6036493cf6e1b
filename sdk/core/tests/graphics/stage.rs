use std::mem::MaybeUninit;

use tinpan::chunky::{Area, Bytes, Canvas, Chunky};
use tinpan::raster::{Renderer, Restore, Stage, Surface, Workspace};
use tinpan::vertex::Short;
use tinpan::{Color, Graphics, Scenery, Shortage};

const SIDE: u16 = 16;

/// Two pages, and a screen that takes only what is said to have changed.
struct Flipping<'m> {
    pages: [Chunky<'m, Bytes>; 2],
    screen: Chunky<'m, Bytes>,
}

impl<'m> Surface for Flipping<'m> {
    type Canvas = Chunky<'m, Bytes>;
    const COLORS: usize = 256;

    fn canvas(&mut self) -> &mut Self::Canvas {
        &mut self.pages[0]
    }

    fn set_color(&mut self, _: u8, _: Color) {}

    fn show(&mut self, _: Area) {
        self.pages.swap(0, 1);
    }
}

impl Restore for Flipping<'_> {
    const PAGES: usize = 2;

    fn restore(&mut self, backdrop: &Self::Canvas, area: Area) {
        self.pages[0].copy_area(backdrop, area);
    }

    fn show_changes(&mut self, changed: [Area; 2]) {
        changed.into_iter().for_each(|area| self.screen.copy_area(&self.pages[0], area));
        self.show(Area::ALL);
    }
}

fn with_stage(test: impl FnOnce(&mut Stage<Flipping, Short>)) {
    let mut memory = [[0; 128]; 3];
    let [a, b, screen] = memory.each_mut().map(|words| Chunky::new(words, SIDE, SIDE));
    let (mut workspace, mut backdrop) = (Workspace::<8, 8>::new(), [MaybeUninit::uninit(); 64]);
    let renderer = Renderer::new(Flipping { pages: [a, b], screen }, &mut workspace);
    test(&mut Stage::new(renderer, &mut backdrop));
}

/// Presents, and holds both the page and the screen to `expected`.
fn shows(stage: &mut Stage<Flipping, Short>, expected: impl Fn(u16, u16) -> u8) {
    stage.present();
    let Flipping { pages: [_, shown], screen } = stage.renderer().surface();
    for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
        let seen = [&*shown, &*screen].map(|picture| picture.pixel(x.into(), y.into()));
        assert_eq!(seen, [Some(expected(x, y)); 2], "at {x}, {y}");
    }
}

#[test]
fn a_moving_rectangle_leaves_no_trail_and_a_new_backdrop_reaches_both_pages() {
    with_stage(|stage| {
        for frame in 0..20 {
            let sky = 1 + frame as u8 / 7;
            if frame % 7 == 0 {
                stage.paint_backdrop(|canvas| canvas.fill_area(Area::ALL, canvas.ink(sky)));
            }
            stage.draw_rectangle(Area::new(frame, frame, 1, 1), 9);
            shows(stage, |x, y| if (x, y) == (frame, frame) { 9 } else { sky });
        }
    });
}

#[test]
fn later_rectangles_are_in_front_and_share_the_room_of_faces() {
    with_stage(|stage| {
        stage.paint_backdrop(|_| ());
        (1..=70).for_each(|index| stage.draw_rectangle(Area::ALL, index));
        shows(stage, |_, _| 70);
        assert_eq!(stage.shortage(), None);
        (1..=75).for_each(|index| stage.draw_rectangle(Area::ALL, index));
        shows(stage, |_, _| 72);
        assert_eq!(stage.shortage(), Some(Shortage { dropped: 3, triangles: 11 }));
        shows(stage, |_, _| 0);
    });
}

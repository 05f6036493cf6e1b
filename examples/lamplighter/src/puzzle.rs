//! The rules: the robot walks from tile to tile and pushes lanterns, which light up on plates.

/// The most lanterns, plates or trees on an island.
const MOST: usize = 4;

/// A column and a row, from the far left.
pub type Tile = [i16; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    fn beyond(self, [column, row]: Tile) -> Tile {
        match self {
            Self::Up => [column, row - 1],
            Self::Down => [column, row + 1],
            Self::Left => [column - 1, row],
            Self::Right => [column + 1, row],
        }
    }
}

/// What came of a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Blocked,
    Walked,
    /// The lantern of this number moved too.
    Pushed(usize),
}

/// A short list of tiles.
#[derive(Clone, Copy, Default)]
pub struct Tiles {
    tiles: [Tile; MOST],
    count: usize,
}

impl Tiles {
    fn push(&mut self, tile: Tile) {
        self.tiles[self.count] = tile;
        self.count += 1;
    }

    pub fn all(&self) -> &[Tile] {
        &self.tiles[..self.count]
    }
}

/// An island, as it stands.
#[derive(Default)]
pub struct Puzzle {
    map: &'static str,
    /// Its columns and rows.
    pub size: [i16; 2],
    pub robot: Tile,
    pub lanterns: Tiles,
    pub trees: Tiles,
    pub plates: Tiles,
}

impl Puzzle {
    /// From an [`Island`](crate::assets::Island)'s map.
    pub fn new(map: &'static str) -> Self {
        let mut puzzle = Self { map, ..Self::default() };
        for (line, row) in map.lines().zip(0..) {
            puzzle.size = [puzzle.size[0].max(line.len() as i16), row + 1];
            for (letter, tile) in line.bytes().zip((0..).map(|column| [column, row])) {
                if matches!(letter, b'o' | b'*') {
                    puzzle.plates.push(tile);
                }
                match letter {
                    b'L' | b'*' => puzzle.lanterns.push(tile),
                    b'T' => puzzle.trees.push(tile),
                    b'@' => puzzle.robot = tile,
                    _ => {}
                }
            }
        }
        puzzle
    }

    /// Moves the robot if it can, with any lantern that is in its way.
    pub fn step(&mut self, direction: Direction) -> Outcome {
        let next = direction.beyond(self.robot);
        let outcome = match self.lanterns.all().iter().position(|&tile| tile == next) {
            None if self.is_free(next) => Outcome::Walked,
            Some(lantern) if self.is_free(direction.beyond(next)) => {
                self.lanterns.tiles[lantern] = direction.beyond(next);
                Outcome::Pushed(lantern)
            }
            _ => return Outcome::Blocked,
        };
        self.robot = next;
        outcome
    }

    pub fn is_lit(&self, lantern: usize) -> bool {
        self.plates.all().contains(&self.lanterns.tiles[lantern])
    }

    pub fn is_solved(&self) -> bool {
        (0..self.lanterns.count).all(|lantern| self.is_lit(lantern))
    }

    fn is_free(&self, tile @ [column, row]: Tile) -> bool {
        // A negative number becomes a huge one, which is off the map too.
        let line = self.map.lines().nth(row as usize).unwrap_or_default();
        let letter = line.as_bytes().get(column as usize);
        !matches!(letter, None | Some(b' ' | b'T')) && !self.lanterns.all().contains(&tile)
    }
}

//! Finds the [bridge](tinpan::recorded::yamaha::Track::bridge) of a loop in Yamaha's ADPCM.
//!
//! A chip cannot be told its decoder's state, and an error in that state never dies away. So the
//! codes after a turn have to end in exactly the state that the first pass had there. One beam search
//! runs forwards from the loop's end and another backwards from that state, until the two meet.

use tinpan::recorded::yamaha::State;

/// A state, the least squared error with which it was reached, and the way there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    state: State,
    error: u64,
    code: u8,
    /// In the layer before.
    parent: usize,
}

/// A code for each of `levels`, which sound like them and lead `from` one state `to` the other.
pub fn find(from: State, to: State, levels: &[i16]) -> Option<Vec<u8>> {
    [128, 1024, 8192].into_iter().find_map(|width| {
        let error =
            |state: State, frame: usize| u64::from(state.level.abs_diff(levels[frame])).pow(2);
        let count = levels.len();
        // Layer `n` is the state before frame `n`, whose level is that of the frame before.
        let forwards = search(from, count, width, |state, code, depth| {
            Some(state.after(code)).map(|next| (next, error(next, depth)))
        });
        let backwards = search(to, count - 1, width, |state, code, depth| {
            state.before(code).map(|next| (next, error(next, count - 2 - depth)))
        });
        let meetings = (1..=count).flat_map(|frame| {
            let (behind, ahead) = (&forwards[frame], &backwards[count - frame]);
            behind.iter().enumerate().filter_map(move |(first, node)| {
                let second = ahead.binary_search_by_key(&node.state, |it| it.state).ok()?;
                Some((node.error + ahead[second].error, frame, first, second))
            })
        });
        let (_, frame, first, second) = meetings.min()?;
        let mut codes = path(&forwards[..=frame], first);
        codes.reverse();
        codes.extend(path(&backwards[..=count - frame], second));
        Some(codes)
    })
}

/// For each depth, the `width` states with the least error, in order of state.
fn search(
    state: State,
    depths: usize,
    width: usize,
    next: impl Fn(State, u8, usize) -> Option<(State, u64)>,
) -> Vec<Vec<Node>> {
    let mut layers = vec![vec![Node { state, error: 0, code: 0, parent: 0 }]];
    for depth in 0..depths {
        let mut layer = Vec::new();
        for (parent, node) in layers[depth].iter().enumerate() {
            layer.extend((0..16).filter_map(|code| {
                let (state, error) = next(node.state, code, depth)?;
                Some(Node { state, error: node.error + error, code, parent })
            }));
        }
        // Many ways lead to the same state, so more are kept until those are merged.
        keep_best(&mut layer, 4 * width);
        layer.sort_unstable();
        layer.dedup_by_key(|node| node.state);
        keep_best(&mut layer, width);
        layer.sort_unstable();
        layers.push(layer);
    }
    layers
}

fn keep_best(layer: &mut Vec<Node>, count: usize) {
    if layer.len() > count {
        layer.select_nth_unstable_by_key(count, |node| (node.error, *node));
        layer.truncate(count);
    }
}

/// The codes from a node of the last layer back to the first layer.
fn path(layers: &[Vec<Node>], mut place: usize) -> Vec<u8> {
    let step = |layer: &Vec<Node>| {
        let node = layer[place];
        place = node.parent;
        node.code
    };
    layers[1..].iter().rev().map(step).collect()
}

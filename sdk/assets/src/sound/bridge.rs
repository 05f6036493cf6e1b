//! Finds the [bridge](tinpan::recorded::yamaha::Track::bridge) of a loop in Yamaha's ADPCM.
//!
//! A chip cannot be told its decoder's state, and an error in that state never dies away. So the
//! codes after a turn have to end in exactly the state that the first pass had there. One beam search
//! runs forwards from the loop's end and another backwards from that state, until the two meet.

use tinpan::recorded::yamaha::{STEPS, State};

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
    [32, 256, 2048].into_iter().find_map(|width| meet(from, to, levels, width))
}

/// As [`find`], with beams of one `width`.
fn meet(from: State, to: State, levels: &[i16], width: usize) -> Option<Vec<u8>> {
    let error = |state: State, frame: usize| u64::from(state.level.abs_diff(levels[frame])).pow(2);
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
    let (error, frame, first, second) = meetings.min()?;
    // Over 6 dB more noise than codes that may end anywhere would be a click at each turn.
    // Any codes take a few frames to follow the jump at the turn, which is no noise of the codec's.
    let least = |frames: usize| forwards[frames].iter().map(|node| node.error).min();
    let noise = least(count)? - least(count / 8)?;
    if error > least(count)? * 65 / 64 + 3 * noise + count as u64 * u64::from(STEPS[0]).pow(2) {
        return None;
    }
    let mut codes = path(&forwards[..=frame], first);
    codes.reverse();
    codes.extend(path(&backwards[..=count - frame], second));
    Some(codes)
}

/// For each depth, the best `width` states in each half octave of steps, in order of state.
///
/// The best states overall have a few small steps. Two such beams seldom share a step, and
/// backwards a step grows too slowly to follow the sound's next steep slope.
fn search(
    state: State,
    depths: usize,
    width: usize,
    next: impl Fn(State, u8, usize) -> Option<(State, u64)>,
) -> Vec<Vec<Node>> {
    let mut layers = vec![vec![Node { state, error: 0, code: 0, parent: 0 }]];
    for depth in 0..depths {
        let mut half_octaves = vec![Vec::new(); u32::BITS as usize];
        for (parent, node) in layers[depth].iter().enumerate() {
            for code in 0..16 {
                let Some((state, error)) = next(node.state, code, depth) else { continue };
                let nodes = &mut half_octaves[u32::from(state.step).pow(2).ilog2() as usize];
                nodes.push(Node { state, error: node.error + error, code, parent });
            }
        }
        let mut layer: Vec<_> = half_octaves.into_iter().flat_map(|it| best(it, width)).collect();
        layer.sort_unstable();
        layers.push(layer);
    }
    layers
}

/// The best `width` of `nodes`, of which only a few have the same step.
fn best(mut nodes: Vec<Node>, width: usize) -> Vec<Node> {
    let per_step = width.div_ceil(256);
    nodes.sort_unstable_by_key(|node| (node.state.step, node.error, node.parent, node.code));
    let mut kept = Vec::<Node>::new();
    for alike in nodes.chunk_by(|a, b| a.state.step == b.state.step) {
        let first = kept.len();
        for node in alike {
            if kept.len() - first == per_step {
                break;
            } else if kept[first..].iter().all(|it| it.state != node.state) {
                kept.push(*node);
            }
        }
    }
    kept.sort_unstable_by_key(|node| (node.error, node.state));
    kept.truncate(width);
    kept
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bridge_that_would_click_is_refused() {
        let to_level = |level| meet(State::RESET, State { level, ..State::RESET }, &[0; 64], 32);
        assert!(to_level(15).is_some());
        assert!(to_level(2000).is_none());
    }
}

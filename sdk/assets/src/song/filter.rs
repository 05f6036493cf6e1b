//! Bakes IT's resonant filter into copies of the samples, so that the mixer needs none.
//!
//! A filter that holds still needs one copy for each ratio of its cutoff to the note's rate. A
//! sweep is rendered along the whole note, and like notes share the result. Where that would go
//! over the budget, the costliest sample is given coarser treatment, until the rest fits.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::error::Limit;
use super::module::{Trigger, VoiceParameters};
use super::omission::Omission;
use super::perform::{Note, Performance};
use super::sample::Sample;
use super::traversal::Tune;

/// Filters may add this many frames to a song, or as many as its own samples have if that is more.
const BUDGET_FRAMES: usize = 256 << 10;
/// Frames after which a filter has forgotten what went before.
const SETTLING_FRAMES: usize = 1024;
/// A low-pass filter this far above half the sample's rate does nothing to it.
const OPEN_RATIO: f64 = 0.75;

/// A two-pole filter.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub hertz: f32,
    /// One over its Q.
    pub damping: f32,
    pub is_high_pass: bool,
}

/// How faithfully a sample's filters are baked.
#[derive(Clone, Copy)]
struct Quality {
    /// Of the cutoff. The resonance has as many for each doubling.
    steps_per_octave: f64,
    /// Otherwise a note moves from one still copy to the next.
    renders_sweeps: bool,
}

/// From the best down. After the last comes no filter at all.
const QUALITIES: [Quality; 7] = [
    Quality { steps_per_octave: 24.0, renders_sweeps: true },
    Quality { steps_per_octave: 6.0, renders_sweeps: true },
    Quality { steps_per_octave: 6.0, renders_sweeps: false },
    Quality { steps_per_octave: 3.0, renders_sweeps: false },
    Quality { steps_per_octave: 2.0, renders_sweeps: false },
    Quality { steps_per_octave: 1.0, renders_sweeps: false },
    Quality { steps_per_octave: 0.5, renders_sweeps: false },
];

/// A filter as a sample's frames meet it, in a quality's steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Setting {
    ratio: i16,
    damping: i16,
    is_high_pass: bool,
}

impl Quality {
    fn setting(self, parameters: &VoiceParameters) -> Option<Setting> {
        let Filter { hertz, damping, is_high_pass } = parameters.filter?;
        let ratio = f64::from(hertz) / parameters.rate_hz;
        let steps = |value: f64| (value.log2() * self.steps_per_octave).round() as i16;
        (is_high_pass || ratio < OPEN_RATIO).then(|| Setting {
            ratio: steps(ratio.min(OPEN_RATIO)),
            damping: steps(damping.into()),
            is_high_pass,
        })
    }

    fn value(self, steps: i16) -> f64 {
        (f64::from(steps) / self.steps_per_octave).exp2()
    }
}

/// A stretch of a note over which its filter holds still.
#[derive(Clone, Copy)]
struct Span {
    /// Both counted from the note's start.
    tick: u32,
    frame: usize,
    setting: Option<Setting>,
}

/// A note that has a filter, and where it lies among the tracks.
struct Filtered {
    tune: usize,
    voice: usize,
    index: usize,
    offset: usize,
    /// The frames that it has played by each of its changes that is heard, and by its end.
    frames: Vec<usize>,
}

/// How to make one copy of a sample: the frame to start from, and each setting with the frames
/// played before it. With one setting, the copy has the sample's own frames and loop.
type Recipe = (usize, Vec<(usize, Option<Setting>)>);

/// From a tick of a note on, it plays a recipe's copy, or else the plain sample, from a frame.
type Piece = (u32, Option<Recipe>, usize);

/// The copies that one sample needs.
struct Plan {
    /// An index into [`QUALITIES`], or past them for no filter.
    rank: usize,
    /// For each of its filtered notes.
    pieces: Vec<Vec<Piece>>,
    /// The frames of each copy.
    copies: BTreeMap<Recipe, usize>,
    frames: usize,
}

/// Points the filtered notes at new samples, and says what did not fit.
pub fn bake(performance: &mut Performance) -> Vec<Omission> {
    let filtered = filtered_notes(performance);
    let Performance { tracks, samples, .. } = performance;
    let plan = |sample: usize, rank| Plan::new(&samples[sample], &filtered[&sample], tracks, rank);
    let mut plans: BTreeMap<_, _> =
        filtered.keys().map(|&sample| (sample, plan(sample, 0))).collect();
    let played: BTreeSet<_> =
        tracks.iter().flatten().flatten().filter_map(|it| it.trigger.sample()).collect();
    let own_frames = played.iter().map(|&sample| samples[sample].stored_end()).sum::<usize>();
    let most_frames = own_frames.clamp(BUDGET_FRAMES, Limit::SAMPLE_BYTES.most() / 4);
    let most_copies = Limit::SAMPLES.most().saturating_sub(played.len());
    loop {
        let cost: fn(&Plan) -> usize =
            if plans.values().map(|it| it.frames).sum::<usize>() > most_frames {
                |plan| plan.frames
            } else if plans.values().map(|it| it.copies.len()).sum::<usize>() > most_copies {
                |plan| plan.copies.len()
            } else {
                break;
            };
        let (&sample, costliest) =
            plans.iter_mut().max_by_key(|(_, it)| cost(it)).expect("it has a cost");
        *costliest = plan(sample, costliest.rank + 1);
    }

    let mut replacements = BTreeMap::new();
    for (&sample, plan) in plans.iter().filter(|(_, plan)| !plan.copies.is_empty()) {
        let notes = filtered[&sample].iter().map(|it| &tracks[it.tune][it.voice][it.index]);
        let gains = notes.clone().flat_map(|note| &note.changes).map(|(_, it)| it.gain);
        let (copies, boost) = plan.render(&samples[sample], 1.0 / gains.fold(0.25, f64::max));
        let numbers: BTreeMap<_, _> = plan.copies.keys().zip(samples.len()..).collect();
        samples.extend(copies);
        for ((place, note), pieces) in filtered[&sample].iter().zip(notes).zip(&plan.pieces) {
            let ends = pieces.iter().skip(1).map(|piece| piece.0).chain([note.ticks]);
            let parts = pieces.iter().zip(ends).map(|((tick, recipe, offset), end)| {
                let (sample, boost) =
                    recipe.as_ref().map_or((sample, 1.0), |it| (numbers[it], boost));
                let mut part = note.part(*tick..end, Trigger::Start { sample, offset: *offset });
                part.changes.iter_mut().for_each(|(_, parameters)| parameters.gain *= boost);
                part
            });
            replacements.insert((place.tune, place.voice, place.index), parts.collect::<Vec<_>>());
        }
    }
    for (tune, voices) in tracks.iter_mut().enumerate() {
        for (voice, track) in voices.iter_mut().enumerate() {
            let notes = std::mem::take(track).into_iter().enumerate();
            let parts = |(index, note)| {
                replacements.remove(&(tune, voice, index)).unwrap_or_else(|| vec![note])
            };
            *track = notes.flat_map(parts).collect();
        }
    }

    let qualities = || plans.values().map(|plan| QUALITIES.get(plan.rank));
    let stepped = qualities().flatten().filter(|it| !it.renders_sweeps).count();
    let dropped = qualities().filter(Option::is_none).count();
    let found =
        [(stepped, Omission::SteppedFilters(stepped)), (dropped, Omission::Filters(dropped))];
    found.into_iter().filter(|(count, _)| *count != 0).map(|(_, omission)| omission).collect()
}

/// By the sample that they play.
fn filtered_notes(performance: &Performance) -> BTreeMap<usize, Vec<Filtered>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (tune, voices) in performance.tracks.iter().enumerate() {
        let mut times = Vec::new();
        for (voice, notes) in voices.iter().enumerate() {
            for (index, note) in notes.iter().enumerate() {
                let Trigger::Start { sample, offset } = note.trigger else { continue };
                if note.changes.iter().any(|(_, it)| it.filter.is_some()) {
                    if times.is_empty() {
                        times = tick_times(&performance.tunes[tune]);
                    }
                    let frames = frames_played(note, &times[note.tick as usize..]);
                    found.entry(sample).or_default().push(Filtered {
                        tune,
                        voice,
                        index,
                        offset,
                        frames,
                    });
                }
            }
        }
    }
    found
}

/// The second at which each tick starts, on through one more repeat.
fn tick_times(tune: &Tune) -> Vec<f64> {
    let lengths =
        tune.visits_with_sequel().flat_map(|it| std::iter::repeat_n(it.tick_seconds(), it.ticks()));
    let ends = lengths.scan(0.0, |time, length| {
        *time += length;
        Some(*time)
    });
    [0.0].into_iter().chain(ends).collect()
}

fn frames_played(note: &Note, times: &[f64]) -> Vec<usize> {
    let heard = note.changes.iter().take_while(|(tick, _)| *tick < note.audible_ticks.max(1));
    let ends = heard.clone().skip(1).map(|(tick, _)| *tick).chain([note.audible_ticks]);
    let totals = heard.zip(ends).scan(0.0, |frames, ((tick, parameters), end)| {
        *frames += parameters.rate_hz * (times[end as usize] - times[*tick as usize]);
        // The margin keeps like notes alike, whatever the rounding of their times.
        Some((*frames + 0.01) as usize)
    });
    [0].into_iter().chain(totals).collect()
}

/// The stored frame that is reached after `frame` frames, unless a one-shot has ended.
fn reached(sample: &Sample, frame: usize) -> Option<usize> {
    let repeat = sample.stored_loop();
    let past = frame.checked_sub(sample.stored_end());
    past.map_or(Some(frame), |past| Some(repeat.start + past.checked_rem(repeat.len())?))
}

impl Plan {
    fn new(sample: &Sample, notes: &[Filtered], tracks: &[Vec<Vec<Note>>], rank: usize) -> Self {
        let mut plan = Self { rank, pieces: Vec::new(), copies: BTreeMap::new(), frames: 0 };
        let Some(&quality) = QUALITIES.get(rank) else { return plan };
        // How many frames of each sweep are heard.
        let mut sweeps = BTreeMap::<Recipe, usize>::new();
        for Filtered { tune, voice, index, offset, frames } in notes {
            let changes =
                tracks[*tune][*voice][*index].changes.iter().zip(&frames[..frames.len() - 1]);
            let span = |(&(tick, ref parameters), &frame)| Span {
                tick,
                frame,
                setting: quality.setting(parameters),
            };
            let mut spans: Vec<_> = changes.map(span).collect();
            spans.dedup_by_key(|span| span.setting);
            if quality.renders_sweeps && spans.len() > 1 {
                let recipe: Recipe =
                    (*offset, spans.iter().map(|it| (it.frame, it.setting)).collect());
                let heard = sweeps.entry(recipe.clone()).or_default();
                *heard = frames[frames.len() - 1].max(*heard);
                plan.pieces.push(vec![(0, Some(recipe), 0)]);
                continue;
            }
            let still = |span: &Span| {
                let recipe = span.setting.map(|setting| (0, vec![(0, Some(setting))]));
                Some((span.tick, recipe, reached(sample, offset + span.frame)?))
            };
            let pieces: Vec<_> = spans.iter().map_while(still).collect();
            let recipes = pieces.iter().filter_map(|(_, recipe, _)| recipe.clone());
            plan.copies.extend(recipes.map(|recipe| (recipe, sample.stored_end())));
            plan.pieces.push(pieces);
        }
        plan.share_sweeps(sample, &sweeps);
        plan.frames = plan.copies.values().sum();
        plan
    }

    /// A note that is cut part of the way through a sweep can play the copy of a longer one.
    fn share_sweeps(&mut self, sample: &Sample, sweeps: &BTreeMap<Recipe, usize>) {
        let (mut shared, mut longer) = (BTreeMap::new(), None::<&Recipe>);
        for (recipe, &heard) in sweeps.iter().rev() {
            let serves = |(offset, settings): &&Recipe| {
                let rest = settings.strip_prefix(&recipe.1[..]).filter(|_| *offset == recipe.0);
                rest.is_some_and(|rest| rest[0].0 >= heard)
            };
            let chosen = *longer.insert(longer.filter(serves).unwrap_or(recipe));
            let frames = (heard + SETTLING_FRAMES / 4).min(settled_end(sample, chosen));
            self.copies.entry(chosen.clone()).or_insert(frames);
            shared.insert(recipe, chosen);
        }
        for recipe in self.pieces.iter_mut().flatten().filter_map(|(_, recipe, _)| recipe.as_mut())
        {
            if let Some(&chosen) = shared.get(recipe) {
                recipe.clone_from(chosen);
            }
        }
    }

    /// The copies, and what their notes' gains are to be multiplied by. Resonance can make a copy
    /// louder than its frames hold, so all are turned down, by `most_boost` at most.
    fn render(&self, sample: &Sample, most_boost: f64) -> (Vec<Sample<'static>>, f64) {
        let (source, quality, repeat) =
            (sample.played(), QUALITIES[self.rank], sample.stored_loop());
        let render = |(recipe, &frames): (&Recipe, &usize)| {
            let input = (recipe.0..).map(|frame| reached(sample, frame).map_or(0, |at| source[at]));
            let mut output = filtered(input, &recipe.1, quality);
            let mut copy: Vec<_> = output.by_ref().take(frames).collect();
            if recipe.1.len() > 1 {
                let loops = frames == settled_end(sample, recipe);
                return (copy, if loops { frames - repeat.len()..frames } else { 0..0 });
            }
            // The loop is taken from a later turn, so that its end leads into its start.
            let skipped = SETTLING_FRAMES
                .checked_next_multiple_of(repeat.len())
                .map_or(0, |it| it - repeat.len());
            copy[repeat.clone()]
                .iter_mut()
                .zip(output.skip(skipped))
                .for_each(|(old, new)| *old = new);
            (copy, repeat.clone())
        };
        let copies: Vec<_> = self.copies.iter().map(render).collect();
        let peak =
            copies.iter().flat_map(|(frames, _)| frames).fold(0.0, |peak, it| it.abs().max(peak));
        let boost = (peak / f64::from(i16::MAX)).min(most_boost).max(1.0);
        let finish = |(frames, repeat): (Vec<f64>, _)| {
            let frames: Vec<_> =
                frames.iter().map(|frame| (frame / boost).round() as i16).collect();
            Sample::from_frames(&frames, repeat)
        };
        (copies.into_iter().map(finish).collect(), boost)
    }
}

/// The length at which a sweep's copy is complete: the sample has ended, or the filter has settled
/// and a turn of the loop has followed.
fn settled_end(sample: &Sample, (offset, settings): &Recipe) -> usize {
    let (repeat, last_change) = (sample.stored_loop(), settings[settings.len() - 1].0);
    if repeat.is_empty() {
        return sample.stored_end() - offset;
    }
    last_change.max(repeat.start.saturating_sub(*offset)) + SETTLING_FRAMES + repeat.len()
}

/// `input` through Impulse Tracker's filter. That runs at the output's rate, far above most
/// cutoffs, so here it takes several steps to a frame wherever the cutoff is high.
fn filtered(
    input: impl Iterator<Item = i16>,
    settings: &[(usize, Option<Setting>)],
    quality: Quality,
) -> impl Iterator<Item = f64> {
    let mut settings = settings.iter().peekable();
    let (mut last_input, mut level, mut slope) = (0.0, 0.0, 0.0);
    let mut active = None;
    input.map(f64::from).enumerate().map(move |(frame, input)| {
        while let Some((_, setting)) = settings.next_if(|(start, _)| *start <= frame) {
            active = setting.map(|setting| {
                let (ratio, damping) =
                    (quality.value(setting.ratio), quality.value(setting.damping));
                let steps = (64.0 * ratio).ceil().min(8.0);
                let period = steps / (TAU * ratio);
                (
                    steps,
                    (damping * (period + 1.0) - 1.0).max(-0.9),
                    period * period,
                    setting.is_high_pass,
                )
            });
        }
        let from = std::mem::replace(&mut last_input, input);
        let Some((steps, drag, inertia, is_high_pass)) = active else {
            (level, slope) = (input, input - from);
            return input;
        };
        for step in 1..=steps as u8 {
            let pull = from + (input - from) * f64::from(step) / steps - level;
            let rise = (pull + inertia * slope / steps) / (1.0 + drag + inertia);
            (level, slope) = (level + rise, rise * steps);
        }
        if is_high_pass { input - level } else { level }
    })
}

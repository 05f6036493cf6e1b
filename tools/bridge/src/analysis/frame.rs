//! Lets locals whose lifetimes never overlap share stack space. C's scopes cannot express LLVM's
//! lifetime markers, so gcc would give each local its own.

use crate::ir::{Body, Call, Callee, Op};
use std::collections::{BTreeSet, HashMap};

/// Stack space for one or more `alloca`s.
pub struct Slot<'a> {
    pub size: u32,
    pub align: u32,
    pub locals: Vec<&'a str>,
}

pub struct Frame<'a> {
    pub slots: Vec<Slot<'a>>,
}

/// For each local with lifetime markers, those that may be live when it starts.
type Overlaps<'a> = HashMap<&'a str, BTreeSet<&'a str>>;

impl<'a> Frame<'a> {
    pub fn of(body: &Body<'a>) -> Self {
        let mut locals: Vec<_> = body
            .statements()
            .filter_map(|statement| match statement.op {
                Op::Alloca { size, align } => Some((statement.result?, size, align)),
                _ => None,
            })
            .collect();
        locals.sort_by_key(|&(_, size, _)| std::cmp::Reverse(size));

        let overlaps = overlaps(body);
        let ends_before = |a, b| overlaps.get(b).is_some_and(|live| !live.contains(a));
        let mut slots: Vec<Slot> = Vec::new();
        for (name, size, align) in locals {
            let is_apart = |other: &&'a str| ends_before(*other, name) && ends_before(name, *other);
            match slots.iter_mut().find(|slot| slot.locals.iter().all(is_apart)) {
                Some(slot) => {
                    slot.align = slot.align.max(align);
                    slot.locals.push(name);
                }
                None => slots.push(Slot { size, align, locals: vec![name] }),
            }
        }
        Self { slots }
    }
}

/// Propagates "may be live" forward until nothing changes.
fn overlaps<'a>(body: &Body<'a>) -> Overlaps<'a> {
    let mut overlaps = Overlaps::new();
    let mut live_in: Vec<Option<BTreeSet<&str>>> = vec![None; body.blocks.len()];
    let mut pending = BTreeSet::from([0]);
    while let Some(index) = pending.pop_first() {
        let mut live = live_in[index].clone().unwrap_or_default();
        for statement in &body.blocks[index].statements {
            match marker(&statement.op) {
                Some((Marker::Start, local)) => {
                    overlaps.entry(local).or_default().extend(&live);
                    live.insert(local);
                }
                Some((Marker::End, local)) => _ = live.remove(local),
                None => {}
            }
            for next in statement.op.successors().into_iter().map(|label| body.index_of(label)) {
                if !live_in[next].as_ref().is_some_and(|known| known.is_superset(&live)) {
                    live_in[next].get_or_insert_default().extend(&live);
                    pending.insert(next);
                }
            }
        }
    }
    overlaps
}

enum Marker {
    Start,
    End,
}

fn marker<'a>(op: &Op<'a>) -> Option<(Marker, &'a str)> {
    let Op::Call(Call { callee: Callee::Intrinsic(name), arguments, .. }) = op else { return None };
    let marker = match *name {
        "lifetime.start.p0" => Marker::Start,
        "lifetime.end.p0" => Marker::End,
        _ => return None,
    };
    Some((marker, arguments.first()?.operand.local()?))
}

//! A first circuit for a table: the nearest B/S rule, with some squares added and some taken away.
//!
//! ```text
//!   lives = (by count | added) & !removed
//! ```
//!
//! Each of the three is an or of products. The factors come from a stock of wires that count the neighbors
//! and tell their arrangements apart, so that one product of a few wires makes up an isotropic letter.

use std::array::from_fn;
use std::cmp::Reverse;

use cellarium_core::rule::Table;

use super::netlist::Op::{And, AndNot, Or, Xor};
use super::netlist::{ALWAYS, Netlist, Wire};
use super::set::Set;

/// A longer draft would not get short enough to use.
const MOST_WIRES: usize = 400;

/// `None` if the table has too little order in it.
pub(super) fn draft(table: &Table) -> Option<Netlist> {
    let (mut netlist, goal) = (Netlist::new(), Set::from_fn(|square| table.lives(square)));
    // Cells that make no difference are not counted, which suits hex and von Neumann rules too.
    let cells = Table::offsets().filter(|&at| table.depends_on(at)).map(Table::bit);
    let neighbors = cells.sum::<u16>() & !Table::CENTER;
    let never = netlist.gate(Xor, ALWAYS, ALWAYS);
    let cells = from_fn(|cell| if neighbors >> cell & 1 == 1 { cell } else { never });
    stock_counts(&mut netlist, cells);
    stock_arrangements(&mut netlist, cells);

    // The squares that a B/S rule cannot tell apart.
    let group = |square: u16| {
        2 * (square & neighbors).count_ones() + u32::from(square & Table::CENTER != 0)
    };
    let groups =
        Vec::from_iter((0..18).map(|number| Set::from_fn(|square| group(square) == number)));
    let mostly_live = groups.iter().filter(|&&group| 2 * (group & goal).len() > group.len());
    let by_count = mostly_live.fold(Set::EMPTY, |all, &group| all | group);
    let is_count =
        |truth| groups.iter().all(|&group| [Set::EMPTY, group].contains(&(group & truth)));

    let base = cover(&mut netlist, &is_count, by_count, !by_count)?;
    let removed = cover(&mut netlist, &|_| true, by_count & !goal, goal)?;
    let barred = !goal & !netlist.truths[removed];
    let added = cover(&mut netlist, &|_| true, goal & !by_count, barred)?;
    let either = netlist.gate(Or, base, added);
    netlist.output = netlist.gate(AndNot, either, removed);
    netlist.tidy();
    Some(netlist)
}

/// Adds the bits of the number of neighbors.
fn stock_counts(netlist: &mut Netlist, [nw, n, ne, w, _, e, sw, s, se]: [Wire; 9]) {
    let (above, below) = (netlist.add3(nw, ne, n), netlist.add3(sw, se, s));
    let sides = netlist.add2(w, e);
    let [_, carry] = netlist.add3(above[0], sides[0], below[0]);
    let [twos, fours] = netlist.add3(above[1], sides[1], below[1]);
    let [_, carry] = netlist.add2(twos, carry);
    netlist.add2(fours, carry);
    netlist.gate(Or, fours, carry);
}

/// Adds the numbers of live edges and of live corners, and how they lie to one another.
fn stock_arrangements(netlist: &mut Netlist, [nw, n, ne, w, _, e, sw, s, se]: [Wire; 9]) {
    let [level, upright, top, bottom] =
        [(w, e), (n, s), (nw, ne), (sw, se)].map(|(a, b)| netlist.add2(a, b));
    for (a, b) in [(level, upright), (top, bottom)] {
        let ([_, carry], [twos, _]) = (netlist.add2(a[0], b[0]), netlist.add2(a[1], b[1]));
        netlist.gate(Or, carry, twos);
    }
    // Whether two live edges, or two live corners, are opposite.
    let (falling, rising) = (netlist.gate(Xor, nw, se), netlist.gate(Xor, ne, sw));
    netlist.gate(And, falling, rising);
    netlist.gate(Or, falling, rising);
    netlist.gate(Or, level[0], upright[0]);
    // Once those are known, a parity tells the remaining letters apart.
    let [turn, left] = [(n, w), (nw, sw)].map(|(a, b)| netlist.gate(Xor, a, b));
    let [north, west] = [(n, top[0]), (w, left)].map(|(a, b)| netlist.gate(Xor, a, b));
    select(netlist, upright[0], north, west);
    let edge = select(netlist, top[0], w, n);
    for (a, b) in [(level[0], top[0]), (level[1], top[0]), (turn, nw), (turn, falling), (edge, nw)]
    {
        netlist.gate(Xor, a, b);
    }
}

fn select(netlist: &mut Netlist, condition: Wire, if_on: Wire, if_off: Wire) -> Wire {
    let difference = netlist.gate(Xor, if_on, if_off);
    let change = netlist.gate(And, difference, condition);
    netlist.gate(Xor, change, if_off)
}

/// A wire that is on in all the `wanted` squares and in none of the `barred` ones. It is made of the wires
/// whose truth tables are `allowed`.
fn cover(
    netlist: &mut Netlist,
    allowed: &dyn Fn(Set) -> bool,
    mut wanted: Set,
    barred: Set,
) -> Option<Wire> {
    let mut sum = netlist.gate(Xor, ALWAYS, ALWAYS);
    while let Some(square) = wanted.first() {
        let factor = |(wire, &truth): (Wire, &Set)| {
            let is_negated = !truth.contains(square);
            Factor { wire, is_negated, truth: if is_negated { !truth } else { truth } }
        };
        let stock = netlist.truths.iter().enumerate().filter(|&(_, &truth)| allowed(truth));
        let mut factors = choose(&Vec::from_iter(stock.map(factor)), wanted, barred)?;
        // In one order, products share their first gates.
        factors.sort_unstable_by_key(|factor| (factor.is_negated, Reverse(factor.wire)));
        let product = factors.iter().fold(ALWAYS, |product, factor| {
            netlist.gate(if factor.is_negated { AndNot } else { And }, product, factor.wire)
        });
        (wanted, sum) = (wanted & !netlist.truths[product], netlist.gate(Or, sum, product));
        if netlist.gates.len() > MOST_WIRES {
            return None;
        }
    }
    Some(sum)
}

#[derive(Clone, Copy)]
struct Factor {
    wire: Wire,
    is_negated: bool,
    truth: Set,
}

/// A few factors whose product is on in many of the `wanted` squares and in none of the `barred` ones.
fn choose(factors: &[Factor], wanted: Set, barred: Set) -> Option<Vec<Factor>> {
    let (mut good, mut bad, mut chosen) = (wanted, barred, Vec::new());
    while !bad.is_empty() {
        // A factor is worth the good squares that it keeps, times what it tells about them.
        let purity = |good: u32, bad: u32| (good as f32 / (good + bad) as f32).ln();
        let before = purity(good.len(), bad.len());
        let worth = |factor: &Factor| {
            let kept = (good & factor.truth).len();
            kept as f32 * (purity(kept, (bad & factor.truth).len()) - before)
        };
        let useful = factors.iter().filter(|factor| !(bad & !factor.truth).is_empty());
        let (_, &best) =
            useful.rev().map(|it| (worth(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (good, bad) = (good & best.truth, bad & best.truth);
        chosen.push(best);
    }
    // Later factors may have made an earlier one needless.
    for index in (0..chosen.len()).rev() {
        let factor = chosen.remove(index);
        if !chosen.iter().fold(barred, |left, other| left & other.truth).is_empty() {
            chosen.insert(index, factor);
        }
    }
    Some(chosen)
}

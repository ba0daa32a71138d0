//! BSFKL: `R1,B3,S2-3,F0-8,K,L0-8,NM`, or `b3s23f012345678kl012345678` as Catagolue has it.
//!
//! B, S and L are counts of the neighbors in state 1, and F and K of those in state 2. State 0 becomes 1
//! on B and F together. State 1 becomes 0 on K, or else stays on S, or else becomes 2. State 2 becomes 0 on L.

use std::sync::Arc;

use cellarium_core::rule::{Definition, Family, RangeCounts, Spans, Sums};
use cellarium_core::{State, Transition};
use nom::Parser;
use nom::character::complete::{char, digit0};
use nom::combinator::opt;
use nom::sequence::preceded;

use super::range::{Written, counts, has_field, last_field, list, range, spans};
use super::shape::Shape;
use crate::syntax::{Checked, letter, whole};

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    if has_field(text, b'f') {
        return Some(
            with_commas(text)
                .map_err(|fault| fault.or_advise("write it as R1,B3,S2-3,F0-8,K,L0-8,NM")),
        );
    }
    let digits = |name| preceded((opt(char('/')), letter(name)), digit0);
    (digits('b'), digits('s'), digits('f'), digits('k')).parse(text).ok()?;
    let sets = match whole(text, (digits('b'), digits('s'), digits('f'), digits('k'), digits('l')))
    {
        Ok(sets) => sets,
        Err(fault) => {
            return Some(Err(fault.advise("a BSFKL rule has all five letters, as in b3s23f01kl8")));
        }
    };
    let written = <[&[u8]; 5]>::from(sets).map(|digits| {
        digits
            .chunks(1)
            .map(|digit| (digit, i64::from(digit[0] - b'0')..=i64::from(digit[0] - b'0')))
            .collect()
    });
    Some(checked(written, 8).map(|sets| {
        let spell = |(name, set): (char, &Spans)| {
            format!(
                "{name}{}",
                (0..=8)
                    .filter(|&count| set.contains(count))
                    .map(|count| count.to_string())
                    .collect::<String>()
            )
        };
        define("bsfkl".chars().zip(&sets).map(spell).collect(), Shape::moore(1), &sets)
    }))
}

fn with_commas(text: &[u8]) -> Checked<'_, Definition> {
    let (rest, (range, written)) =
        (range, (counts('b'), counts('s'), counts('f'), counts('k'), counts('l'))).parse(text)?;
    let shape = last_field(rest, range)?;
    let sets = checked(written.into(), shape.total())?;
    let [b, s, f, k, l] = sets.each_ref().map(list);
    Ok(define(format!("R{range},B{b},S{s},F{f},K{k},L{l},N{}", shape.name), shape, &sets))
}

fn checked(written: [Vec<Written<'_>>; 5], most: i64) -> Checked<'_, [Spans; 5]> {
    let [b, s, f, k, l] = written.map(|set| spans(&set, most));
    Ok([b?, s?, f?, k?, l?])
}

fn define(name: String, shape: Shape, [b, s, f, k, l]: &[Spans; 5]) -> Definition {
    shape.define(name, Family::Bsfkl, 3, |weights| {
        let test = |values: &[u8], first: &Spans, second: &Spans| {
            Arc::new(RangeCounts::with_values(
                weights.clone(),
                values,
                first.clone(),
                second.clone(),
            ))
        };
        let tests =
            vec![test(&[0, 1], b, s), test(&[0, 0, 1], f, k), test(&[0, 1], l, &Spans::default())];
        let answer = |verdicts: &u8, cell: State| {
            let [b, s, f, k, l] = std::array::from_fn(|set| verdicts >> set & 1 == 1);
            match cell {
                0 => (b && f).into(),
                1 if k => 0,
                1 if s => 1,
                2 if l => 0,
                _ => 2,
            }
        };
        Transition::Sums(Arc::new(Sums::new(
            3,
            tests,
            0,
            |all, test, verdict| all | verdict << (2 * test),
            answer,
        )))
    })
}

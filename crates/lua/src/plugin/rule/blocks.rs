//! Rules by blocks. The cells of a block each get a transition that reads all four and shares one draw.

use std::sync::Arc;

use cellarium_core::rule::{Blocks, Diagram, DiagramTooLarge, Results};
use cellarium_core::{Cancel, Point, State, Transition};
use mlua::Result;

use super::oracle::Oracle;
use super::results::Block;
use crate::error::OrFault;

/// At most this many blocks are worked out in advance: all those of 32 states.
const MAX_CASES: usize = 1 << 20;

/// Which cell of its block the one `at` is at some `time`, from 0 for NW to 3 for SE.
pub(super) fn corner(at: Point, time: u32) -> usize {
    (((at.x + i64::from(time)) & 1) + 2 * ((at.y + i64::from(time)) & 1)) as usize
}

/// The offsets of the cells of a block, from one `corner` of it.
pub(super) fn offsets(corner: usize) -> [Point; 4] {
    let place = |corner: usize| Point::new(corner as i64 % 2, corner as i64 / 2);
    std::array::from_fn(|other| place(other) - place(corner))
}

/// What the function does at one place and time.
pub(super) struct BlockTable {
    /// The transition of each corner.
    pub corners: [Transition; 4],
    /// If it has no chance, what each block becomes. A block's number has its cells as digits, NW's lowest.
    certain: Option<Vec<Block>>,
}

fn block(number: usize, states: usize) -> Block {
    std::array::from_fn(|corner| (number / states.pow(corner as u32) % states) as State)
}

fn number(block: Block, states: usize) -> usize {
    block.iter().rfold(0, |number, &state| number * states + usize::from(state))
}

/// The transition of one corner, given its answer for each block's number.
fn diagram(corner: usize, states: usize, answer: impl Fn(usize) -> u16) -> Result<Transition> {
    let read = |number: &usize, depth: usize, state: State| {
        number + usize::from(state) * states.pow(depth as u32)
    };
    let answer = |&number: &usize| Ok::<_, DiagramTooLarge>(answer(number).into());
    let diagram = Diagram::numbered(states, offsets(corner).into(), usize::MAX, 0, read, answer);
    Cancel::poll().or_fault()?;
    Ok(Transition::Diagram(Arc::new(diagram.or_fault()?)))
}

impl BlockTable {
    /// Asks about every block; `None` if that would take too much.
    pub fn new(oracle: &Oracle, seed: u64) -> Result<Option<BlockTable>> {
        let states = oracle.description.states;
        let (mut results, mut answers) = (<[Results; 4]>::default(), Vec::new());
        for number in 0..states.pow(4) {
            if states.pow(4) > MAX_CASES || oracle.is_spent() {
                return Ok(None);
            }
            Cancel::poll().or_fault()?;
            let mut numbers = [0; 4];
            for (corner, odds) in oracle.ask_block(block(number, states))?.into_iter().enumerate() {
                numbers[corner] = results[corner].number(odds).or_fault()?;
            }
            answers.push(numbers);
        }
        let is_certain = !results.iter().any(Results::has_chance);
        let certain =
            is_certain.then(|| answers.iter().map(|it| it.map(|state| state as State)).collect());
        let transition = |(corner, results): (usize, Results)| {
            let cases = diagram(corner, states, |number| answers[number][corner])?;
            Ok(results.transition(cases, offsets(corner)[0], seed))
        };
        let corners =
            results.into_iter().enumerate().map(transition).collect::<Result<Vec<_>>>()?;
        Ok(Some(BlockTable { corners: corners.try_into().expect("there are four"), certain }))
    }

    /// The table that undoes this one, if no two blocks become the same.
    pub fn inverse(&self, states: usize) -> Result<Option<BlockTable>> {
        let Some(next) = &self.certain else { return Ok(None) };
        let mut sources = vec![None; next.len()];
        (0..)
            .zip(next)
            .for_each(|(from, &to)| sources[number(to, states)] = Some(block(from, states)));
        let Some(sources) = sources.into_iter().collect::<Option<Vec<Block>>>() else {
            return Ok(None);
        };
        let [nw, ne, sw, se] =
            [0, 1, 2, 3].map(|corner| diagram(corner, states, |it| sources[it][corner].into()));
        Ok(Some(BlockTable { corners: [nw?, ne?, sw?, se?], certain: Some(sources) }))
    }

    /// The phases of a rule that always does this. With two states they are those of a Margolus rule string.
    pub fn phases(&self, states: usize) -> Vec<Transition> {
        let Some(blocks) = self.certain.as_ref().filter(|_| states == 2) else {
            return [0, 1, 2, 3, 3, 2, 1, 0].map(|corner| self.corners[corner].clone()).into();
        };
        let next = std::array::from_fn(|from| number(blocks[from], 2) as u8);
        (0..2).flat_map(|offset| Blocks { next, offset }.tables().map(Transition::Table)).collect()
    }
}

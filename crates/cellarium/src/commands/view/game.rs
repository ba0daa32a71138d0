//! The two-color game: under Immigration, a player wins when every live cell is theirs.

use std::collections::HashSet;

use cellarium_analysis::{Kind, classify};
use cellarium_core::{BigUint, Pattern, Rect, Rule, Snapshot, State};
use cellarium_engine::{Options, World};
use cellarium_io::Library;
use cellarium_render::live::count;

use super::timeline::Timeline;
use crate::failure::Outcome;

/// How far ahead a board is run to see if it settles.
const FORESIGHT: u32 = 20_000;

#[derive(Default)]
pub struct Game {
    /// The games that each player has won.
    wins: [u32; 2],
    /// The fingerprints of the boards on which they ended, so that a replay does not count again.
    endings: HashSet<u64>,
    round: Option<Round>,
}

/// What is known of a board while it is only run on.
struct Round {
    /// The board as it was last left.
    board: Snapshot,
    /// The generation from which nothing new happens, if that is in sight.
    settles_at: Option<BigUint>,
}

/// The cells that are in one state.
pub fn only(cells: &Pattern, state: State) -> Pattern {
    cells.map_states(|it| State::from(it == state))
}

/// A player's part of a board: the left half for state 1 and the right for state 2, a little apart.
pub fn side_of(player: State, board: Rect) -> Rect {
    let width = (board.width / 2 - 1).max(1);
    Rect { x: if player == 1 { board.x } else { board.right() - width }, width, ..board }
}

/// Whether each player has cells.
fn survivors(cells: &Pattern) -> [bool; 2] {
    [1, 2].map(|player| !only(cells, player).is_empty())
}

impl Game {
    /// A game, if this is its rule. It goes on with the score of an `old` one.
    pub fn under(rule: &Rule, library: &Library, old: Option<Game>) -> Option<Game> {
        let is_its_rule =
            rule.states() == 3 && library.automaton("Immigration", None).ok()?.rule() == rule;
        is_its_rule.then(|| old.unwrap_or_default())
    }

    /// The games that each player has won, once there are any.
    pub fn wins(&self) -> Option<[u32; 2]> {
        (self.wins != [0; 2]).then_some(self.wins)
    }

    /// Runs the board on. If the game ends on the way, it stops there and gives the result.
    pub fn advance(
        &mut self,
        timeline: &mut Timeline,
        generations: &BigUint,
    ) -> Outcome<Option<String>> {
        let board = timeline.world.snapshot();
        if survivors(&board.pattern) != [true; 2] {
            timeline.advance(generations)?;
            return Ok(None);
        }
        let is_same = |round: &Round| {
            round.board.generation == board.generation && round.board.pattern == board.pattern
        };
        let settles_at = match self.round.take().filter(is_same) {
            Some(round) => round.settles_at,
            None => settling(&board, &timeline.engine)?,
        };
        let unsettled =
            settles_at.iter().filter(|&at| *at > board.generation).map(|at| at - &board.generation);
        let most = unsettled.fold(generations.clone(), BigUint::min);
        timeline.advance(&while_both_live(&board, most, &timeline.engine)?)?;

        let board = timeline.world.snapshot();
        let (when, is_settled) =
            (count(&board.generation), settles_at.as_ref() == Some(&board.generation));
        let result = match survivors(&board.pattern) {
            [true, true] if is_settled => {
                Some(format!("a draw: the board has settled at generation {when}"))
            }
            [true, true] => None,
            [false, false] => Some(format!("a draw: both died at generation {when}")),
            [first_lives, _] => {
                let winner = usize::from(!first_lives);
                self.wins[winner] += u32::from(self.endings.insert(
                    board.pattern.fingerprint()
                        ^ board.generation.iter_u64_digits().next().unwrap_or(0),
                ));
                Some(format!("player {} wins at generation {when}", winner + 1))
            }
        };
        self.round = Some(Round { board, settles_at });
        Ok(result)
    }
}

/// The generation, after this one, by which a board has settled. A color that is there then stays.
fn settling(board: &Snapshot, engine: &Options) -> Outcome<Option<BigUint>> {
    let mut options = classify::Options::default();
    (options.statistics, options.generations) = (false, Some(FORESIGHT.into()));
    // The viewer must not stall, even if a large game then goes uncalled.
    options.time = Some(1.0);
    let found = classify(board, &options, engine)?;
    let settles =
        matches!(found.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship | Kind::Ash);
    Ok(found.onset.filter(|_| settles).map(|onset| &board.generation + onset.max(1)))
}

/// The generations until a color is gone, or the `most` if both last so long. A color never comes
/// back, so the span can be halved.
fn while_both_live(board: &Snapshot, most: BigUint, engine: &Options) -> Outcome<BigUint> {
    let (mut board, mut lived, mut over) = (board.clone(), BigUint::ZERO, most);
    // The first try is the last generation that could cut the run short.
    let mut next = over.clone().max(1u8.into()) - 1u8;
    while next > lived {
        let mut world = World::new(&board, engine)?;
        world.advance(&(&next - &lived))?;
        match survivors(&world.pattern()) {
            [true, true] => (board, lived) = (world.snapshot(), next),
            _ => over = next,
        }
        next = (&lived + &over) / 2u8;
    }
    Ok(over)
}

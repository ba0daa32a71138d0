//! What Golly cannot read, though the format can hold it.

use cellarium_core::rule::{Background, Family};
use cellarium_core::{BigInt, Rule, Snapshot};

use super::Format;
use crate::rule::{self, grid};

/// Golly breaks longer lines.
pub(super) const LONGEST_LINE: usize = 20_000;

/// Golly reads coordinates as 32-bit numbers in every format but macrocell.
const FARTHEST: i32 = i32::MAX;

/// Why Golly would refuse or misread a file of `snapshot`, and what to use instead.
pub(super) fn objection(snapshot: &Snapshot, format: Format) -> Option<String> {
    let (automaton, bounds) = (&snapshot.automaton, snapshot.pattern.bounds());
    let rule = automaton.rule();
    let is_far = bounds.as_ref().is_some_and(|it| {
        let (right, bottom) = (it.right(), it.bottom());
        let spans = [&it.width, &it.height].map(|side| BigInt::from(side.clone()));
        let mut edges = [&it.x, &it.y, &right, &bottom].into_iter().chain(&spans);
        edges.any(|edge| *edge.magnitude() > FARTHEST.unsigned_abs().into())
    });
    let is_out_of_phase = rule.definition().transition().is_none()
        && rule.period().time(&snapshot.generation) != 0
        && rule.definition().family != Family::LuaPlugin;
    let words = match format {
        Format::Rle if is_out_of_phase => {
            "under this rule the generation matters, and LifeViewer ignores it; for LifeViewer, save a generation at which the rule starts over, such as 0"
        }
        Format::Plaintext if bounds?.width >= LONGEST_LINE.into() => {
            "Golly breaks rows of plaintext at 20,000 cells; for Golly, save it as .rle"
        }
        // Plaintext has neither rule nor position, and says so.
        Format::Plaintext => return None,
        _ if let Some(peer) = only_peer(rule) => {
            return Some(format!("Golly cannot run this {} rule{peer}", rule.definition().family));
        }
        _ if rule::has_hex_letters(rule) => {
            "Golly has no isotropic hex rules, though LifeViewer has; for Golly, export the rule with \
             `cellarium rule RULE -o NAME.rule`, and save the pattern under -r NAME.rule"
        }
        _ if !grid::is_known_to_golly(automaton) => {
            "Golly does not have this grid under this rule; for Golly, save it with -t infinite, or on \
             a torus or a bounded plane whose sides are at least twice the rule's range"
        }
        Format::Macrocell if grid::written_range(rule).is_some() => {
            "Golly reads no macrocell under Larger than Life or HROT rules; for Golly, save it as .rle"
        }
        Format::Macrocell if rule.background() == Background::Strobing => {
            "Golly reads no macrocell under a B0 rule whose background alternates; for Golly, save it as .rle"
        }
        Format::Rle | Format::Life106 if is_far => {
            "Golly reads coordinates past 2^31 only from macrocell; for Golly, save it as .mc"
        }
        _ => return None,
    };
    Some(words.into())
}

/// If Golly lacks the rule, the end of a sentence that says who has it.
fn only_peer(rule: &Rule) -> Option<&'static str> {
    use Family::*;
    let has_decay_and_b0 = rule.states() > 2 && rule.background() != Background::Dead;
    match rule.definition().family {
        _ if rule.lattice().geometry().dimensions == 1 => Some(", nor can LifeViewer"),
        Margolus if rule.fills_space() || rule.period().lead > 0 => Some(", nor can LifeViewer"),
        Alternating if rule.period().t > 2 => Some(", though CAViewer may"),
        Bsfkl | ExtendedGenerations | Deficient => Some(", though CAViewer or lifelib can"),
        _ if has_decay_and_b0 => Some(" with B0, though CAViewer can"),
        Wolfram if !rule.name().ends_with(['1', '3', '5', '7', '9']) => None,
        Wolfram | Alternating | Triangular | Tripod | Margolus | Partitioned => {
            Some(", though LifeViewer can")
        }
        _ => None,
    }
}

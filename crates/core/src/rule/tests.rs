use super::*;
use crate::Point;

fn rule(states: usize, lattice: Lattice, transition: Transition) -> Result<Rule, RuleError> {
    Rule::new(Definition::new("test".into(), Family::Closure, states, lattice, transition))
}

/// The diagram of a function of the center and then the ring.
fn diagram(states: usize, ring: Neighborhood, next: impl Fn(&[State]) -> State) -> Transition {
    let offsets = [&[Point::ORIGIN], ring.ring()].concat();
    let read = |seen: &Vec<State>, _, state| [seen.as_slice(), &[state]].concat();
    let answer = |seen: &Vec<State>| Ok::<_, DiagramTooLarge>(next(seen));
    Transition::Diagram(
        Diagram::build(states, offsets, 1 << 20, vec![], read, answer).unwrap().into(),
    )
}

fn live(cells: &[State]) -> usize {
    cells[1..].iter().filter(|&&cell| cell == 1).count()
}

#[test]
fn a_diagram_with_decay_lowers_to_counts() {
    let brain = diagram(3, Neighborhood::Moore, |cells| {
        decay(cells[0], cells[0] == 0 && live(cells) == 2, 3)
    });
    let rule = rule(3, Lattice::Square, brain).unwrap();
    let expected = Counts { neighborhood: Neighborhood::Moore, birth: 0b100, survival: 0 };
    assert!(matches!(rule.phases(), [Transition::Counts(counts)] if *counts == expected));
}

#[test]
fn symmetries_follow_from_the_transition() {
    let order = |lattice, transition| rule(3, lattice, transition).unwrap().symmetries().len();
    let sum = |cells: &[State]| cells.iter().sum::<State>() % 3;
    let pinwheel = |cells: &[State]| (1..=4).any(|i| cells[i] == 1 && cells[i % 4 + 1] == 2).into();
    assert_eq!(order(Lattice::Hex, diagram(3, Neighborhood::Hex, sum)), 12);
    assert_eq!(order(Lattice::Square, diagram(3, Neighborhood::Moore, sum)), 8);
    assert_eq!(order(Lattice::Square, diagram(3, Neighborhood::VonNeumann, pinwheel)), 4);
    assert_eq!(order(Lattice::Square, diagram(3, Neighborhood::Moore, |cells| cells[1])), 2);
    let one_case = |cells: &[State]| State::from(cells == [2, 1, 2, 2, 1, 0, 2, 2, 2]) * 2;
    assert_eq!(order(Lattice::Square, diagram(3, Neighborhood::Moore, one_case)), 1);
    assert_eq!(order(Lattice::Square, Transition::Table(Table::from_fn(|square| square == 3))), 1);
}

#[test]
fn b0_is_run_relative_to_the_background() {
    let counts = |birth, survival| {
        Transition::Counts(Counts { neighborhood: Neighborhood::Moore, birth, survival })
    };
    let anti_life = rule(2, Lattice::Square, counts(0b1_1001_1111, 0b1_1101_1111)).unwrap();
    assert_eq!(anti_life.background(), Background::Alive);
    assert!(matches!(anti_life.phases(), [Transition::Counts(Counts::LIFE)]));

    let strobing = rule(2, Lattice::Square, counts(0b1001, 0b1100)).unwrap();
    assert_eq!(strobing.background(), Background::Strobing);
    assert!(strobing.phases().iter().all(|phase| phase.next(2, &[0; 9]) == Ok(0)));
    let decaying = rule(3, Lattice::Square, counts(1, 0)).unwrap();
    assert_eq!(
        [0u8, 1, 2, 3].map(|generation| decaying.background_at(&generation.into())),
        [0, 1, 2, 0]
    );
}

#[test]
fn a_period_allows_the_moves_that_keep_every_phase() {
    let period = Period { x: 3, y: 2, t: 2, skew: 1, ..Period::ONE };
    let cells = || crate::Rect::new(-7, -7, 15, 15).points();
    for shift in cells() {
        let keeps = cells().all(|at| period.phase(at + shift, 1) == period.phase(at, 1));
        assert_eq!((period.allows(shift, 4), period.allows(shift, 3)), (keeps, false));
        assert_eq!(period.far_place(&shift.x.into(), &shift.y.into()), period.place(shift));
    }
    assert!(period.allows(Point::new(1, 2), 0) && !period.allows(Point::new(0, 2), 0));
}

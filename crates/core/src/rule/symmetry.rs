//! Finding the symmetries of its lattice that a rule obeys.

use super::{Definition, Diagram, RangeCounts, Table, Transition};
use crate::transform::Pivot;
use crate::{Point, Rect, State, Transform};

/// The symmetries of the rule's lattice, in their order. If it has blocks, they are about the middle of one.
pub(super) fn of_lattice(rule: &Definition) -> Vec<Transform> {
    let (period, mut group) = (rule.period, rule.lattice.symmetries());
    let has_blocks = period.x.is_multiple_of(2) && period.y.is_multiple_of(2);
    if has_blocks && group.iter().all(|each| each.upright().is_some()) {
        group.iter_mut().for_each(|each| *each = each.about(Pivot::Corner));
    }
    group
}

/// The symmetries that `rule` is known to obey, starting with the identity.
pub(super) fn obeyed(rule: &Definition) -> Vec<Transform> {
    let mut group = of_lattice(rule);
    group.retain(|&each| each == Transform::IDENTITY || obeys(rule, each));
    // A test that gave up must not leave a set that is no group.
    let closed = |a: &Transform| group.iter().all(|b| group.contains(&a.then(*b)));
    if group.iter().all(closed) { group } else { vec![Transform::IDENTITY] }
}

/// Whether each cell, at each time, does what its image does with the images of its neighbors.
fn obeys(rule: &Definition, transform: Transform) -> bool {
    let period = rule.period;
    if period.is_uniform() && rule.turned_state.is_none() {
        return rule.transitions.iter().all(|it| it.obeys(transform));
    }
    let [x, y, skew] = [period.x, period.y, period.skew].map(i64::from);
    let keeps_phases = |shift| period.allows(transform.apply_to_shift(shift), 0);
    let agrees = |at: Point, time: u32| {
        let image = transform.apply(at);
        let [own, other] = [at, image].map(|at| &rule.transitions[period.phase(at, time)]);
        let offset = |offset| transform.apply(at + offset) - image;
        match (own, other, rule.turned_state) {
            (Transition::Diagram(own), Transition::Diagram(other), turned) => {
                let state = |by, state| turned.map_or(state, |turned| turned(by, state));
                let (there, back) = (transform, transform.inverse());
                moved_diagram(own, offset, |it| state(there, it), |it| state(back, it)).digest()
                    == other.digest()
            }
            (_, _, Some(_)) => false,
            (_, _, None) => is_image(own, other, offset),
        }
    };
    [Point::new(x, 0), Point::new(skew, y)].into_iter().all(keeps_phases)
        && (0..period.t).all(|time| Rect::new(0, 0, x, y).points().all(|at| agrees(at, time)))
}

/// Whether `other` is known to do what `own` does, with each neighbor at the `offset` of its old one.
fn is_image(own: &Transition, other: &Transition, offset: impl Fn(Point) -> Point) -> bool {
    let counts_agree = |own: &RangeCounts, other: &RangeCounts| {
        let weights = own.weights().iter().map(|&(at, weight)| (offset(at), weight));
        let values: Vec<u8> = (0..=State::MAX).map(|state| own.value(state)).collect();
        let (birth, survival) = (own.birth().clone(), own.survival().clone());
        RangeCounts::with_values(weights, &values, birth, survival) == *other
    };
    match (own, other) {
        (Transition::Range(own), Transition::Range(other)) => counts_agree(own, other),
        (Transition::Sums(own), Transition::Sums(other)) => {
            own.choice().layers() == other.choice().layers()
                && own.tests().iter().zip(other.tests()).all(|(a, b)| counts_agree(a, b))
        }
        _ => own.table().zip(other.table()).is_some_and(|(own, other)| {
            moved_table(&own, &offset).is_some_and(|moved| moved == other)
        }),
    }
}

/// `None` if a cell that matters would leave the square.
fn moved_table(table: &Table, offset: impl Fn(Point) -> Point) -> Option<Table> {
    let bits =
        |at| Some(offset(at)).filter(|to| to.reach() <= 1).map(|to| [at, to].map(Table::bit));
    let moves: Vec<[u16; 2]> =
        Table::offsets().filter(|&at| table.depends_on(at)).map(bits).collect::<Option<_>>()?;
    Some(Table::from_fn(|square| {
        table.lives(moves.iter().filter(|[_, to]| square & to != 0).map(|[from, _]| from).sum())
    }))
}

/// The diagram of the images of cells, whose states are turned `there` and `back`.
fn moved_diagram(
    diagram: &Diagram,
    offset: impl Fn(Point) -> Point,
    there: impl Fn(State) -> State,
    back: impl Fn(State) -> State,
) -> Diagram {
    let (states, offsets) = (diagram.states(), diagram.offsets().iter().map(|&at| offset(at)));
    let read = |&node: &u32, depth: usize, state: State| {
        diagram.layers()[depth][node as usize * states + usize::from(back(state))]
    };
    Diagram::small(states, offsets.collect(), 0, read, |&state| there(state as State))
}

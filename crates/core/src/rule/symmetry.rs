//! Finding the symmetries of its lattice that a rule obeys.

use super::Definition;
use crate::Transform;

/// The symmetries that `rule` is known to obey, starting with the identity.
pub(super) fn obeyed(rule: &Definition) -> Vec<Transform> {
    let mut group = rule.lattice.symmetries();
    // Where the phases lie is not checked, so such a rule is not known to obey any.
    let obeys = |each| rule.period.is_uniform() && rule.transitions.iter().all(|it| it.obeys(each));
    group.retain(|&each| each == Transform::IDENTITY || obeys(each));
    // A test that gave up must not leave a set that is no group.
    let closed = |a: &Transform| group.iter().all(|b| group.contains(&a.then(*b)));
    if group.iter().all(closed) { group } else { vec![Transform::IDENTITY] }
}

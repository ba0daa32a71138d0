//! A user's own names for rules, from a `named.txt` in each folder of the search path.

use cellarium_core::Rule;
use cellarium_notation::builtin::Listing;
use cellarium_notation::error::{Error, Result, shorten};
use cellarium_notation::limits::MAX_RULE_BYTES;
use cellarium_notation::named::{self, Named};
use cellarium_notation::names::Likeness;

use super::{Context, Library};
use crate::text;

/// What a user's name stands for.
pub(super) struct OwnName {
    /// The file and the line.
    place: String,
    rule: String,
}

impl Library {
    /// The rules that are named in the search path.
    #[doc(hidden)]
    pub fn named_rules(&self) -> Vec<Listing> {
        let (mut listings, mut warnings) = (Vec::new(), Vec::new());
        self.each_name(&mut warnings, |line, _| listings.push(line.into()));
        self.warn_once(warnings);
        listings
    }

    /// The lines that have `name`, in the order of the search path.
    pub(super) fn own_names(
        &self,
        name: &str,
        warnings: &mut Vec<String>,
    ) -> Vec<(Likeness, OwnName)> {
        let (mut found, mut faults) = (Vec::<(Likeness, OwnName)>::new(), Vec::new());
        self.each_name(&mut faults, |line, place| {
            found.extend(
                line.likeness(name)
                    .map(|likeness| (likeness, OwnName { place, rule: line.rule.into() })),
            );
        });
        self.warn_once(faults);
        found.sort_by_key(|&(likeness, _)| likeness);
        if let [(best, used), (next, other), ..] = &found[..]
            && best == next
            && used.rule != other.rule
        {
            warnings.push(format!(
                "{} is named twice: {} is used, and not {}",
                shorten(name),
                used.place,
                other.place
            ));
        }
        found
    }

    pub(super) fn own_rule(
        &self,
        name: &str,
        own: &OwnName,
        context: Context,
        warnings: &mut Vec<String>,
    ) -> Result<Rule> {
        let context = Context { is_from_file: true, is_from_list: true, ..context };
        let advice = "give a rule string, a built-in name or a rule file's name, and no grid";
        let is_beyond =
            || own.rule.contains(':') || !self.own_names(&own.rule, &mut Vec::new()).is_empty();
        let rule = self.rule(&own.rule, context, warnings).map_err(|error| match is_beyond() {
            true => {
                Error::new(format!("{} cannot be used here", shorten(&*own.rule))).advise(advice)
            }
            false => error,
        });
        let rule = rule.map_err(|error| error.within(&own.place))?;
        if let Some(usual) = self.built_in(name).filter(|usual| *usual != rule) {
            let (name, [own_rule, usual]) =
                (shorten(name), [&rule, &usual].map(|it| shorten(it.name())));
            warnings
                .push(format!("{}: {name} is {own_rule} here, and elsewhere {usual}", own.place));
        }
        Ok(rule)
    }

    /// Visits each line and its place. A fault is only a warning, since most rules need no list.
    fn each_name(&self, warnings: &mut Vec<String>, mut visit: impl FnMut(Named, String)) {
        for path in
            self.folders.iter().map(|folder| folder.join("named.txt")).filter(|it| it.is_file())
        {
            let list = text::read_file(&path, "a list of names", MAX_RULE_BYTES);
            for (number, line) in named::read(
                &list.map_err(|error| warnings.push(error.summary())).unwrap_or_default(),
            ) {
                let place = format!("{}: line {number}", path.display());
                match line {
                    Ok(line) => visit(line, place),
                    Err(cause) => warnings.push(format!("{place} is not used: {cause}")),
                }
            }
        }
    }
}

//! The order of `--sort`.

use std::cmp::Ordering;

use cellarium_core::BigInt;
use num_traits::ToPrimitive;
use serde_json::Value;

use super::values::{is_speed_key, legs};
use super::{Fields, unknown_key};
use crate::Error;

/// The keys to sort by, each with whether the largest value comes first.
pub(super) struct Order(Vec<(String, bool)>);

/// What a value is sorted by. If a key has values of several types, they come in this order.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Rank {
    /// The nearest float, and the number itself if it is whole, for ties between large ones.
    Number(f64, Option<BigInt>),
    /// Cells a generation along the nearest axis, and off it.
    Speed(f64, f64),
    Text(String),
    Null,
}

impl Order {
    /// The order of some `lists` such as `kind,-period`, if there are any.
    pub fn new(lists: &[String], keys: &[String]) -> Result<Option<Order>, Error> {
        let read = |word: &str| {
            let key = word.strip_prefix(['-', '+']).unwrap_or(word).to_owned();
            match keys.contains(&key) {
                true => Ok((key, word.starts_with('-'))),
                false => Err(Error::Sort(unknown_key(&key, keys))),
            }
        };
        let words = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
        let order: Vec<_> = words.map(read).collect::<Result<_, _>>()?;
        Ok((!order.is_empty()).then_some(Order(order)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn ranks(&self, record: &Fields) -> Vec<Rank> {
        let rank = |key: &String| record.get(key).map_or(Rank::Null, |value| Rank::of(key, value));
        self.0.iter().map(|(key, _)| rank(key)).collect()
    }

    /// Null comes last in either direction.
    pub fn compare(&self, a: &[Rank], b: &[Rank]) -> Ordering {
        let compare = |((a, b), (_, descends)): ((&Rank, &Rank), &(String, bool))| {
            let order = a.partial_cmp(b).unwrap_or(Ordering::Equal);
            if *descends && *a != Rank::Null && *b != Rank::Null { order.reverse() } else { order }
        };
        let mut orders = a.iter().zip(b).zip(&self.0).map(compare);
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl Rank {
    fn of(key: &str, value: &Value) -> Rank {
        let whole = |number: BigInt| Rank::Number(number.to_f64().unwrap_or(0.0), Some(number));
        match value {
            Value::Null => Rank::Null,
            Value::Bool(flag) => whole(u8::from(*flag).into()),
            Value::Number(number) => match number.as_i128() {
                Some(number) => whole(number.into()),
                None => Rank::Number(number.as_f64().unwrap_or(0.0), None),
            },
            Value::String(text) => match legs(text).filter(|_| is_speed_key(key)) {
                Some((along, across)) => Rank::Speed(along, across),
                // Records hold large integers as text.
                None => text.parse().map_or_else(|_| Rank::Text(text.clone()), whole),
            },
            Value::Array(items) => whole(items.len().into()),
            Value::Object(entries) => whole(entries.len().into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sorted(by: &str, values: &Value) -> Value {
        let key = by.trim_start_matches('-').to_owned();
        let order = Order::new(&[by.into()], std::slice::from_ref(&key)).unwrap().unwrap();
        let ranks = |value: &Value| order.ranks(&Fields::from_iter([(key.clone(), value.clone())]));
        let mut values = values.as_array().unwrap().clone();
        values.sort_by(|a, b| order.compare(&ranks(a), &ranks(b)));
        values.into()
    }

    #[test]
    fn numbers_and_speeds_go_by_value_and_null_is_last() {
        let [large, larger] = ["100000000000000000000", "100000000000000000001"];
        let numbers = json!([larger, 10, null, large, 2.5, 9]);
        assert_eq!(sorted("period", &numbers), json!([2.5, 9, 10, large, larger, null]));
        assert_eq!(sorted("-period", &numbers), json!([larger, large, 10, 9, 2.5, null]));
        let speeds = json!(["c", "(2,1)c/6", "c/10", "2c/5", "c/3", "3c/2"]);
        assert_eq!(
            sorted("speed", &speeds),
            json!(["c/10", "c/3", "(2,1)c/6", "2c/5", "c", "3c/2"])
        );
        assert_eq!(
            sorted("-ships", &json!([["b"], [], ["a", "c"]])),
            json!([["a", "c"], ["b"], []])
        );
    }
}

//! Integers beyond Lua's 64 bits. Whatever fits is a plain Lua integer, so `==` always works.

use cellarium_core::{BigInt, BigUint, Integer, Point, State};
use mlua::prelude::{LuaUserDataFields, LuaUserDataMethods};
use mlua::{IntoLua, Lua, MetaMethod, Result, UserData, UserDataRegistry, Value};
use num_integer::Integer as _;
use num_traits::{ToPrimitive, Zero};

use crate::error::{OrFault, check_canceled, fault, wrong};
use crate::fields::deserialize;
use crate::script::Host;

/// A power may have at most this many bits.
const MAX_POWER_BITS: u64 = 1 << 20;

/// Big integers escape a plugin's memory limit, so they are kept small. Any population fits.
const MAX_PLUGIN_BITS: u64 = 1 << 12;

/// An exact integer on its way to Lua.
pub(crate) struct Exact(pub BigInt);

impl IntoLua for Exact {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        match self.0.to_i64() {
            Some(small) => Ok(Value::Integer(small)),
            None if self.0.bits() > MAX_PLUGIN_BITS && !Host::is_in(lua) => {
                Err(fault(format!("a plugin's integers may have at most {MAX_PLUGIN_BITS} bits")))
            }
            None => Big(self.0).into_lua(lua),
        }
    }
}

/// An integer that does not fit in 64 bits.
#[derive(Clone)]
pub(crate) struct Big(pub BigInt);

/// Any whole number: an integer, a float that is exact, a big integer, or text such as `2^100`.
pub(crate) fn integer(value: &Value) -> Result<BigInt> {
    check_canceled()?;
    match value {
        Value::Integer(small) => Ok((*small).into()),
        Value::UserData(big) if big.is::<Big>() => Ok(big.borrow::<Big>()?.0.clone()),
        Value::String(text) => Ok(text.to_string_lossy().parse::<Integer>().or_fault()?.0),
        Value::Number(_) => Ok(deserialize::<Integer>(value)?.0),
        other => Err(wrong("a whole number", other)),
    }
}

/// A whole number that is not negative, of any size.
pub(crate) fn natural(value: &Value) -> Result<BigUint> {
    integer(value)?.to_biguint().ok_or_else(|| wrong("0 or more", value))
}

fn saturated(value: &Value) -> Result<i64> {
    value.as_integer().map_or_else(|| Ok(integer(value)?.to_i64().unwrap_or(i64::MAX)), Ok)
}

pub(crate) fn coordinate(value: &Value) -> Result<i64> {
    let within = |word: &i64| (-Point::LIMIT..Point::LIMIT).contains(word);
    Some(saturated(value)?).filter(within).ok_or_else(|| wrong("a coordinate within 2^60", value))
}

pub(crate) fn state(value: &Value) -> Result<State> {
    let state = saturated(value).ok().and_then(|word| word.try_into().ok());
    state.ok_or_else(|| wrong("a state from 0 to 255", value))
}

fn float(value: &Value) -> Result<f64> {
    value.as_number().map_or_else(|| Ok(integer(value)?.to_f64().unwrap_or(f64::NAN)), Ok)
}

fn divisor(value: BigInt) -> Result<BigInt> {
    if value.is_zero() { Err(fault("attempt to divide by zero")) } else { Ok(value) }
}

fn power(base: BigInt, exponent: BigInt) -> Result<BigInt> {
    let fits = |&exponent: &u32| base.bits().saturating_mul(exponent.into()) <= MAX_POWER_BITS;
    let exponent = exponent.to_u32().filter(fits);
    Ok(base.pow(exponent.ok_or_else(|| fault("the exponent is negative or too large"))?))
}

impl UserData for Big {
    fn register(class: &mut UserDataRegistry<Big>) {
        class.add_meta_field("__name", "big integer");
        type Operands = (Value, Value);
        type Operation = fn(BigInt, BigInt) -> Result<BigInt>;
        let operations: [(MetaMethod, Operation); 6] = [
            (MetaMethod::Add, |a, b| Ok(a + b)),
            (MetaMethod::Sub, |a, b| Ok(a - b)),
            (MetaMethod::Mul, |a, b| Ok(a * b)),
            (MetaMethod::IDiv, |a, b| Ok(a.div_floor(&divisor(b)?))),
            (MetaMethod::Mod, |a, b| Ok(a.mod_floor(&divisor(b)?))),
            (MetaMethod::Pow, power),
        ];
        for (name, operation) in operations {
            class.add_meta_function(name, move |_, (a, b): Operands| {
                operation(integer(&a)?, integer(&b)?).map(Exact)
            });
        }
        for (name, or_equal) in [(MetaMethod::Lt, false), (MetaMethod::Le, true)] {
            class.add_meta_function(name, move |_, (a, b): Operands| {
                let order = match a.is_number() || b.is_number() {
                    true => float(&a)?.partial_cmp(&float(&b)?),
                    false => Some(integer(&a)?.cmp(&integer(&b)?)),
                };
                Ok(order.is_some_and(|order| order.is_lt() || or_equal && order.is_eq()))
            });
        }
        class.add_meta_function(MetaMethod::Eq, |_, (a, b): Operands| {
            Ok(integer(&a).ok() == integer(&b).ok())
        });
        // As between Lua's own integers, `/` gives a float.
        class.add_meta_function(MetaMethod::Div, |_, (a, b): Operands| Ok(float(&a)? / float(&b)?));
        class.add_meta_function(MetaMethod::Concat, |_, (a, b): Operands| {
            Ok(a.to_string()? + &b.to_string()?)
        });
        class.add_meta_method(MetaMethod::Unm, |_, big, ()| Ok(Exact(-&big.0)));
        class.add_meta_method(MetaMethod::ToString, |_, big, ()| Ok(big.0.to_string()));
    }
}

//! Taking a record apart into its keys and values.
//!
//! A JSON object would do, but making one copies and hashes every key, which costs more than
//! finding out what a small pattern is. So a struct's fields are taken as they come.

use std::borrow::Cow;
use std::io;

use serde::Serialize;
use serde::ser::{Error as _, Impossible, SerializeStruct, Serializer};
use serde_json::{Error, Value};

pub(super) type Fields = Vec<(Cow<'static, str>, Value)>;

/// The fields of a struct or a map, in order.
pub(super) fn fields(record: &impl Serialize) -> io::Result<Fields> {
    if let Ok(fields) = record.serialize(Struct(Vec::new())) {
        return Ok(fields);
    }
    match serde_json::to_value(record)? {
        Value::Object(map) => Ok(map.into_iter().map(|(key, value)| (key.into(), value)).collect()),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "a record must have named fields")),
    }
}

/// Accepts a struct and nothing else.
struct Struct(Fields);

impl SerializeStruct for Struct {
    type Ok = Fields;
    type Error = Error;

    fn serialize_field<T>(&mut self, key: &'static str, value: &T) -> Result<(), Error>
    where
        T: Serialize + ?Sized,
    {
        self.0.push((key.into(), serde_json::to_value(value)?));
        Ok(())
    }

    fn end(self) -> Result<Fields, Error> {
        Ok(self.0)
    }
}

type Never = Impossible<Fields, Error>;
type Name = &'static str;

macro_rules! refuse {
    ($result:ty: $($method:ident $(<$any:ident>)? ($($parameter:ty),*))*) => {$(
        fn $method $(<$any: Serialize + ?Sized>)? (self, $(_: $parameter),*) -> Result<$result, Error> {
            Err(Error::custom("not a struct"))
        }
    )*};
}

impl Serializer for Struct {
    type Ok = Fields;
    type Error = Error;
    type SerializeStruct = Struct;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStructVariant = Never;

    fn serialize_struct(self, _: Name, length: usize) -> Result<Struct, Error> {
        Ok(Struct(Vec::with_capacity(length)))
    }

    refuse! { Fields:
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64) serialize_none() serialize_some<T>(&T)
        serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
        serialize_newtype_struct<T>(Name, &T) serialize_newtype_variant<T>(Name, u32, Name, &T)
    }

    refuse! { Never:
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct_variant(Name, u32, Name, usize)
    }
}

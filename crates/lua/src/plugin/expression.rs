//! The expressions of `--where`.
//!
//! An expression runs in a plugin's sandbox. It may not hold a function, and so has no loops and
//! no variables of its own: every name in it can be checked before the first record comes.

use cellarium_core::Cancel;
use cellarium_notation::error::shorten;
use cellarium_search::query::{
    Condition, Fields, check_text, is_speed_key, speed_value, unknown_key,
};
use mlua::{Function, Lua, MultiValue, Table, Value};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while, take_while1};
use nom::character::complete::{anychar, char, none_of, one_of};
use nom::combinator::{recognize, rest};
use nom::multi::many0_count;

use super::sandbox::{PluginFile, Sandbox};
use crate::data::{from_json, is_integer_key};
use crate::error::OWN_CHUNK;

/// The most bytes in an expression.
const MAX_LENGTH: usize = 1 << 16;

/// The deepest that parentheses may nest. Lua itself gives up at about twice this.
const MAX_DEPTH: i32 = 100;

/// What errors call the code. It is taken out of them again.
const FILE: &str = "where";

/// The names that an expression may use besides a record's keys.
const NAMES: [&str; 13] = [
    "and", "or", "not", "nil", "true", "false", "has", "math", "string", "table", "tonumber",
    "tostring", "type",
];

/// Lua's other reserved words.
const STATEMENTS: [&str; 16] = [
    "break", "do", "else", "elseif", "end", "for", "function", "goto", "if", "in", "local",
    "repeat", "return", "then", "until", "while",
];

struct Expression {
    /// It takes `has`, and then the value of each of the `keys`.
    function: Function,
    has: Function,
    keys: Vec<String>,
    source: std::sync::Arc<PluginFile>,
    sandbox: Sandbox,
}

/// The condition that a Lua expression over some `keys` states.
pub fn condition(expression: &str, keys: &[String]) -> Result<Box<dyn Condition>, String> {
    if expression.trim().is_empty() || expression.len() > MAX_LENGTH {
        return Err(format!("give an expression of up to {MAX_LENGTH} bytes, such as period > 4"));
    }
    let (code, keys) = translate(expression, keys)?;
    let parameters: String = keys.iter().map(|key| format!(", {key}")).collect();
    let code =
        format!("return {{ {{ math, string }}, function(has{parameters}) return ({code}\n) end }}");
    let source = PluginFile::new(FILE, code.as_bytes());
    let open = || -> mlua::Result<_> {
        // Compiling it alone first keeps the code around it out of any syntax error.
        Lua::new()
            .load(format!("return {expression}"))
            .set_name(format!("@{FILE}"))
            .into_function()?;
        let sandbox = Sandbox::open(&source)?;
        let has = extend(&sandbox.lua, sandbox.table.get(1)?)?;
        Ok((sandbox.table.get(2)?, has, sandbox))
    };
    let (function, has, sandbox) = open().map_err(|error| explain(&source, &error))?;
    Ok(Box::new(Expression { function, has, keys, source, sandbox }))
}

impl Condition for Expression {
    fn holds(&self, record: &Fields) -> Result<bool, String> {
        let value = |key: &String| {
            let json = record.get(key).cloned().unwrap_or_default();
            from_json(&self.sandbox.lua, json, is_integer_key(key))
        };
        let values: mlua::Result<MultiValue> = self.keys.iter().map(value).collect();
        let call = |values| self.sandbox.call(&self.function, (&self.has, values));
        // What a search has found is still reported after Ctrl-C, which must not fail the test.
        let holds = Cancel::default().govern(|| values.and_then(call));
        holds.map_err(|error| explain(&self.source, &error))
    }
}

/// Runs `expression.lua`, and gives its function `has`.
fn extend(lua: &Lua, libraries: Table) -> mlua::Result<Function> {
    let speed =
        lua.create_function(|_, text: mlua::LuaString| Ok(speed_value(&text.to_string_lossy())))?;
    let setup = lua.load(include_str!("expression.lua")).set_name(OWN_CHUNK);
    let (null, has): (Table, Function) = setup.call((speed, libraries))?;
    // SAFETY: the stack holds just the two arguments, and the second is a table, as this call needs.
    #[expect(unsafe_code, reason = "mlua has no other way to give nil a metatable")]
    unsafe {
        lua.exec_raw::<()>((Value::Nil, null), |state| _ = mlua::ffi::lua_setmetatable(state, 1))?;
    }
    Ok(has)
}

/// An error without a file and a line, which say nothing about one expression.
fn explain(source: &PluginFile, error: &mlua::Error) -> String {
    let message = source.blame(error);
    let cause = message.strip_prefix(FILE).unwrap_or(&message);
    let cause =
        cause.trim_start_matches(|letter: char| letter.is_ascii_digit() || ": ".contains(letter));
    let cause = cause.replace("the plugin", "it").replace("a plugin", "an expression");
    cause
        .replace("near <eof>", "at its end")
        .replace("<eof>", "the end")
        .replace("(local '", "(key '")
}

/// Checks the names in an expression. It gives the code to run, and the keys that it uses.
fn translate(expression: &str, keys: &[String]) -> Result<(String, Vec<String>), String> {
    let tokens = tokens(expression);
    let (mut code, mut used, mut depth) = (String::new(), Vec::new(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |before| tokens[before]);
        let is_name = token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        let instead = |right: &str| Err(format!("Lua has no `{token}` here; write {right}"));
        match token {
            "(" if depth == MAX_DEPTH => {
                return Err(format!("parentheses nest over {MAX_DEPTH} deep"));
            }
            "(" => depth += 1,
            ")" => depth -= 1,
            "=" => return instead("== to compare"),
            "!=" => return instead("~="),
            "&&" => return instead("and"),
            "||" => return instead("or"),
            "!" => return instead("not"),
            _ if STATEMENTS.contains(&token) => {
                return Err(format!(
                    "an expression cannot hold `{token}`; to look through a list, write has(spaceships, \"xq4_*\")"
                ));
            }
            _ if !is_name || [".", ":"].contains(&before) => {}
            _ if used.iter().any(|key| key == token) => {}
            _ if keys.iter().any(|key| key == token) => used.push(token.to_owned()),
            _ if NAMES.contains(&token) => {}
            "c" => return Err("a speed is text, so write it in quotes, as in \"c/5\"".into()),
            _ if ["==", "~="].contains(&before) => {
                return Err(format!(
                    "the records have no key `{0}`; if it is text, write \"{0}\"",
                    shorten(token)
                ));
            }
            _ => return Err(unknown_key(token, keys)),
        }
        code += &literal(&tokens, index)?.unwrap_or_else(|| token.into());
        code.push(' ');
    }
    Ok((code, used))
}

/// Checks a token, if it is text or a number that is compared with a key. Lua would order two speeds as text, so
/// for one that is ordered it gives the value.
fn literal(tokens: &[&str], index: usize) -> Result<Option<String>, String> {
    const ORDERS: [&str; 4] = ["<", "<=", ">", ">="];
    let token = tokens[index];
    let text = token.strip_prefix(['"', '\'']).and_then(|text| text.strip_suffix(['"', '\'']));
    let is_plain = |token: &&&str| !["(", ")"].contains(*token);
    let sides: [Vec<&&str>; 2] = [
        tokens[..index].iter().rev().filter(is_plain).take(2).collect(),
        tokens[index + 1..].iter().filter(is_plain).take(2).collect(),
    ];
    for side in sides {
        let [&operator, &key] = side[..] else { continue };
        let never = |why: &str| Err(format!("`{key}` is never {}; {why}", shorten(token)));
        match text {
            Some(text) if ORDERS.contains(&operator) => match speed_value(text) {
                Some(value) => return Ok(Some(format!("{value:?}"))),
                None if is_speed_key(key) => {
                    return Err(format!("{} is no speed, as \"2c/5\" is", shorten(token)));
                }
                None => {}
            },
            _ if !["==", "~="].contains(&operator) => {}
            Some(_) if is_integer_key(key) => return never("write a number without quotes"),
            Some(text) => check_text(key, text).or_else(|why| never(&why).map(drop))?,
            None if is_speed_key(key) && token.parse::<f64>().is_ok() => {
                return never("write it as text, such as \"c/4\"");
            }
            None => {}
        }
    }
    Ok(None)
}

/// The words, numbers, strings and operators of some Lua, without its comments.
fn tokens(mut code: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Ok((rest, token)) = token(code.trim_start()) {
        all.extend((!token.starts_with("--")).then_some(token));
        code = rest;
    }
    all
}

fn token(code: &str) -> nom::IResult<&str, &str> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let quoted = |quote: char, stops: &'static str| {
        recognize((
            char(quote),
            many0_count((char('\\'), anychar).map(|_| ' ').or(none_of(stops))),
            char(quote),
        ))
    };
    let comment = recognize((tag("--"), long_string.or(take_while(|letter| letter != '\n'))));
    let exponent = recognize((one_of("eE"), one_of("+-")));
    let digits = many0_count(
        exponent.or(recognize(nom::character::complete::satisfy(|it| is_word(it) || it == '.'))),
    );
    let number = recognize((nom::combinator::opt(char('.')), one_of("0123456789"), digits));
    let pair = alt(["==", "~=", "<=", ">=", "!=", "&&", "||", "..", "//", "<<", ">>"].map(tag));
    let strings = alt((quoted('"', "\"\\"), quoted('\'', "'\\"), long_string));
    alt((comment, strings, pair, number, take_while1(is_word), recognize(anychar))).parse(code)
}

/// Text between `[[` and `]]`, which may have any number of `=` between their brackets.
fn long_string(code: &str) -> nom::IResult<&str, &str> {
    let (_, (_, level, _)) = (char('['), take_while(|it| it == '='), char('[')).parse(code)?;
    let end = format!("]{level}]");
    recognize((take_until(end.as_str()), tag(end.as_str()))).or(rest).parse(code)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn evaluate(expression: &str) -> Result<bool, String> {
        let record = json!({
            "kind": "spaceship", "period": 4, "speed": "2c/5", "form": null, "heat": null,
            "population": "100000000000000000000", "objects": {"xs4_33": 2}, "ships": ["xq4_153"],
        });
        let record = record.as_object().unwrap();
        condition(expression, &Vec::from_iter(record.keys().cloned()))?.holds(record)
    }

    #[test]
    fn expressions_hold_or_not() {
        for (expression, expected) in [
            ("kind == 'spaceship' and period > 3 -- or perod", true),
            ("heat > 1 or heat <= 1 or heat * 2 > 0 or math.abs(heat) > 0 or #form > 0", false),
            ("heat > 1 or form == nil", true),
            ("form:find 'rake' or form.anything or form < 'z'", false),
            ("speed > 'c/3' and \"c/2\" >= speed and speed < .5 and speed <= '2c/5'", true),
            ("population > 1e+19 and objects.xs4_33 == 2 and kind ~= [[end]]", true),
            ("has(ships, 'xq4_*') and has(objects, 'xs4_33') and not has(form, 'x')", true),
            ("has(ships, 'xq4_15')", false),
            (
                "speed > ('c/3') and speed > 'C/3o' and speed >= 'c/4 diagonal' and speed == '2c/5'",
                true,
            ),
            ("string.find(form, 'x') or math.max(heat, 1) or (heat & 1) == 0", false),
        ] {
            assert_eq!(evaluate(expression), Ok(expected), "{expression}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (expression, cause) in [
            ("false and perod > 4", "did you mean `period`"),
            ("kind == spaceship", "write \"spaceship\""),
            ("kind = 'ash'", "write =="),
            ("period >", "at its end"),
            ("kind > 4", "cannot be compared"),
            ("io.open('x')", "no key `io`"),
            ("_G.pcall", "no key `_G`"),
            ("(function() while true do end end)()", "cannot hold `function`"),
            ("kind:rep(1e8)", "memory"),
            ("kind:fnd 'a'", "fnd"),
            (&"(".repeat(30_000), "nest over 100 deep"),
            (" ", "give an expression"),
            ("kind == 'ship'", "`spaceship`"),
            ("'rake' ~= kind", "write form =="),
            ("period == '2'", "without quotes"),
            ("speed == '2c/8'", "lowest terms"),
            ("speed == 0.25", "as text"),
            ("speed > 'fast'", "no speed"),
            ("speed > c/5", "in quotes"),
        ] {
            let message = evaluate(expression).unwrap_err();
            assert!(message.contains(cause), "{expression}: {message}");
        }
    }
}

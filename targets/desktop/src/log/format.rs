//! From the bytes of one defmt message to its text.

use std::collections::BTreeMap;

use defmt_parser::{DisplayHint, Fragment, Parameter, ParserMode, Type};

use super::strings::Strings;

/// A log starts with its level, as the `tinpan` command prints it.
pub(super) fn message(strings: &Strings, bytes: &[u8]) -> Option<String> {
    let mut reader = Reader { strings, bytes };
    let [kind, format] = strings.get(reader.number(2)? as u16)?;
    let text = reader.text(format, None)?;
    Some(if kind == "println" { text } else { format!("{} {text}", kind.to_uppercase()) })
}

enum Value {
    Unsigned(u128),
    Signed(i128),
    Text(String),
}

type Hint<'a> = Option<&'a DisplayHint>;

struct Reader<'a> {
    strings: &'a Strings,
    bytes: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.bytes.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<u128> {
        Some(self.take(bytes)?.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    fn length(&mut self) -> Option<usize> {
        Some(self.number(4)? as usize)
    }

    fn string(&mut self) -> Option<[&'a str; 2]> {
        self.strings.get(self.number(2)? as u16)
    }

    /// Reads the arguments of `format`, which come once each and in order, and fills them in.
    fn text(&mut self, format: &str, outer: Hint) -> Option<String> {
        let fragments = defmt_parser::parse(format, ParserMode::ForwardsCompatible).ok()?;
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for fragment in &fragments {
            if let Fragment::Parameter(parameter) = fragment {
                uses.entry(parameter.index).or_default().push(parameter);
            }
        }
        let values = uses.values().map(|uses| self.value(uses, uses[0].hint.as_ref().or(outer)));
        let values = values.collect::<Option<Vec<_>>>()?;
        let piece = |fragment: &Fragment| match fragment {
            Fragment::Literal(text) => Some(text.to_string()),
            Fragment::Parameter(Parameter { index, ty, hint }) => {
                Some(show(values.get(*index)?, ty, hint.as_ref().or(outer)))
            }
        };
        fragments.iter().map(piece).collect()
    }

    fn value(&mut self, uses: &[&Parameter], hint: Hint) -> Option<Value> {
        let lossy = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let quoted = |text: String| match hint {
            Some(DisplayHint::Debug) => format!("{text:?}"),
            _ => text,
        };
        Some(Value::Text(match &uses[0].ty {
            Type::U8 => return self.number(1).map(Value::Unsigned),
            Type::U16 => return self.number(2).map(Value::Unsigned),
            Type::U32 | Type::Usize => return self.number(4).map(Value::Unsigned),
            Type::U64 => return self.number(8).map(Value::Unsigned),
            Type::U128 => return self.number(16).map(Value::Unsigned),
            Type::I8 => return self.signed(1),
            Type::I16 => return self.signed(2),
            Type::I32 | Type::Isize => return self.signed(4),
            Type::I64 => return self.signed(8),
            Type::I128 => return self.signed(16),
            Type::BitField(_) => {
                // Only the bytes that hold the fields are sent, as the smallest integer that fits.
                let (low, high) = defmt_parser::get_max_bitfield_range(uses.iter().copied())?;
                let bytes = usize::from((high - 1) / 8 - low / 8 + 1).next_power_of_two();
                return Some(Value::Unsigned(self.number(bytes)? << (low / 8 * 8)));
            }
            Type::Bool => (self.number(1)? != 0).to_string(),
            Type::Char => char::from_u32(self.number(4)? as u32)?.to_string(),
            Type::F32 => format!("{:?}", f32::from_bits(self.number(4)? as u32)),
            Type::F64 => format!("{:?}", f64::from_bits(self.number(8)? as u64)),
            Type::Str => quoted(self.length().and_then(|length| self.take(length)).map(lossy)?),
            Type::IStr => quoted(self.string()?[1].to_owned()),
            Type::Debug | Type::Display => {
                let length = self.bytes.iter().position(|&byte| byte == 0xFF)?;
                lossy(&self.take(length + 1)?[..length])
            }
            Type::U8Slice => self.length().and_then(|length| self.byte_list(length, hint))?,
            Type::U8Array(length) => self.byte_list(*length, hint)?,
            Type::Format => self.string().and_then(|string| self.formatted(string, hint))?,
            Type::FormatSlice => self.length().and_then(|length| self.list(length, hint))?,
            Type::FormatArray(length) => self.list(*length, hint)?,
            Type::FormatSequence => {
                let mut text = String::new();
                while let index @ 1.. = self.number(2)? as u16 {
                    text += &self.text(self.strings.get(index)?[1], hint)?;
                }
                text
            }
        }))
    }

    fn signed(&mut self, bytes: usize) -> Option<Value> {
        let spare = 128 - 8 * bytes;
        Some(Value::Signed((self.number(bytes)? << spare).cast_signed() >> spare))
    }

    /// A value of a type with `Format`. An enum's string has a part for each variant.
    fn formatted(&mut self, [_, format]: [&str; 2], hint: Hint) -> Option<String> {
        let variant = match format.matches('|').count() {
            0 => 0,
            1..256 => self.number(1)?,
            _ => self.number(2)?,
        };
        self.text(format.split('|').nth(variant as usize)?, hint)
    }

    fn list(&mut self, length: usize, hint: Hint) -> Option<String> {
        let string = self.string()?;
        let items = (0..length).map(|_| self.formatted(string, hint));
        Some(format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    fn byte_list(&mut self, length: usize, hint: Hint) -> Option<String> {
        let bytes = self.take(length)?;
        if hint == Some(&DisplayHint::Ascii) {
            return Some(format!("b\"{}\"", bytes.escape_ascii()));
        }
        let items: Vec<_> = bytes.iter().map(|&byte| integer(byte, hint)).collect();
        Some(format!("[{}]", items.join(", ")))
    }
}

fn show(value: &Value, kind: &Type, hint: Hint) -> String {
    match (value, kind) {
        (Value::Unsigned(number), Type::BitField(bits)) => {
            let field = number << (128 - bits.end) >> (128 - bits.end + bits.start);
            integer(field, hint)
        }
        (Value::Unsigned(number), _) => integer(*number, hint),
        (Value::Signed(number), Type::I8) => integer(*number as i8, hint),
        (Value::Signed(number), Type::I16) => integer(*number as i16, hint),
        (Value::Signed(number), Type::I32 | Type::Isize) => integer(*number as i32, hint),
        (Value::Signed(number), Type::I64) => integer(*number as i64, hint),
        (Value::Signed(number), _) => integer(*number, hint),
        (Value::Text(text), _) => text.clone(),
    }
}

fn integer<N>(number: N, hint: Hint) -> String
where
    N: std::fmt::Display
        + std::fmt::LowerHex
        + std::fmt::UpperHex
        + std::fmt::Octal
        + std::fmt::Binary,
{
    use DisplayHint::{Binary, Hexadecimal, NoHint, Octal};
    let (prefix, digits, alternate, width) = match hint {
        Some(&Hexadecimal { alternate, uppercase, zero_pad }) => {
            let digits = if uppercase { format!("{number:X}") } else { format!("{number:x}") };
            ("0x", digits, alternate, zero_pad)
        }
        Some(&Octal { alternate, zero_pad }) => ("0o", format!("{number:o}"), alternate, zero_pad),
        Some(&Binary { alternate, zero_pad }) => ("0b", format!("{number:b}"), alternate, zero_pad),
        Some(&NoHint { zero_pad }) => return format!("{number:0zero_pad$}"),
        _ => return number.to_string(),
    };
    let prefix = if alternate { prefix } else { "" };
    format!("{prefix}{digits:0>0$}", width.saturating_sub(prefix.len()))
}

#[cfg(test)]
mod tests {
    use super::super::{MESSAGES, STRINGS};

    /// The text of a message, which is taken just before the logger would print it.
    macro_rules! text {
        ($($arguments:tt)*) => {{
            defmt::println!("{}", Spy(|formatter| defmt::write!(formatter, $($arguments)*)));
            LAST.take()
        }};
    }

    thread_local!(static LAST: std::cell::Cell<String> = Default::default());

    struct Spy(fn(defmt::Formatter));

    impl defmt::Format for Spy {
        fn format(&self, formatter: defmt::Formatter) {
            self.0(formatter);
            let mut bytes = MESSAGES.with_borrow(|messages| messages[0].clone());
            bytes.extend([0, 0]);
            LAST.set(super::message(&STRINGS, &bytes).unwrap());
        }
    }

    #[derive(defmt::Format)]
    enum Shape {
        Dot,
        Line { length: i16, label: &'static str },
    }

    #[test]
    fn numbers_take_their_hints() {
        assert_eq!(
            text!("{=u8} {=i64} {} {}", 200, -5, 1.5_f32, usize::MAX >> 40),
            "200 -5 1.5 16777215"
        );
        assert_eq!(
            text!("{=u16:#06x} {:X} {=u8:08b} {:03}", 0xAB, -1_i8, 5, 7_u8),
            "0x00ab FF 00000101 007"
        );
        assert_eq!(text!("{1=u8} {0=8..12} {0=12..16:b} {1=u8:x}", 0x5A00_u16, 16), "16 10 101 10");
    }

    #[test]
    fn texts_lists_and_derived_types_read_as_on_a_machine() {
        assert_eq!(text!("\"{=str}\" @ \\ {{{}}}\n{}", "é", 'x', true), "\"é\" @ \\ {x}\ntrue");
        assert_eq!(
            text!("{=[u8]:a} {:x} {}", b"a\n"[..], [10_u8, 11], Some((1_u8, false))),
            "b\"a\\n\" [a, b] Some((1, false))"
        );
        assert_eq!(
            text!(
                "{} {}",
                [Shape::Dot, Shape::Line { length: -2, label: "a" }][..],
                defmt::Debug2Format(&(1..2))
            ),
            "[Dot, Line { length: -2, label: \"a\" }] 1..2"
        );
    }
}
